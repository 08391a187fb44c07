from pathlib import Path

import pytest

from tests.keyboard import Keyboard
from tests.table import AXIS_PLAN, US_PLAN, harm
from tracker.journal.game import Game


@pytest.mark.parametrize(
    ("keys", "commands"),
    [
        ("25h2⏎31c14⏎17⏎", ["hits 25 2", "crit 31 14 17"]),
        ("25h2⏎h-1⏎", ["hits 25 2", "hits 25 -1"]),
        ("25a67⏎h2⏎c2⏎26h1⏎25h1⏎", ["hits 25 2 by 67", "crit 25 by 67 2", "hits 26 1", "hits 25 1"]),
        ("25ao⏎c1⏎nh1⏎", ["crit 25 by other 1", "next", "hits 25 1"]),
        ("25h1⏎19h12⏎h1⏎19c14⏎c1⏎251h1⏎26h1⏎", ["hits 25 1", "hits 26 1"]),
        ("2531h1⏎", ["hits 31 1"]),
        ("→↓h1⏎", ["hits 22 1"]),
        ("25c21⏎19⏎⌫19 2⏎", ["crit 25 19 2"]),
        ("25c19⏎⌫⌫26c19⏎⎋", []),
        ("25c18⏎n⏎", ["crit 25 18 none"]),
        ("25c14⏎31h2⏎…3⏎", ["crit 25 14 3"]),
        ("25h1⏎h2⏎uuy", ["hits 25 1"]),
        (
            "25w0dw0ow1pw3h2⏎w1s5",
            [f"crew 25 {each}" for each in ("tail dead", "tail ok", "pilot panicked", "navigator hits 2")]
            + ["swap 25 pilot top-turret"],
        ),
        ("25e3e3f…f", ["engine 25 3 out", "engine 25 3 running", "mark 25 burning", "clear 25 burning"]),
        ("25krud⏎kclear⏎", ["mark 25 rudder", "clear 25 rudder"]),
        ("25+m5⏎+-Vh1⏎<", ["alt 25 m5", "alt 25 up", "alt 25 down", "alt 25 h1 group", "alt 25 down group"]),
        ("25xrxrThe [/b] 2nd⏎oa note⏎", ["remove 25", "clear 25 removed", "name 25 The [/b] 2nd", "note a note"]),
        ("Aspit⏎81-84⏎Azero⏎Kate⏎", ["add 81-84 spitfire", "add 85 zero Kate"]),
        ("d2d6⏎34⏎:hits 11 1⏎⌘next turn⏎", ["roll 2d6 3 4", "hits 11 1", "next"]),
        ("25S→⏎30⏎↑↑↑↑⏎", ["sheet 25 boxes 30"]),
        ("25fn5⏎12⏎h1⏎", ["mark 25 burning", "next 5"]),
        ("b25h1⏎", ["hits 25 1"]),
    ],
)
def test_keys_are_commands(new, keys, commands):
    assert Keyboard(new("ploesti-high").game).type(keys).commands == commands


def test_app_dice_need_no_typing_and_still_take_a_players_die(new):
    board = Keyboard(new("ploesti-high", dice="app", seed=1).game).type("25C8⏎ d20⏎")
    assert [[answer.by_app for answer in each.answers] for each in board.session.game._ledger.history.actions] == [
        [False, True],
        [True],
    ]


def test_a_refusal_outlasts_the_keys_typed_after_it(new):
    assert "no aircraft 19" in Keyboard(new("ploesti-high").game).type("19h2⏎25h1⏎").screen()


def test_a_turn_interrupted_among_its_rolls_keeps_them(new):
    table = new("ploesti-high", "mark 21 burning", "mark 22 burning", "mark 23 burning")
    board = Keyboard(table.game).type("n1⏎5⏎⎋11c11⏎")
    assert "11 fire" in board.type("n").screen().splitlines()[-2]
    assert board.type("2⏎9⏎").commands[-1] == "next 2 1 5 9"


def test_an_unfinished_chain_is_offered_again_on_reopening(new):
    table = new("ploesti-high")
    Keyboard(table.game).type("25c19⏎14⏎")
    board = Keyboard(table.reopened().game)
    assert "25 engine, d20" in board.screen()
    assert board.type("17⏎").commands == ["crit 25 19 14 17"]
    assert not Keyboard(table.reopened().game).session.modes


def test_a_paste_is_never_taken_for_keys(new):
    board = Keyboard(new("ploesti-high").game)
    board.session.paste("25h2\r\nq")
    assert (board.commands, board.session.has_quit, "25h2 q" in board.screen()) == ([], False, True)


@pytest.mark.parametrize("refused", ["27rSunny⏎", "27vm5⏎", "27w4d⏎", "27klost⏎", "27e3⏎", "27a67⏎", "27c14⏎"])
def test_what_was_typed_for_a_refused_key_is_not_taken_for_keys(new, refused):
    board = Keyboard(new("ploesti-high").game).type(f"11h1⏎{refused}25h1⏎")
    assert board.commands == ["hits 11 1", "hits 25 1"]
    assert "An earlier entry was refused. There is no aircraft 27." in board.screen()


def test_word_of_an_earlier_refusal_ends_with_its_turn(new):
    board = Keyboard(new("ploesti-high").game).type("27c14⏎25h1⏎")
    assert "An earlier entry was refused" in board.screen()
    assert "refused" not in board.type("n", pauses=False).screen()
    assert board.commands[-1] == "next"


def test_ignoring_ends_with_a_pause(new):
    board = Keyboard(new("ploesti-high").game).type("27h")
    assert board.type("25h1⏎").commands == ["hits 25 1"]


