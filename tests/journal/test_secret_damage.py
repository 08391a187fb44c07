"""Secret damage: who sees what, and twin games that differ only in it."""

from fractions import Fraction
from pathlib import Path
from random import Random

import pytest

from tests.hidden_damage import RULES, SECRET_WORDS, play_secretly, public_story, start
from tests.journal.test_secrets import everything_shown, heard, stopped_clock  # noqa: F401
from tests.keyboard import Keyboard
from tracker.engine.odds import exact
from tracker.engine.rules import read_rules
from tracker.journal.view import EVERYONE, REFEREE, Viewer
from tracker.model.errors import Refusal
from tracker.reports.export import ENDINGS
from tracker.reports.log import Selection
from tracker.reports.reference import secret_damage
from tracker.reports.summary import state_json
from tracker.views.log_lines import entry_text

RED, BLUE = Viewer(frozenset({2})), Viewer(frozenset({3}))


def shown(table, number, viewer):
    return next(each for each in state_json(table.game.view(viewer))["aircraft"] if each["number"] == number)


def last_lines(table, viewer):
    return [entry_text(entry) for entry in table.game.view(viewer).log()[-1].entries]


def all_seen_by(table, viewer):
    view = table.game.view(viewer)
    return [render(view, Selection(undone=True)) for render in ENDINGS.values()], view.events, list(view.states())


@pytest.mark.parametrize("seed", range(4))
def test_twin_games_look_alike_to_all_but_the_side_that_was_hit(new, seed):
    tables = [start(new), start(new)]
    for at, table in enumerate(tables):
        secret = Random(f"{seed} {at}")
        for command, dice in public_story(Random(seed), 24):
            play_secretly(table, command, Random(dice), secret)
        table.do("undo")
    assert all_seen_by(tables[0], BLUE) == all_seen_by(tables[1], BLUE)
    assert everything_shown(tables[0].reopened()) == everything_shown(tables[1].reopened())
    assert all_seen_by(tables[0], RED) != all_seen_by(tables[1], RED)


STEPS = [
    "%crit 1",
    "%shoot 3 1 range 1",
    "%fire 1",
    "?amend 7 with two",
    "?amend 7 with boom",
    "?strike 7",
    "?amend 8 hits 1 89",
    "amend 7 with blank",
    "strike 8",
    "undo",
    "redo",
    "shoot 1 3 rear range 6 anyway with 1 2 3",
    "draw hurt 1 with fire",
    "draw hurt 1 with tow",
    "mark 1 burning",
    "hits 1 -1",
    ">1k⎋1K⎋1w⎋1e⎋",
    ">1Y⎋U⎋1I⎋s⎋1i⎋b⎋",
    ">1#htwo⏎",
    ">l↑↑d⎋⎋",
]


@pytest.mark.parametrize("seed", [0, 4, 8])
def test_whatever_is_tried_on_twin_games_is_answered_alike(new, seed):
    tables = [
        start(new, "draw hurt 1 with deep 3 4", "hits 1 5 by 3", "crew 1 gunner dead"),
        start(new, "draw hurt 1 with odd", "hits 1 1 by 3", "mark 1 wobble"),
    ]
    for step in Random(seed).sample(STEPS, len(STEPS)):
        assert heard(tables[0], step) == heard(tables[1], step), step
    assert everything_shown(tables[0]) == everything_shown(tables[1])


def test_a_side_sees_its_cards_and_boxes_and_the_rest_only_that_it_was_hit(new):
    table = start(new, "shoot 3 1 range 2 with two fire")
    own = ["1 draws a card from hurt: Longeron → 2/90 boxes", "1 draws a card from hurt: Now burning → burning"]
    others = ["1 draws a card from hurt", "1 draws a card from hurt → burning"]
    assert (last_lines(table, RED)[1:], last_lines(table, REFEREE)[1:]) == (own, own)
    assert (last_lines(table, BLUE)[1:], last_lines(table, EVERYONE)[1:]) == (others, others)
    assert (shown(table, 1, RED)["hits"], shown(table, 3, RED)["hits"], shown(table, 3, BLUE)["hits"]) == (2, None, 0)
    seen = shown(table, 1, BLUE)
    assert (seen["flags"], seen["cards"]) == (["burning"], [{"deck": "hurt", "card": None}] * 2)
    assert (seen["parts"]["wing"]["hits"], seen["crew"][0]["state"], seen["engines_out"]) == (None, None, None)
    assert seen["counters"] == {"fuel": None, "heart": 30}
    assert table.json()["decks"] == {"hurt": {"left": 319}}


def test_an_aircraft_with_no_side_keeps_its_own_secret(new):
    table = start(new, "add 5-6 crate", "hits 5 2")
    assert [shown(table, 5, Viewer(frozenset({each})))["hits"] for each in (5, 6)] == [2, None]


def test_a_public_condition_that_follows_from_a_secret_is_public(new):
    table = start(new, "crew 1 pilot dead")
    assert table.do("crew 1 copilot dead") == "1 is corrected → out of control"
    assert (table.flags(1), table.game.view().log()[-1].command) == ({"out-of-control"}, "damage (secret)")


