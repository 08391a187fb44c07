from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN, odds_of, propose
from tracker.engine.needs import Given
from tracker.engine.odds import exact
from tracker.model.errors import Refusal

ORKS = ("add 1 bad-moons", "add 2 blood-axes", "add 3 goffs", "start with 6 6 3 3 1 1", "next with 1 1 1")


def chances(table, question):
    shown = exact.odds_json(odds_of(table.game, question))
    return {name: Fraction(text) for name, text in shown["chances"].items()}, Fraction(shown["unresolved"])


@pytest.mark.parametrize(
    ("game", "commands", "question", "event", "chance"),
    [
        ("ploesti-high", ["crit 11 with 11"], "fire 11", "lost", "1/2"),
        ("ploesti-low", ["crit 11 with 12"], "fire 11", "lost", "142/343"),
        ("ploesti-low", ["crit 11 with 12", "crit 11 with 6"], "fire 11", "lost", "22/49"),
        ("ploesti-low", ["crit 11 with 12", "crit 11 with 6", "crit 11 with 6"], "fire 11", "lost", "4/7"),
        ("waagh", ORKS, "shoot 1 2", "damage", "2765/4096"),
        # Each of three shots: 1/3 to hit, 1/3 through the armour, 5/6 unsaved.
        ("waagh", ORKS, "shoot 1 2 rear", "damage", 1 - Fraction(49, 54) ** 3),
        # Each of 3 + d3 shots: 3/4, 1/2 and 5/6.
        (
            "waagh",
            [*ORKS, "move 1 slow with 1 1 1"],
            "shoot 1 2",
            "damage",
            1 - sum(Fraction(11, 16) ** n for n in (4, 5, 6)) / 3,
        ),
        ("waagh", [*ORKS, "land 2"], "shoot 1 2", "strafed", 1 - Fraction(2, 3) ** 6),
        ("waagh", ORKS, "landing 1", "safe", "5/12"),
        ("waagh", ORKS, "landing 2", "safe", "26/36"),
        ("waagh", ORKS, "landing 3", "safe", Fraction(1, 3) + Fraction(2, 3) * Fraction(5, 12)),
        # One off the total, unless a die shows 6: the four ways to 7 without a 6 become safe.
        ("waagh", [*ORKS, "event 1 with 3 5"], "landing 1", "safe", "19/36"),
        ("blue-sky", ["add 1 me-109"], "crit 1", "no-climb", "3/20"),
    ],
)
def test_exact_values(new, game, commands, question, event, chance):
    found, unresolved = chances(new(game, *commands), question)
    assert (found[event], unresolved) == (Fraction(chance), 0)


def test_a_chain_is_cut_and_its_remainder_shown(new):
    table = new("ploesti-high")
    found, unresolved = chances(table, "crit 11")
    assert 0 < unresolved < Fraction(1, 1000)
    assert found["turrets-out"] <= Fraction(1, 12) <= found["turrets-out"] + unresolved
    assert "nearest other aircraft in range: none" in exact.odds_text(odds_of(table.game, "crit 11"))[-1]


def test_switches_count(new):
    rulings = {"panicked-pilot": "flies", "fire-roll": "end"}
    strict, lenient = (
        new("ploesti-high", "crew 11 copilot dead", "mark 11 burning", rulings=each) for each in ({}, rulings)
    )
    assert chances(strict, "crit 11")[0]["out-of-control"] > chances(lenient, "crit 11")[0]["out-of-control"]
    assert chances(lenient, "fire 11")[0] == {"lost": Fraction(1, 2)}


