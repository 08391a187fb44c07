import contextlib
from random import Random

import pytest

from tests.table import KLANS, any_command, enter, set_up
from tracker.model.errors import Refusal
from tracker.reports.summary import state_json

QUIET = "next with 1 1 1"
DOWN = {"grounded", "needs-repair"}


@pytest.fixture
def start(new):
    """Three pilots in order 1, 2, 3, at level 2 in turn 2. Snake Bites have no rule that interferes."""

    def begin(*commands, klan="snake-bites", **options):
        pilots = (f"add 1 {klan}", "add 2 snake-bites", "add 3 snake-bites")
        return new("waagh", *pilots, "start with 6 6 4 4 1 1", QUIET, *commands, **options)

    return begin


def test_ties_roll_again_for_their_own_places(new):
    table = new("waagh", *(f"add {number} goffs" for number in range(1, 5)))
    table.do("start with 1 1 3 3 1 1 3 3  6 6 1 1 6 6 1 2  1 1 2 2")
    assert table.json()["order"] == [4, 2, 3, 1]
    assert [(each["altitude"], each["repairs"]) for each in table.json()["aircraft"]] == [(2, 3)] * 4
    table.refuses("shoot 1 2", "not before turn 2")


def test_two_to_twelve_pilots(new):
    table = new("waagh", "add 1 goffs")
    table.refuses("start", "2 to 12")
    table.refuses("add 2-13 goffs", "at most 12")


@pytest.mark.parametrize(
    ("move", "inches"),
    [("basic", '30-36"'), ("turbo with 3", '45"'), ("slow with 3 4 2", '20"'), ("slow with 4 4", '30-36"')],
)
def test_speeds(start, move, inches):
    assert f"flies {inches}" in start().do(f"move 1 {move}")


@pytest.mark.parametrize("card", range(1, 6))
@pytest.mark.parametrize("speed", ["basic", "turbo", "slow"])
def test_the_levels_that_each_card_allows(start, speed, card):
    plain = {"basic": {-1, 0, 1}, "slow": {-1, 0}, "turbo": {-2, -1, 0, 1, 2} if card == 1 else set()}
    allowed = {"basic": {-2, -1, 1, 2}, "slow": {-1}, "turbo": set()}[speed] if card == 5 else plain[speed]
    table = start(dice="app")
    for change in range(-2, 3):
        table.do(f"alt 1 {2 if change > 0 else 4}")
        command = f"move 1 {speed} card {card} {'up' if change > 0 else 'down'} {abs(change)}"
        if change in allowed:
            table.do(command)
            assert table[1]["altitude"] == (2 if change > 0 else 4) + change
            table.do("undo")
        else:
            table.refuses(command, "[Cc]ard")


def test_every_bonus_and_penalty_in_order_and_never_below_zero(start):
    table = start("crit 1 with 2", "crit 1 with 2", "crit 1 with 4 5", QUIET, klan="evil-sunz")
    table.do("event 1 with 2 4", "event 1 with 2 5", "event 1 with 3 6")
    assert 'flies 25"' in table.do("move 1 turbo with 1  4 2  1 1  1 2  3  2 2  3 3 3", "undo")
    assert 'flies 0"' in table.do("move 1 slow with 1 1 1  3  6 6  6 6  1  6 6  6 6 6")
    table.refuses("move 1 basic", "moved already")


def test_flying_above_the_ceiling_stalls_and_the_ground_is_refused(start):
    table = start("alt 1 4", "move 1 basic up 1 with 12 3")
    assert (table.flags(1), table[1]["altitude"]) == ({"stalled"}, 3)
    table.refuses("move 2 basic down 1", "ground")


def test_a_noted_card_is_secret_until_the_move(start):
    table = start()
    assert table.do("card 1 3 end") == "1 notes a manoeuvre card"
    with pytest.raises(Refusal, match=r"on the card that he noted\.$"):
        table.do("move 1 turbo with 1")
    assert "card 3, high-g turn, at the end" in table.do("move 1 basic")


def test_a_voluntary_landing_repairs_without_a_roll(start):
    table = start("crit 1 with 4 6", "event 1 with 3 6", "land 1 with 1 1 1", QUIET)
    table.refuses("move 1 basic", "refitting")
    table.do(QUIET)
    assert (table.flags(1), table[1]["marks"]) == ({"grounded"}, {})
    table.refuses("move 1 turbo with 1", "take-off")
    assert 'flies 30-36"' in table.do("move 1 basic")
    assert table[1]["altitude"] == 2
    table.refuses("shoot 1 2", "taking off")