@pytest.mark.parametrize("reveal", ["draw hurt 1 by 3 with boom", "end"])
def test_a_loss_or_the_end_reveals_it_and_an_undo_hides_it_again(new, reveal):
    table = start(new, "draw hurt 1 by 3 with two", "draw hurt 1 with leak", "draw hurt 2 with odd")

    def told():
        log = "\n".join(entry_text(entry) for each in table.game.view().log(undone=True) for entry in each.entries)
        return [word for word in SECRET_WORDS if word in log], table[1]["hits"], table[3]["points"]

    assert told() == ([], None, 0)
    table.do(reveal)
    is_over = reveal == "end"
    assert told() == (["Longeron", "Tank holed", *["Smell of oil"] * is_over], 2, 2 if is_over else 12)
    table.do("undo")
    assert told() == ([], None, 0)


def test_a_fresh_aircraft_has_fresh_secrets_and_its_wrecks_stay_out(new):
    table = start(new, "draw hurt 1 with two", "draw hurt 1 with boom", "reenter 1", "draw hurt 1 with leak")
    log = ENDINGS[".txt"](table.game.view(), Selection()).split("== Rulings")[0]
    assert ("Longeron" in log, "Tank holed" in log, table[1]["hits"]) == (True, False, None)
    assert [each.amount for each in table.game.view().events if each.code == "hit"] == [2]


def test_points_for_secret_boxes_cannot_win_the_game_before_they_are_known(new):
    table = start(new, "hits 1 5 by 3", rules=RULES + "[victory]\nneeds = { Blue = 4, Red = 10 }")
    assert table.json(secrets=True)["winners"] == []
    table.do("hits 3 90 by 1", "end")
    assert table.json()["winners"] == ["red"]


SMALL_DECK = RULES.replace("count = 40", "count = 1")


def test_the_odds_know_only_the_cards_that_the_asker_knows_to_be_gone(new):
    table = start(new, "draw hurt 1 with two", "draw hurt 2 with odd", "draw hurt 3 with blank", rules=SMALL_DECK)

    def odds(viewer):
        return exact.answer(table.game.rules, table.game.view(viewer).state, "draw hurt 4")

    known = [odds(viewer).chances["lost"] for viewer in (EVERYONE, BLUE, RED, REFEREE)]
    assert known == [Fraction(1, 9), Fraction(1, 8), Fraction(1, 7), Fraction(1, 6)]
    assert odds(RED).assumed == ("no secret damage on 4", "nothing is known of 1 card face down")
    assert odds(REFEREE).assumed == ()


def test_a_refusal_that_would_tell_is_covered_and_logged(new):
    table = start(new, "crew 1 gunner dead", "draw hurt 3 with boom", "draw hurt 1 with two", rules=SMALL_DECK)
    with pytest.raises(Refusal, match="the reason is secret damage"):
        table.do("shoot 1 4 rear range 2")
    with pytest.raises(Refusal, match="its gunner dead"):
        table.game.run("shoot 1 4 rear range 2", REFEREE)
    with pytest.raises(Refusal, match="reaches 6 hexes"):
        table.do("shoot 2 4 rear range 7")
    for card in ("boom", "two"):
        with pytest.raises(Refusal, match="no such card left"):
            table.do(f"draw hurt 4 with {card}")
    gone = "A card was named, and refused. That will not do for 4's card from hurt: the deck has no such card left."
    assert last_lines(table, EVERYONE)[1:] == ["'shoot 1 (secret)' was tried against a secret, and refused", gone, gone]


@pytest.mark.parametrize(
    "step", ["crit 1 with 2 two blank", "crit 1 with 2 two", "clear 1 leak", "clear 1 pin", ">1c2⏎two⏎⎋", ">1c2⏎two⏎⌫"]
)
def test_trying_a_card_or_a_correction_against_secret_damage_is_logged(new, step):
    table = start(new, "hits 1 88" if "blank" in step else "hits 1 1")
    assert "LOST" not in str(heard(table, step))
    assert [entry.kind for entry in table.game.view().log()[-1].entries] == ["", "note"]


@pytest.mark.parametrize(
    "steps",
    [
        ("draw hurt 1 with boom", "amend 8 with blank"),
        ("draw hurt 1 with boom", "strike 8"),
        ("end", "amend 7 hits 1 17 by 3", "undo", "undo"),
        ("end", "debrief", "amend 7 hits 1 67 by 3", "undo", "undo", "undo"),
    ],
)
def test_what_a_correction_told_while_damage_was_known_is_hidden_again_with_it(new, steps):
    tables = [start(new, f"hits 1 {hits} by 3", *steps) for hits in (13, 59)]
    assert everything_shown(tables[0]) == everything_shown(tables[1])


def test_a_correction_tells_whose_cards_they_are_now(new):
    table = start(new, "draw hurt 1 with two")
    assert "2 now cards: 1 face down" in table.do("amend 7 draw hurt 2")