def test_the_fires_alone(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", "hits 11 24", "hits 12 24")
    table.do(*(f"mark {number} burning" for number in (13, 14, 15)))
    assert chances(table, "fires")[0] == {"out-of-reach": Fraction(1, 2)}


@pytest.mark.parametrize(
    ("game", "commands", "question"),
    [("ploesti-low", ["hits 11 20"], "crit 11"), ("ploesti-high", [], "crit 75"), ("waagh", ORKS, "crit 3")],
)
def test_odds_agree_with_seeded_play(new, game, commands, question):
    table, random, seen, plays = new(game, *commands), Random(5), Counter(), 3000
    number, rules = int(question.split()[1]), table.game.rules
    for _ in range(plays):
        played = propose(
            table.game, question, lambda need: Given(str(random.randint(1, need.sides)) if need.sides else "none")
        )
        state = played.resolution.state
        seen.update(
            name for name, rule in rules.status.conditions(state.aircraft[number], state.turn).items() if rule.listed
        )
    found = chances(table, question)[0]
    assert found.keys() == seen.keys()
    for flag, chance in found.items():
        assert abs(seen[flag] / plays - chance) < 4 * (chance * (1 - chance) / plays) ** 0.5


def test_club_tables(new, tmp_path):
    (tmp_path / "club.toml").write_text(
        """
        conditions.burning.start_of_turn = [{ roll = "fire" }]
        tables.wide = { dice = "d2", rows.1-2 = { text = "x", do = [{ hits = "9d20" }] } }
        [tables.fire]
        dice = "d2"
        rows.1 = { text = "out", do = [{ clear = "burning" }] }
        rows.2 = { text = "worse", do = [{ hits = 2 }] }
        """
    )
    table = new("club.toml", "add 1 me-109", "mark 1 burning")
    assert chances(table, "fire 1") == ({"lost": Fraction(1, 8)}, 0)
    with pytest.raises(Refusal, match="too many ways"):
        chances(table, "crit 1")


@pytest.mark.parametrize(
    ("question", "cause"),
    [("fire 11", "not burning"), ("crit 99", "no aircraft"), ("landing 11", "no odds"), ("", "no odds")],
)
def test_questions_that_cannot_be_answered(new, question, cause):
    with pytest.raises(Refusal, match=cause):
        chances(new("ploesti-high"), question)


ABLAZE = """
conditions.ablaze = { symbol = "Z", start_of_turn = [{ roll = "blaze" }] }
conditions.dazed.start_of_turn = [{ note = "wobbles" }]
[tables.blaze]
dice = "d6"
rows.1-3 = { text = "out", do = [{ clear = "ablaze" }] }
rows.4-5 = { text = "burns on" }
rows.6 = { text = "boom", do = [{ add = "exploded" }] }
"""


def test_a_clubs_own_hazard_has_odds_and_warnings(new, tmp_path):
    (tmp_path / "club.toml").write_text(ABLAZE)
    table = new("club.toml", "add 1 zero", "mark 1 dazed")
    board = Keyboard(table.game).type("f")
    assert chances(table, "fire 1") == chances(table, "ablaze 1") == ({"lost": Fraction(1, 4)}, 0)
    assert "ABLAZE since turn 1 · 25% fatal" in board.screen()
    assert [table.game.rules.tone_of(name) for name in ("ablaze", "dazed")] == ["bad", "warn"]
    table.do("next with 6")
    assert [(loss.turn, loss.cause) for loss in table.game.view().state.losses] == [(2, "ablaze")]


# The walk goes on from a chain's latest roll, and must forget nothing of how it came there.

CHAINS = """
extends = "blue-sky"
critical = "root"
roster.a = { type = "spitfire", numbers = "1-2", figures.boxes = 70 }
tables.coin = { dice = "d2", rows.1.text = "miss", rows.2 = { text = "boom", do = [{ add = "exploded" }] } }
tables.idle = { dice = "d2", rows.1-2.text = "miss" }
[tables.root]
"""
TWO_ROUTES = """
dice = "d2"
rows.1 = { text = "light", do = [{ roll = "mid" }] }
rows.2 = { text = "heavy", do = [{ roll = "mid", plus = 6 }] }
[tables.mid]
dice = "d6"
rows.1-6 = { text = "fire", do = [{ roll = "idle", times = 2 }, { add = "burning" }] }
rows."7+" = { text = "boom", do = [{ roll = "idle", times = 2 }, { add = "exploded" }] }
"""
ONE_RANGE = """
dice = "d2"
column_by = "range"
columns = { near.band = "1-3", far.band = "4+" }
rows.1-2 = { text = "on", do = [{ roll = "mid" }] }
[tables.mid]
dice = "d2"
column_by = "range"
columns = { far.band = "4+", near.band = "1-3" }
rows.1-2.in = { near = { text = "boom", do = [{ add = "exploded" }] }, far = {} }
"""
A_FACE_SETS_OFF_ROLLS = """
dice = "d6"
rows.1-6.text = "miss"
[conditions]
dazzled.every_roll = { plus = 1, ends_on = 1 }
shock = { when = [{ if = "aborting", unless = "dazzled" }], then = [{ roll = "coin", times = 2 }] }
"""


@pytest.mark.parametrize(
    ("tables", "commands", "lost"),
    [
        (TWO_ROUTES, (), Fraction(1, 2)),
        (ONE_RANGE, (), 1),
        (A_FACE_SETS_OFF_ROLLS, ("mark 1 dazzled", "mark 1 aborting"), Fraction(1, 6) * Fraction(3, 4)),
    ],
)
def test_a_chain_remembers_what_led_to_it(new, tmp_path, tables, commands, lost):
    (rules := tmp_path / "chains.toml").write_text(CHAINS + tables)
    assert odds_of(new(rules, *commands).game, "crit 1").chances["lost"] == lost


def test_a_chain_that_is_too_long_to_play_has_no_odds(new, tmp_path):
    again = 'dice = "d100"\nrows.1.text = "stop"\nrows.2-100 = { text = "on", do = [{ hits = 1 }, { roll = "root" }] }'
    (rules := tmp_path / "chains.toml").write_text(CHAINS + again)
    with pytest.raises(Refusal, match="too long"):
        odds_of(new(rules).game, "crit 1")