@pytest.mark.parametrize(
    ("before", "shot", "dice"),
    [
        ([], "", "3 3 3  3 3 4  3"),
        ([], "", "4 4 4  3 3 4  6"),
        (["alt 2 3"], "", "4 4 4  4 4 5  3"),
        ([], "rear", "4 4 5  4"),
        ([], "rear", "5 4 4  5  6"),
        (["move 1 slow with 1 1 1"], "", "2  1 1 1 1 1  1 1 1 1 1"),
        (["move 1 slow with 1 1 1"], "rear", "1 1 1"),
    ],
)
def test_shots_that_do_no_damage_ask_for_exactly_these_dice(start, before, shot, dice):
    table = start(*before)
    assert "damage" not in table.do(f"shoot 1 2 {shot} with {dice}")
    table.refuses(f"shoot 1 2 {shot}", "fired already")


def test_damage_dice_stop_when_the_target_is_down(start):
    table = start("shoot 1 2 with 4 4 4  4 4 4  5 5 5  6 6 6")
    assert (table.flags(2), table[2]["repairs"], table[1]["vp"], table[1]["kills"]) == (DOWN, 2, 1, [2])


@pytest.mark.parametrize(
    ("before", "shot", "cause"),
    [
        (["alt 2 4"], "", "cannot reach"),
        (["alt 2 3"], "rear", "cannot reach"),
        (["land 2"], "rear", "cannot reach"),
        (["land 2", "alt 1 3"], "", "cannot reach"),
        (["move 1 turbo with 1"], "rear", "turbo"),
        (["land 1"], "", "grounded"),
        (["crit 1 with 1", QUIET], "rear", "jammed"),
        (["alt 1 3", "crit 1 with 5 1 1"], "", "stalled"),
    ],
)
def test_shots_that_are_refused(start, before, shot, cause):
    start(*before).refuses(f"shoot 1 2 {shot}", cause)


def test_strafing_never_brings_a_repair_forward(start):
    table = start("land 2", "shoot 1 2 with 4 4 4 4 4 5", QUIET, "next with 1 1 1 4")
    assert (table.flags(2), table[1]["vp"]) == (DOWN, 0)


def test_result_1_jams_the_next_turn_only(start):
    table, seen = start("crit 1 with 1"), []
    for _ in range(3):
        seen.append(table.flags(1))
        table.do(QUIET)
    assert seen == [set(), {"guns-jammed"}, set()]


def test_result_2_slows_the_next_turn_only(start):
    table = start("crit 1 with 2", "move 1 basic", QUIET)
    assert 'flies 23-29"' in table.do("move 1 basic with 3 4")
    assert 'flies 30-36"' in table.do(QUIET, "move 1 basic")


@pytest.mark.parametrize(
    ("level", "dice", "after", "flags"),
    [(3, "3", 4, set()), (3, "4", 2, set()), (4, "1 12 6", 3, {"stalled"}), (2, "6 3 3", 1, DOWN)],
)
def test_result_3(start, level, dice, after, flags):
    table = start(f"alt 1 {level}", f"crit 1 with 3 12 6 6 {dice}")
    assert (table[1]["altitude"], table.flags(1), table[1]["repairs"]) == (after, flags, 3)


def test_result_4(start):
    table = start("alt 1 4")
    for ceiling in (3, 2, 2):
        table.do("crit 1 with 4 2")
        assert table[1]["altitude"] == ceiling
    assert 'flies 24-30"' in table.do("move 1 basic")
    table.do("crit 1 with 4 1 1")
    assert table.flags(1) == DOWN


def test_result_5_and_restarting(start):
    table = start("alt 1 4", "crit 1 with 5 1 1", "next with 1 1 1 3 1 1")
    assert (table[1]["altitude"], table.flags(1)) == (2, {"stalled"})
    table.do("next with 1 1 1 4")
    table.refuses("move 1 basic", "restarting")
    table.do(QUIET, "move 1 basic")


def test_the_victory_point_goes_to_whoever_began_the_fall(start):
    table = start("alt 1 4", "crit 1 by 2 with 5 1 1", "next with 1 1 1 1 1 1", "crit 1 by 3 with 6 6 6")
    assert (table[2]["vp"], table[3]["vp"]) == (1, 0)


@pytest.mark.parametrize(("klan", "safe"), [("snake-bites", 8), ("blood-axes", 10)])
@pytest.mark.parametrize("level", [2, 3, 4])
def test_result_6(start, klan, safe, level):
    table = start(f"alt 1 {level}", klan=klan)
    for total, repairs in ((safe, 3), (safe + 1, 2)):
        table.do(f"crit 1 with 6 3 {total - level - 3}")
        assert (table.flags(1), table[1]["repairs"]) == (DOWN, repairs)
        table.do("undo")