def test_a_secret_rows_marker_and_a_secret_bar_on_climbing_are_not_told(new):
    rules = RULES.replace("pin = true", 'marker = "a red pin"') + "[conditions.no-climb]\nsecret = true"
    table = start(new, "alt 1 M2", "mark 1 no-climb", rules=rules)
    assert table.do("draw hurt 1 with odd", "alt 1 up") == "1 draws a card from hurt\n1 is at M3"
    assert last_lines(table, RED)[-1].startswith("1 cannot climb")


def test_a_player_with_aircraft_on_both_sides_sees_only_his_own(new):
    seen = state_json(start(new).game.view(Viewer(frozenset({1, 3}))))["aircraft"]
    assert [each["hits"] for each in seen] == [0, None, 0, None]


def test_the_menus_give_no_value_that_they_cannot_see(new):
    board = Keyboard(start(new).game)
    for keys, invented in (("1w", "0 hits"), ("⎋1K", "0/40"), ("⎋1k", "has 0"), ("⎋1Y", "speed 6 ")):
        assert invented not in board.type(keys).screen(140, 45)


def test_the_referee_can_be_shown_a_secret_question_and_that_is_logged(new):
    rules = RULES.replace("pin = true", 'do = [{ hits = 1, on = "bystander" }]')
    board = Keyboard(start(new, rules=rules).game).type("1#hodd⏎")
    assert "1 secret question?" in board.screen()
    screen = board.type("Z").screen(140, 45)
    assert ("1 nearest other aircraft in range?" in screen, "and that was shown" in screen) == (True, True)


def test_dice_that_would_tell_the_boxes_are_kept_off_the_log(new):
    tables = [start(new, f"shoot 3 1 rear range 2 with {dice}") for dice in ("2 3 4", "6 1 1")]
    assert last_lines(tables[0], BLUE) == last_lines(tables[1], BLUE)
    assert last_lines(tables[0], BLUE)[1:] == ["3 rolls dice that are not shown", "1 is hit by 3"]
    assert last_lines(tables[0], RED)[-1] == "1 takes 3 hits from 3 → 3/90 boxes"


def test_a_roll_that_depends_on_a_secret_is_secret(new):
    more = (
        '[tables.open]\ndice = "d6"\nmodifiers.weak = { if = "wing-damaged" }\nrows.1-7.text = "Steady"\n'
        "[conditions.dizzy]\nsecret = true\nfiring = { plus = -2 }\n"
    )
    tables = [start(new, first, rules=RULES + more) for first in ("part 1 wing 1", "mark 1 dizzy")]
    for command in ("table open 1 with 3", "shoot 1 3 rear range 1 with 6 5 4"):
        assert tables[0].do(command) == tables[1].do(command)
        assert last_lines(tables[0], BLUE) == last_lines(tables[1], BLUE)


ONLY_A_DECK = """
[aircraft.crate]
label = "Crate"
boxes = 9
engines = 1
crew = ["pilot", "gunner"]
[tables.open]
dice = "d2"
rows.1-2 = { text = "Holed", do = [{ hits = 1 }] }
[decks.luck]
secret = true
cards.oil = { text = "Oil", do = [{ engine = "next" }] }
"""


def test_without_secret_damage_only_what_a_secret_deck_can_change_is_secret(new):
    table = start(new, rules=ONLY_A_DECK)
    assert table.do("crit 1 with 1") == "1 open d2 = 1: Holed → 1/9 boxes"
    assert table.do("draw luck 1 with oil") == "1 draws a card from luck → no engines, cannot climb"
    assert (table[1]["hits"], table[1]["engines_out"], table[1]["crew"][0]["state"]) == (1, None, "ok")
    assert secret_damage(table.game.rules.book)[0].endswith("its engines, speed and its results from “luck”.")


def test_the_referee_types_a_secret_card_unseen_and_can_show_the_secrets(new):
    board = Keyboard(start(new).game).type("1#hwing")
    assert "1's card from hurt? ••••" in board.screen()
    assert "1 secret roll, d3" in board.type("⏎").screen()
    hidden, whole = board.type("2⏎").screen(140, 45), board.type("Zy").screen(140, 45)
    assert ("?/90" in hidden, "1 face down" in hidden, "wing 2/40" in hidden) == (True, True, False)
    assert ("Cards: Ribs" in whole, "wing 2/40" in whole) == (True, True)


def test_the_next_mission_carries_the_true_damage_and_a_carry_keeps_it(new):
    first = start(new, "hits 1 60", "end", "debrief")
    second = new("club.toml", after=first.path)
    assert (second[1]["hits"], shown(second, 1, RED)["hits"]) == (None, 15)
    first.game.run("amend 7 hits 1 70")
    second.do("carry")
    assert shown(second.reopened(), 1, RED)["hits"] == 25


@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        (RULES + "[conditions.lost]\nsecret = true", "cannot hide that an aircraft has left"),
        ('extends = "waagh"\nsecret_damage = true', "needs a game with record sheets"),
    ],
)
def test_what_cannot_be_secret(rules, fault):
    Path("club.toml").write_text(rules)
    with pytest.raises(Refusal, match=fault):
        read_rules(Path("club.toml"))
