"""What belongs to a move, who scores a kill, and how long a card lasts."""

from pathlib import Path

import pytest

from tracker.journal.game import Game
from tracker.journal.view import REFEREE

QUIET = "next with 1 1 1"
JAM = "4 5 1"
"""Armour, a failed save and a jam, after a hit of Strength 6."""
DROP = "with 3 12 1 1 6"
CLIMB = "with 3 12 1 1 1"


@pytest.fixture
def start(new):
    """Three pilots in order 1, 2, 3, at level 2 in turn 2. Snake Bites have no rule that interferes."""

    def begin(*commands, klan="snake-bites", **options):
        pilots = (f"add 1 {klan}", "add 2 snake-bites", "add 3 snake-bites")
        return new("waagh", *pilots, "start with 6 6 4 4 1 1", QUIET, *commands, **options)

    return begin


@pytest.fixture
def released(tmp_path):
    """A game of the first release in turn 5, with 1 grounded, and 2 at level 2 with card 3 noted."""
    path = tmp_path / "released.jsonl"
    path.write_bytes((Path(__file__).parent.parent / "fixtures/format-1/waagh-cards.jsonl").read_bytes())
    with Game(path, write=True) as game:
        game.run("next with 1 1 1 1")
        yield game


def jammed_next_turn(table):
    table.do(QUIET)
    return [number for number in (1, 2, 3) if "guns-jammed" in table.flags(number)]


def test_card_16_sprays_each_plane_named_as_he_moves(start):
    table = start("next with 6 1 1  1 6")
    table.do(f"move 1 basic with 2,3  1 3 4 {JAM}  2 1 1 1 1")
    table.refuses("shoot 1 3 rear", "trigger")
    assert jammed_next_turn(table) == [2]


@pytest.mark.parametrize("move", ["move 1 basic", "land 1"])
def test_card_16_is_gunfire(start, move):
    assert start("event 1 with 1 6", f"{move} with 2 1 4 4 5 6 6 6")[1]["vp"] == 1


@pytest.mark.parametrize(
    ("before", "move"),
    [
        (["crit 1 with 1", QUIET], "move 1 basic"),
        ([], "move 1 turbo with 1"),
        (["alt 1 4"], "move 1 basic up 1 with 12 1"),
    ],
)
def test_silent_guns_spray_nothing(start, before, move):
    assert "nothing comes out" in start(*before, "event 1 with 1 6").do(move)


@pytest.mark.parametrize("card", ["1 6", "4 6"])
def test_cards_16_and_46_lapse_without_a_move(start, card):
    assert 'flies 30-36"' in start(f"event 1 with {card}", "pass 1", QUIET).do("move 1 basic")


def test_card_46_is_rolled_as_each_pilot_moves(start):
    table = start("event 1 with 4 6")
    assert 'flies 30-36"' in table.do("move 1 basic with 4")
    assert 'flies 33-39"' in table.do("land 2 with 5 3")
    table.refuses("move 3 basic with 6 2 2 1,2 5", "will not do")
    assert 'flies 34-40"' in table.do(f"move 3 basic with 6 2 2 1 5 {JAM}")
    assert jammed_next_turn(table) == [1]


def test_a_moves_dice_come_in_the_order_of_the_rulings(start):
    cards = [f"event 1 with {card}" for card in ("4 6", "1 6", "2 4", "2 5", "3 6")]
    table = start("crit 1 with 2", QUIET, *cards, klan="evil-sunz")
    log = table.do("move 1 slow with 6 1 2  3 3  4  4 5  1 1  6  1 2  1 1 2  none none")
    # 18 + 4 slow + 5 klan - 2 trouble + 6 rokkit - 3 diesel - 4 fuel + 3 methane
    assert 'flies 27"' in log
    assert log.index("rear arc") < log.index("front arc")


@pytest.mark.parametrize(("stall", "scorer"), [("event 2 with 1 4 12 1", 1), ("crit 2 by 3 with 5 12 1", 3)])
def test_a_kill_is_his_who_began_the_fall_or_else_his_who_ends_it(start, stall, scorer):
    table = start("alt 2 4", stall, "crit 2 by 1 with 6 6 6")
    assert [number for number in (1, 2, 3) if table[number]["vp"]] == [scorer]


def test_shooting_at_a_fall_that_ends_by_itself_scores_nothing(start):
    table = start("alt 2 4", "event 2 with 1 4 12 1", "crit 2 by 1 with 5 12 1", "next with 1 1 1  1 12 1 6 6")
    assert (table[2]["repairs"], table[1]["vp"]) == (2, 0)


