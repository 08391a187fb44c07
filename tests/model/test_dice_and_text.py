import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.bands import read_spans
from tracker.model.dice import read_dice, read_face
from tracker.model.errors import Refusal
from tracker.model.text import clean, spans


@pytest.mark.parametrize(
    ("text", "dice"), [("d20", (1, 20, 0)), ("2D6+1", (2, 6, 1)), ("3d6 - 2", (3, 6, -2)), ("d%", (1, 100, 0))]
)
def test_dice(text, dice):
    assert read_dice(text)[:3] == dice


@given(st.text("0123456789d+-% ²٣", max_size=12) | st.text())
def test_any_text_is_dice_within_the_limits_or_a_refusal(text):
    try:
        dice = read_dice(text)
    except Refusal:
        return
    assert 1 <= dice.number <= 100
    assert 2 <= dice.sides <= 1000
    assert read_dice(str(dice)) == dice


@pytest.mark.parametrize(
    ("text", "sides", "face"), [("0", 10, 10), ("00", 100, 100), ("05", 100, 5), ("0", 6, None), ("7", 6, None)]
)
def test_faces(text, sides, face):
    assert read_face(text, sides) == face


def test_m6_is_just_under_h1():
    assert altitude_name(read_altitude("m6") + 1) == "H1"


@given(st.sets(st.integers(0, 60), min_size=1))
def test_spans_read_back(numbers):
    assert read_spans(spans(numbers), 100) == sorted(numbers)


def test_cleaning_keeps_languages_and_drops_controls():
    assert clean("Zoë 零戦\x1b[2J\x07\u202e\nnext\udc80") == "Zoë 零戦[2J next"