@pytest.mark.parametrize(("ruling", "crashes"), [("fourth-crash", 4), ("third-crash", 3)])
def test_scrap(start, ruling, crashes):
    table = start(rulings={"scrap": ruling})
    for _ in range(crashes):
        table.do("alt 1 2", "crit 1 by 2 with 6 6 6")
    assert ("scrap" in table.flags(1), table[1]["repairs"], table[2]["vp"]) == (True, 0, crashes)
    table.do("next with 1 1")


@pytest.mark.parametrize(("klan", "ladder"), [("snake-bites", (5, 4, 3, 2)), ("bad-moons", (4, 3, 2))])
def test_the_repair_ladder(start, klan, ladder):
    table = start("crit 1 with 6 1 1", QUIET, klan=klan)
    for needed in ladder:
        table.do(f"{QUIET} {needed}")
        assert table.flags(1) == {"grounded"}
        table.do("undo", f"{QUIET} {needed - 1}")
        assert table.flags(1) == DOWN
    table.do(QUIET)
    assert table.flags(1) == {"grounded"}


def test_goffs(start):
    table = start("crit 1 with 5 1 1 5", klan="goffs")
    assert (table.flags(1), table[1]["altitude"]) == (set(), 2)
    table.do("crit 1 with 6 4 1 1")
    assert table.flags(1) == DOWN


@pytest.mark.parametrize(("face", "flags", "move"), [(5, set(), ""), (4, {"guns-jammed"}, "with 1 1 1")])
def test_deff_skulz(start, face, flags, move):
    table = start(f"crit 1 with 1 {face}", f"event 1 with 3 6 {face}", QUIET, f"move 1 basic {move}", klan="deff-skulz")
    assert table.flags(1) == flags


@pytest.mark.parametrize(("dice", "inches"), [("3", "30-36"), ("4 5", "35-41")])
def test_evil_sunz(start, dice, inches):
    assert f'flies {inches}"' in start(klan="evil-sunz").do(f"move 1 basic with {dice}")


def test_snake_bites(start):
    table = start("alt 3 3", klan="goffs")
    for command, cause in [
        ("1 2 5", "do not carry"),
        ("2 3 5", "level"),
        ("2 1 18.1", "at most 18"),
        ("2 1 far", "distance"),
    ]:
        table.refuses(f"snake {command}", cause)
    table.do(
        "snake 3 2 7.1 with 1 2 4", "undo", "snake 3 2 7.1 with 1 3 4 6", "undo", "snake 3 2 8 with 1 3 4 5 1 1 1 4 6 6"
    )
    assert (table[2]["repairs"], table[3]["vp"]) == (2, 0)
    table.refuses("snake 3 1 5", "this turn")


JAM = "4 5 1"
"""Armour, a failed save and a jam, after a hit of Strength 6."""
# card and its dice: who is jammed next turn
CARDS = {
    **{f"{face} {face}": [] for face in range(1, 7)},
    "1 2 5": [],
    "2 1 6 1": [1],
    "1 3 2 1": [1],
    "1 3 3 2 2 5 1": [2],
    "1 3 6 2 1": [],
    "1 3 4 2 2 6": [],
    "1 3 4 none": [],
    "2 6 2 1": [1],
    "2 6 3 2,3 3 5 1 2": [2],
    "3 4 5 5 5": [],
    "3 4 6 2 5 1 3  5 5": [1],
    f"3 4 6 1 4 2 3 5 1 5 3 {JAM}  5 5": [2, 3],
    "3 4 6 1 4 2,3 2 2 4 4  5 5": [],
}


@pytest.mark.parametrize("dice", CARDS)
def test_cards_that_hit(start, dice):
    table = start(f"event 1 with {dice}", QUIET)
    assert [number for number in (1, 2, 3) if table.flags(number)] == CARDS[dice]


def test_lightning_never_returns_to_the_first_plane(start):
    start().refuses("event 1 with 3 4 6 1 4 2 1 5 1", "takes 3 or none")


def test_card_14_stalls_and_the_restart_waits_a_turn(start):
    table = start("alt 1 4", "next with 6 1 1  1 4 12 1")
    assert (table.flags(1), table[1]["altitude"]) == ({"stalled"}, 3)


def test_card_15_rolls_ones_again(start):
    assert start("event 1 with 1 5 1 1 6 1 1").flags(1) == DOWN


@pytest.mark.parametrize(("face", "quarter"), list(enumerate(["east", "north", "north", "west", "south", "south"], 1)))
def test_card_23(start, face, quarter):
    table = start()
    assert f"from the {quarter}" in table.do(f"event 1 with 2 3 {face}")
    assert 'flies 27-33"' in table.do("move 1 basic wind against with 3")
    assert 'flies 33-39"' in table.do("move 2 basic wind along with 3")
    assert 'drifts 3"' in table.do("move 3 basic wind across with 3", QUIET)
    table.refuses("move 1 basic wind along with 3", "no wind")