@pytest.mark.parametrize("before", [[], ["crit 1 with 4 1"]])
def test_a_forced_climb_stays_under_cloud(start, before):
    table = start("alt 1 3", *before, "event 2 with 4 5", f"crit 1 {CLIMB}", f"crit 2 {CLIMB}")
    assert (table[1]["altitude"], table.flags(1), table[2]["altitude"]) == (3, set(), 3)


@pytest.mark.parametrize("move", ["basic up 1", "turbo up 2"])
def test_nobody_flies_into_cloud_or_through_it(start, move):
    start("alt 1 3", "event 2 with 4 5").refuses(f"move 1 {move}", "Cloud closes level 4")


def test_a_landing_rolls_the_inches_of_a_basic_move(start):
    table = start("event 1 with 3 6", "event 2 with 2 3 1", klan="evil-sunz")
    assert 'flies 25-31"' in table.do("land 1 wind against with 4 2  1 2 3  1")
    assert table.flags(1) == {"grounded"}


def test_a_landing_needs_a_turn_begun_at_level_2(start):
    table = start("alt 1 3", "alt 3 3", QUIET, f"crit 1 {DROP}", f"crit 2 {CLIMB}")
    table.refuses("land 1", "began at 3")
    table.refuses("land 2", "only from level 2")
    table.do(f"crit 2 {DROP}", "land 2", f"crit 3 {DROP}", "alt 3 2", "land 3", QUIET, "land 1")
    assert [table[number]["altitude"] for number in (1, 2, 3)] == [1, 1, 1]


def test_a_landing_is_on_card_1_and_its_refusal_tells_no_other(start):
    table = start("card 1 1", "card 2 5", "card 3 2", "land 1")
    for number in (2, 3):
        table.refuses(f"land {number}", f"^{number} cannot make that move on the card that he noted.$")


@pytest.mark.parametrize(
    ("before", "command", "dice", "level"),
    [
        (["alt 1 3"], "land 1", "", 1),
        (["card 1 5"], "land 1", "", 1),
        (["move 1 basic"], "move 1 basic up 1", "", 3),
        ([], "move 1 slow up 1", "with 1 1 1", 3),
        (["alt 1 3", "event 2 with 4 5"], "move 1 basic up 1", "", 4),
        (["crit 1 with 6 1 1"], "move 1 basic", "", 2),
        (["move 1 turbo with 1"], "shoot 1 2", "with t0", 2),
        (["alt 1 4"], "shoot 1 2 rear", "with 4 4 4", 4),
    ],
)
def test_anyway_overrides_the_rules_and_the_log_says_so(start, before, command, dice, level):
    table = start(*before)
    table.refuses(f"{command} {dice}", ".")
    assert "Anyway, on the referee's word" in table.do(f"{command} anyway {dice}")
    assert (table[1]["altitude"], "needs-repair" in table.flags(1)) == (level, False)


def test_anyway_is_silent_if_not_needed_and_mends_no_wording(start):
    table = start()
    assert "Anyway" not in table.do("move 1 basic anyway")
    table.refuses("move 2 basic card 6 anyway", "1 to 5")
    table.refuses("shoot 1 1 anyway", "itself")


@pytest.mark.parametrize(("dice", "marks", "level"), [("5", 3, 2), ("4 1 1", 4, 1)])
def test_a_goff_keeps_the_fourth_failure_only_if_he_notices_it(start, dice, marks, level):
    table = start(*["crit 1 with 4 1"] * 3, f"crit 1 with 4 {dice}", klan="goffs")
    assert (table[1]["marks"], table[1]["altitude"]) == ({"engine-failure": marks}, level)


@pytest.mark.parametrize(("card", "dice", "inches"), [("2 4", "4", "34-40"), ("2 5", "1 2", "27-33")])
@pytest.mark.parametrize("turns_early", [0, 1])
def test_fuel_drawn_on_the_ground_waits_for_the_take_off(start, card, dice, inches, turns_early):
    turns = [QUIET, f"next with 6 1 1 {card}"]
    table = start("land 1", *(reversed(turns) if turns_early else turns))
    assert f'flies {inches}"' in table.do(f"move 1 basic with {dice}")


def test_furry_dice_drawn_on_the_ground_are_still_missing_in_the_air(start):
    table = start("land 1", "next with 6 1 1 3 5", QUIET, "move 1 basic", QUIET)
    assert "2d6 = 8 (4, 4), -1 no furry dice = 7: he holds it back" in table.do("move 1 slow with 4 4 1")