def test_a_die_typed_when_the_app_has_rolled_selects_no_aircraft(new):
    board = Keyboard(new("ploesti-low", dice="app", seed=1).game).type("21c14⏎")
    assert "C or t asks for a player's dice" in " ".join(board.screen().split())
    assert [each.split()[:2] for each in board.type("h1⏎").commands] == [["crit", "21"]]


def test_the_readmes_first_turn():
    board = Keyboard(None).type("h⏎25h2⏎31c")
    board.type("⎋" if board.session.modes else "u").type("t25c11⏎n2⏎q")
    board.session.close()
    assert board.session.has_quit
    again = Keyboard(None).type("⏎")
    assert again.commands == ["hits 25 2", "crit 25 11", "next 2"]
    again.session.close()


def test_club_rules_and_a_roster_from_the_first_screen(home):
    home.mkdir()
    (home / "ours.toml").write_text('extends = "blue-sky"')
    Path("sheet.csv").write_text("number,type\n7,Zero\n")
    board = Keyboard(None)
    assert "ours" in board.screen()
    assert "7 Zero" in board.type("a↑↑↑sheet.csv⏎⏎⏎⏎").screen()
    board.session.close()


def test_the_first_screen_offers_the_good_part_of_a_damaged_game(new):
    table = new("ploesti-high", "hits 11 1", "hits 12 1", "hits 13 1")
    table.game.close()
    table.path.write_bytes(table.path.read_bytes().replace(b"hits 12", b"hits 21"))
    board = Keyboard(None).type(f"o{table.path}⏎")
    assert "damaged at line 3" in board.screen()
    assert board.type("y").commands == ["hits 11 1"]
    board.session.close()


def test_a_raid_from_the_first_form_to_the_low_level_game(new):
    table = new("ploesti-raid", rulings={"bombers-to-win": "1"})
    board = Keyboard(table.game).type("pu⏎1m3⏎")
    assert "must enter from M4 to H2" in board.screen()
    handing_over = board.type("1m5⏎2 h1⏎3m4⏎3m4⏎3m6⏎2⏎⏎").screen()
    assert ("Axis player" in handing_over, "M5" in handing_over) == (True, False)
    assert "at least one flight" in board.type("⏎" + "1m1⏎" * 8 + "⏎").screen()
    assert "place 11-16 at M5, 4 hexes left of centre" in board.type("*⏎n14⏎1⏎").screen()
    assert "The US wins" in board.type("11h3⏎xg⏎").screen()
    low = board.type("Nl↑↑t⏎⏎⏎").session.game
    assert (low.name, list(low._ledger.state.aircraft), low._ledger.state.aircraft[11].hits) == (
        "ploesti-low",
        [11, *range(61, 81)],
        3,
    )
    board.session.close()


def test_secrets_need_a_deliberate_key(new):
    board = Keyboard(new("ploesti-raid", US_PLAN, AXIS_PLAN).game)
    assert "M5" not in board.type("Z⏎").screen()
    assert "turn 1 at M5" in board.type("Zy").screen()


def test_a_turn_of_waagh(new):
    board = Keyboard(new("waagh").game).type("Agoff⏎Gorbad⏎Asnake⏎⏎n6611⏎mm1p3s⏎n")
    assert "turn 2 · events" in board.screen()
    board.type("11⏎mbums1l113⏎f2⏎555⏎411⏎1⏎2⏎s1 4⏎")
    assert board.commands[-3:] == ["move 1 basic card 3 up 1", "move 2 slow card 1 1 1 3", "shoot 1 2 5 5 5 4 1 1 1 2"]
    assert "his level or one below" in board.screen()
    assert "share the win" in board.type("zX⏎").screen()


def test_only_a_covered_action_is_refused_correction_as_a_secret(new):
    assert "should have been" in Keyboard(new("ploesti-high", "note a plan (secret)").game).type("lc").screen()
    covered = new("ploesti-raid", US_PLAN)
    assert "That action holds a secret" in Keyboard(covered.game).type("lc").screen()


def test_the_log_is_searched_filtered_and_corrected(new):
    table = new("ploesti-high", "hits 25 3", "crit 31 with 2", "next", "hits 25 1", "note tea break")
    board = Keyboard(table.game)
    assert "tea break" in board.type("l/TEA⏎").screen()
    assert "takes" not in board.screen()
    assert "critical" not in board.type("/⏎a25⏎").screen()
    assert "1 hit →" not in board.type("t1⏎").screen()
    assert "35 now 3/24 hits" in board.type("c⌫⌫⌫⌫35 3⏎").screen()
    assert table[35]["hits"] == 0
    board.type("⏎la31⏎t1⏎d⌫4⏎⏎la25⏎↑x⌫")
    assert [harm(table[number]) for number in (25, 31, 35)] == [{"hits": 1}, {"hits": 4}, {"hits": 3}]


def test_exports_from_the_screen(new):
    board = Keyboard(new("ploesti-high", "hits 25 3").game).type("E↑m⏎⏎P⏎")
    assert "25 takes 3 hits" in Path("game-0-turn-1.md").read_text("utf-8")
    assert Path("game-0-sheets-1.html").exists()
    assert "exists already" in board.type("P⏎").screen()


def test_an_unsaved_action_is_announced_and_can_be_saved_elsewhere(new, tmp_path):
    table = new("ploesti-high")
    board = Keyboard(table.game)
    table.path.unlink()
    assert board.type("25h2⏎").screen().count("NOT SAVED") == 2
    assert not board.type("q⏎").session.has_quit
    assert "NOT SAVED" not in board.type(f"W{tmp_path / 'safe.jsonl'}⏎").screen()
    assert Game(tmp_path / "safe.jsonl")._ledger.state.aircraft[25].hits == 2
