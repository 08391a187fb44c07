from fractions import Fraction

import pytest

from tests.keyboard import Keyboard
from tests.table import odds_of, order
from tracker.reports.narrative import Narrative, loss_list


@pytest.fixture
def low(new):
    return new("ploesti-low", "add 91 target", "add 95 battery")


@pytest.mark.parametrize(("face", "boxes"), list(zip(range(1, 11), [0, 0, 0, 2, 2, 2, 4, 4, 4, 6], strict=True)))
def test_each_face_of_the_bomb_roll(low, face, boxes):
    low.do(f"bomb 25 91 with {face}")
    assert (low[91]["hits"], low.flags(25)) == (boxes, {"bombs-gone"})


@pytest.mark.parametrize(
    ("harm", "face", "boxes"),
    [
        (["crew 25 bombardier dead"], 5, 0),
        (["crew 25 bombardier panicked"], 6, 2),
        (["crew 25 tail dead"], 4, 2),
        (["crew 25 bombardier dead", "swap 25 bombardier radio"], 4, 2),
        (["engine 25 1 out"], 10, 4),
        (["engine 25 1 out", "engine 25 2 out", "crew 25 bombardier dead"], 7, 0),
        (["engine 25 1 out", "engine 25 2 out", "crew 25 bombardier dead"], 1, 0),
    ],
)
def test_a_bombers_damage_spoils_its_aim(low, harm, face, boxes):
    low.do(*harm, f"bomb 25 91 with {face}")
    assert low[91]["hits"] == boxes


def test_the_odds_of_bombs(low):
    assert odds_of(low.game, "bomb 25 91").chances["hit"] == Fraction(7, 10)


@pytest.mark.parametrize(("face", "criticals"), [(1, 0), (2, 0), (3, 0), (4, 1), (5, 1), (6, 2), (7, 2), (8, 3)])
def test_each_face_of_a_slide(low, face, criticals):
    low.do(f"crash 25 slide 1 with {face}{' 2' * criticals}")
    assert (low[25]["hits"], low.flags(25)) == (2 * criticals, {"lost", "crash-landed"})


@pytest.mark.parametrize("dice", ["9", "10", "1 4 13"])
def test_one_that_is_lost_on_the_way_slides_no_further_and_has_not_landed(low, dice):
    low.do(f"crash 25 with {dice}", "next", "next")
    assert (low.flags(25) - {"engulfed"}, low.json()["owed"]) == ({"lost"}, [])


def test_a_controlled_landing_takes_1_off_until_a_bad_bump(low):
    low.do("crash 25 controlled with 4  6 1  9 1 1 1", "crash 26 controlled with 7 1 1  4 2  3")
    assert [(low[each]["hits"], low.flags(each)) for each in (25, 26)] == [
        (0, {"lost", "crash-landed"}),
        (2, {"lost", "crash-landed"}),
    ]


def test_control_needs_a_working_pilot_all_the_way(low):
    low.do("crew 67 pilot dead")
    low.refuses("crash 67 controlled", "no working pilot")
    low.do("crash 68 controlled with 5 10  4 2  1")
    assert low[68]["hits"] == 2


@pytest.mark.parametrize(
    ("before", "answers", "is_destroyed"),
    [
        ([], "no 5", False),
        ([], "no 6", True),
        ([], "yes 3", True),
        (["bomb 25 91 0"], "no 7", False),
        (["bomb 25 91 0"], "no 8", True),
        (["bomb 25 91 0"], "yes 4", False),
        (["bomb 25 91 0", "hits 25 24 by 67"], "yes 5", True),
        (["crash 25 slide 1 with 1"], "no 6", True),
    ],
)
def test_a_crash_into_a_target(low, before, answers, is_destroyed):
    low.do(*before, f"crash 25 into 91 with {answers}", "next", "next")
    assert ("lost" in low.flags(25), "lost" in low.flags(91)) == (True, is_destroyed)
    assert len(low.game.view().timeline.losses) == 1


def test_a_fighter_has_no_bombs_aboard_and_a_battery_needs_no_roll(low):
    low.do("crash 67 into 91 with no 7", "crash 68 into 95")
    assert [low.flags(each) for each in (91, 95, 68)] == [set(), {"lost"}, {"lost"}]


def test_refusals(low, new):
    low.do("hits 26 24", "exit 24")
    low.refuses("crash 26", "lost already")
    low.refuses("crash 24 into 91", "not in play")
    low.refuses("crash 25 into 23", "is an aircraft")
    low.refuses("crash 25 into 99", "no aircraft 99")
    low.refuses("crash 91", "ground stand")
    low.refuses("crash 25 slide 4", "from 1 to 3")
    low.refuses("crash 25 controlled into 91", "slide first")
    new("ploesti-high").refuses("crash 25", "no crash landings")


def test_a_crash_is_told_and_can_be_taken_back(low):
    low.do("crash 25 controlled with 1 1 1")
    view = low.game.view()
    assert loss_list(view.state, Narrative(view, {}, {}).losses) == ["Turn 1: B-24 no. 25 went down, crash-landing."]
    low.do("clear 25 lost")
    assert view.rules.truths(view.state, low.game.view().state.aircraft[25]) == view.rules.truths(
        view.state, view.state.aircraft[26]
    )


def test_keys_and_phones(low):
    board = Keyboard(low.game).type("25B91⏎7⏎26B91 3⏎25zc21 1⏎24zi91⏎n⏎1⏎")
    assert board.commands[2:] == [
        "bomb 25 91 7",
        "bomb 26 91 3",
        "crash 25 controlled slide 2 1 1",
        "crash 24 into 91 no 1",
    ]
    assert low[91]["hits"] == 7
    assert all(f"{each}✗" in board.screen() for each in (24, 25))
    assert str(order(low.game, 23, "bomb", "91")) == "bomb 23 91"
    assert str(order(low.game, 23, "crash", "u", "3")) == "crash 23"


def test_several_bomb_in_turn_and_the_rest_keep_their_bombs_once_it_is_destroyed(new):
    table = new("ploesti-low", "add 91 target", "sheet 91 boxes 8", "bomb 12 91 0")
    # 10 crosses six boxes, 3 misses, and 4 crosses two.
    told = table.do("bomb 44th 91 with 10 3 4")
    assert ["bombs-gone" in table.flags(each) for each in range(11, 17)] == [True] * 4 + [False] * 2
    assert ("lost" in table.flags(91), "12 is left out" in told, "16 keeps its bombs" in told) == (True, True, True)


def test_several_bomb_for_boxes_that_are_given(new):
    table = new("ploesti-high", "add 91 target", "sheet 91 boxes 20")
    table.do("bomb 11-13 91 2", "bomb 14-16 91 4,0,1")
    assert table[91]["hits"] == 11
    table.refuses("bomb 21-23 91 1,2", "one for each of the 3")