@pytest.mark.parametrize("ending", ["next with 6 1 1 1 1", "event 1 with 6 6"])
def test_a_6_on_the_event_or_card_dice_ends_furry_dice(start, ending):
    assert "furry" not in start("event 1 with 3 5", ending).do("move 1 slow with 4 4")


@pytest.mark.parametrize(
    ("commands", "card"),
    [
        (["card 1 3", "pass 1", QUIET], 1),
        (["card 1 3", QUIET], 1),
        (["card 1 3", "move 1 basic", QUIET], 1),
        (["move 1 basic", "card 1 3", QUIET, QUIET], 1),
        (["move 1 basic", "card 1 3", "pass 1", QUIET], 3),
        (["pass 1", "card 1 3", QUIET], 3),
        (["pass 2", "pass 2", "card 1 3", QUIET], 3),
    ],
)
def test_a_noted_card_is_for_one_move(start, commands, card):
    assert f"moves basic: card {card}" in start(*commands).do("move 1 basic")


def test_the_switch_lets_only_a_slow_half_loop_climb(start):
    start().refuses("move 1 slow card 5 up 1", "goes down 1")
    table = start(rulings={"slow-loop": "may-climb"})
    table.refuses("move 1 slow card 1 up 1", "level or down 1")
    table.refuses("move 1 slow card 5 up 2", "up 1 or down 1")
    table.do("move 1 slow card 5 up 1 with 1 1 3")
    assert table[1]["altitude"] == 3


def test_one_answer_says_that_nobody_drew_a_card(start):
    table = start("next with n")
    assert table.json()["turn"] == 3
    table.refuses("next with 1 n", "will not do")


def test_the_log_says_straight_and_keeps_unrelated_things_apart(start):
    table = start("crit 1 with 1", "crit 1 with 2", QUIET)
    assert "card 1, straight ahead" in table.do("move 2 turbo up 1 with 1")
    assert "→" not in table.do("move 1 basic with 1 1", QUIET)
    assert table.do("pass 1", "pass 1", "pass 1").count("holds fire") == 1


def test_the_log_gives_the_reason_for_each_modifier(start):
    log = start("alt 2 3").do("shoot 1 2 with 5 4 1  1 1  4  1  6  3 3")
    assert "1 hit on 4+ after -1 for height" in log
    assert "1 pierce on 10+ after +6 Strength" in log
    assert "2d6 = 6 (3, 3), +3 for its level = 9: a CRASH" in log


def test_the_end_ranks_by_score_and_then_by_repair_points(start):
    log = start("lap 3", "lap 2", "lap 2", "score 2 repairs 2").do("end").splitlines()
    assert [line[:10] for line in log[1:4]] == ["Place 1: 3", "Place 2: 2", "Place 3: 1"]


def test_a_released_game_keeps_the_rulings_that_its_past_rests_on(released):
    for command in ("pass 2", "next with 1 1 1 1", "alt 2 3", "event 2 with 4 5", f"crit 2 {CLIMB}"):
        released.run(command)
    assert released.view().state.aircraft[2].altitude == 4
    assert released.view(REFEREE).state.secrets
    for command in (f"crit 2 {DROP}", f"crit 2 {DROP}", "event 2 with 3 6", "land 2"):
        released.run(command)
    assert released.view().state.aircraft[2].altitude == 1


def test_a_released_game_gets_the_corrected_kill(released):
    for command in ("alt 2 4", "event 2 with 1 4 12 1", "crit 2 by 3 with 6 6 6"):
        released.run(command)
    assert released.view().state.aircraft[2].losses[-1].by == 3


def test_a_clubs_file_can_still_name_the_released_calls(new, tmp_path):
    club = tmp_path / "club.toml"
    club.write_text(
        'extends = "waagh"\n[tables.events.rows]\n46 = { text = "gas", do = [{ call = "methane" }] }\n', "utf-8"
    )
    table = new(club, "add 1-2 goffs", "start with 2 2 1 1", "next with 6 1 4 6  5 3  1")
    assert 'flies 33-39"' in table.do("move 1 basic")


def test_a_card_noted_before_the_first_take_off_is_kept_secret_for_turn_2(new):
    table = new("waagh", "add 1 snake-bites", "add 2 snake-bites", "start with 6 6 1 1", "card 1 4 end")
    assert "4" not in table.do("move 1 basic")
    assert "card 4" in table.do("next with 1 1", "move 1 basic")
