"""Handfuls of dice, and the short ways of telling the app about them."""

from fractions import Fraction
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.table import Table
from tracker.engine.dice.modifiers import Term
from tracker.engine.dice.rolls import Pool, roll_pool
from tracker.engine.needs import Typed
from tracker.engine.odds.walker import Walker
from tracker.engine.resolve import attempt
from tracker.model.dice import Dice
from tracker.model.errors import Refusal


@pytest.fixture
def duel(tmp_path):
    table = Table(tmp_path / "duel.jsonl", "waagh")
    table.do("add 1 bad-moons", "add 2 snake-bites", "start with 6 6 1 1", "next with 1 1")
    yield table
    table.game.close()


def thrown(table, words, dice, needed, **options):
    found = []
    typed = Typed(words.split(), Random(0), app_dice=False)
    done = attempt(
        table.game.rules,
        table.game._ledger.state,
        lambda play: found.append(roll_pool(play, 1, dice, needed, "to hit", "hit", **options)),
        typed,
    )
    return done.need or (found[0], done.entries[-1].text)


def faces_logged(table):
    return [entry.faces for entry in table.game._ledger.history.actions[-1].entries if entry.faces]


def test_modifiers_count_on_each_die_and_the_natural_faces_come_back(duel):
    spray = {"terms": [Term(-2, "oil spray")]}
    assert thrown(duel, "", Dice(3, 10), 5, **spray).label == "1 to hit (7+ each), 3d10"
    assert thrown(duel, "6 0 7", Dice(3, 10), 5, **spray) == (
        Pool(2, (6, 10, 7), (10, 7)),
        "2 hit on 5+ after -2 oil spray",
    )
    assert thrown(duel, "3 4", Dice(2, 6, 1), 5)[0] == Pool(1, (3, 4), (4,))


def test_a_count_has_no_faces_and_is_refused_where_they_matter(duel):
    assert thrown(duel, "=2", Dice(3, 10), 5)[0] == Pool(2)
    for words, options in [("=4", {}), ("=-1", {}), ("5 =1", {}), ("t1", {}), ("=2", {"faces_matter": True})]:
        with pytest.raises(Refusal, match="will not do"):
            thrown(duel, words, Dice(3, 10), 5, **options)


def test_odds_of_matching_faces_are_exact(duel):
    def has_a_match(play):
        good = roll_pool(play, 1, Dice(3, 6), 5, "to hit", "hit", faces_matter=True).good_faces
        return len(set(good)) < len(good)

    endings, _ = Walker(duel.game.rules, has_a_match).walk(duel.game._ledger.state)
    # Two or three 5s: 3 * 5 + 1 throws of 216. As many again for 6s.
    assert sum(chance for chance, matched in endings if matched) == Fraction(32, 216)


@pytest.mark.parametrize("answers", ["=1 =1 =2 =1 1", "t1 1"])
def test_a_burst_told_by_counts_logs_only_the_die_that_was_typed(duel, answers):
    duel.do(f"shoot 1 2 with {answers}")
    assert faces_logged(duel) == [(1,)]
    duel.reopened().do("next with 1 1")
    assert "guns-jammed" in duel.flags(2)


def test_furry_dice_need_faces(duel):
    duel.do("event 2 with 3 5")
    duel.refuses("shoot 1 2 with t0", "will not do")
    duel.refuses("shoot 1 2 with =3 =1 =0", "will not do for 2 ramshackle save")
    duel.refuses("shoot 2 1 with =0 =0", "no furry dice")


def test_a_correction_keeps_a_count_unless_it_changes_what_the_dice_needed(duel):
    duel.do("alt 2 2", "shoot 1 2 with t1 1", "amend 5 move 2 basic")
    assert faces_logged(duel) == []
    assert [answer.value for answer in duel.game._ledger.history.actions[5].answers] == ["t1", "1"]
    duel.refuses("amend 5 alt 2 3", r"to hit \(5\+ each")
    duel.do("amend 5 alt 2 3 then t0", "next with 1 1")
    assert "guns-jammed" not in duel.flags(2)


def test_a_line_takes_handfuls_and_backspace_takes_back_a_count(duel):
    keyboard = Keyboard(duel.game).type(":shoot 1 2⏎")
    assert "to hit (4+ each), 3d6" in keyboard.screen()
    assert "armour (4+ each), 3d6" in keyboard.type("=3⏎").screen()
    keyboard.type("⌫435 1 12⏎")
    assert keyboard.commands[-1] == "shoot 1 2 4 3 5 1 1 2"


@pytest.mark.parametrize(("face", "shots"), [(1, 4), (2, 4), (3, 5), (4, 5), (5, 6), (6, 6)])
def test_a_d6_for_a_d3_is_halved_rounding_up(duel, face, shots):
    duel.do("move 1 slow with 1 1 1")
    log = duel.do(f"shoot 1 2 with {face}/2 t0")
    assert f"d6 = {face}, halved = {shots - 3}" in log
    assert f"to hit {shots}d6" in log


def test_a_bare_d6_face_is_not_taken_for_a_d3(duel):
    duel.do("move 1 slow with 1 1 1")
    duel.refuses("shoot 1 2 with 5 t0", "a d6 as 1/2 to 6/2")


def test_a_scatter_die_gives_a_direction_and_no_face(duel):
    assert '7" the way that the scatter die points' in duel.do("crit 1 with 3 s 3 4 1")
    assert faces_logged(duel) == [(3,), (3, 4), (1,)]
    assert "7\" towards 11 o'clock" in duel.do("crit 1 with 3 11 3 4 6")