@pytest.mark.parametrize(
    ("card", "dice", "inches", "turns"),
    [("2 4", "2", "32-38", 2), ("2 5", "2 2", "26-32", 2), ("3 6", "2 2 2", "24-30", 4)],
)
def test_fuel_cards(start, card, dice, inches, turns):
    table = start(f"next with 6 1 1 {card}")
    for turn in range(4):
        assert f'flies {inches if turn < turns else "30-36"}"' in table.do(
            "move 1 basic" + f" with {dice}" * (turn < turns), QUIET
        )


def test_cloud_and_diesel_shorten_the_range(start):
    table = start("alt 1 4", "alt 2 3", "event 2 with 2 5", "event 3 with 4 5")
    assert table[1]["altitude"] == 3
    assert 'range 18" in cloud, 9" behind 2' in table.do("shoot 1 2 with 1 1 1 1 1 1")
    assert 'range 36", 18" behind 2' in table.do("shoot 3 2 with 1 1 1 1 1 1")
    table.refuses("move 1 basic up 1", "Cloud")
    assert "cloud" not in table.do(QUIET, "shoot 1 2 with 1 1 1 1 1 1")


def test_card_35_takes_one_off_until_a_six(start):
    table = start("event 1 with 3 5", QUIET)
    assert 'flies 43"' in table.do("move 1 turbo with 1", "undo")
    assert 'flies 20"' in table.do("move 1 slow with 4 4 3", "undo")
    assert "2 hit" in table.do("shoot 1 2 with 4 6 4  1  1 1")
    assert 'flies 45"' in table.do("move 1 turbo with 3")


def test_card_56_costs_the_victim_this_turn(start):
    table = start("event 1 with 5 6 2 12 1 1 1")
    assert table[2]["altitude"] == 3
    table.refuses("move 2 basic", "chute")
    table.refuses("shoot 2 1", "chute")
    table.do(QUIET, "move 2 basic")


def test_a_grounded_pilots_cards(start):
    table = start("land 1", "event 1 with 1 4", "event 1 with 3 4 1 1")
    assert table.flags(1) == {"grounded"}


def test_the_phases_move_on_by_themselves(start):
    table, seen = start(), []
    for command in ("move 2 basic", "move 1 turbo with 1", "pass 3", "shoot 2 1 rear with 1 1 1", "pass 3", QUIET):
        table.do(command)
        seen.append((table.json()["phase"], table.json()["whose_go"]))
    assert seen == [
        ("movement", 1),
        ("movement", 3),
        ("shooting", 2),
        ("shooting", 3),
        ("end of turn", None),
        ("movement", 1),
    ]


@pytest.mark.parametrize(
    ("commands", "winners"), [([], [1, 2, 3]), (["lap 2"], [2]), (["crit 1 with 6 6 6", "score 1 vp 2", "lap 3"], [3])]
)
def test_the_turn_limit_ends_the_game_and_ties_go_to_repair_points(start, commands, winners):
    table = start(*commands, "next", rulings={"turn-limit": "2"})
    assert (table.json()["winners"], table.json()["turn"]) == (winners, 2)
    table.refuses("move 2 basic", "over")


def test_hundreds_of_random_games_keep_the_invariants(new):
    table = new("waagh")
    game, klans_seen, crashed = table.game, set(), 0
    # The games are played in memory: writing them is tested elsewhere, and would take most of the time.
    game.store.append = lambda record: None
    for seed in range(200):
        random, game._ledger.state = Random(seed), game._ledger.history.first
        set_up(game, random)
        for _ in range(100):
            with contextlib.suppress(Refusal):
                number = random.choice(list(game._ledger.state.aircraft))
                enter(game, f"crit {number}" if random.random() < 0.15 else any_command(game, random), random)
            for plane in game._ledger.state.aircraft.values():
                flags, score = game.rules.truths(game._ledger.state, plane), game.rules.score(plane)
                assert 1 <= plane.altitude <= [4, 3, 2, 2][min(plane.marks.get("engine-failure", 0), 3)]
                assert ("stalled" not in flags) if plane.altitude == 1 else not flags & {"needs-repair", "scrap"}
                assert score.repairs == max(3 - len(plane.losses), 0)
        enter(game, "end", random)
        shown = state_json(game.view())
        assert all(each["vp"] == len(each["kills"]) for each in shown["aircraft"])
        best = max((each["score"], each["repairs"]) for each in shown["aircraft"])
        assert shown["winners"] == [
            each["number"] for each in shown["aircraft"] if (each["score"], each["repairs"]) == best
        ]
        klans_seen.update(each["type"] for each in shown["aircraft"])
        crashed += sum(each["repairs"] < 3 for each in shown["aircraft"])
    assert klans_seen == set(KLANS)
    assert crashed > 100
