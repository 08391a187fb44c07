"""What a correction, a chore and a damaged file tell the referee."""

from pathlib import Path

import pytest

from tests.table import US_PLAN, harm
from tracker.journal.creation import recover
from tracker.journal.game import Game
from tracker.journal.view import viewer_for
from tracker.model.errors import Refusal
from tracker.reports.export import ENDINGS
from tracker.reports.log import Selection


def log(table, *, secrets=False, undone=False):
    return ENDINGS[".txt"](table.game.view(viewer_for(secrets)), Selection(undone=undone))


def test_a_correction_that_is_refused_does_not_strike_the_action_out(new):
    table = new("ploesti-high", "hits 11 1")
    table.refuses("amend 1 hits 99 1", "99")
    table.refuses("amend 1", "should have been entered")


def test_a_note_is_corrected_word_for_word(new):
    table = new("ploesti-high", "note lunch", "amend 1 note tea then cake with jam")
    assert table.game.view().log()[0].command == "note tea then cake with jam"
    table.refuses("amend 1 with 3", "rolled no dice")


def test_a_correction_says_what_was_entered_and_what_stands(new):
    table = new("ploesti-high", "crit 11 with 19 3", "hits 12 4")
    told = table.do("amend #1 crit 11 with 19 4")
    assert told.index("crit 11 with 19 3") < told.index("crit 11 with 19 4")
    assert "6/24 hits (was 5/24 hits)" in told
    told = table.do("strike 2")
    assert ("struck out" in told, "12 now undamaged (was 4/24 hits)" in told) == (True, True)
    assert "Nothing on the table differs" in table.do("amend 1 with 19 4")


def test_a_correction_names_an_aircraft_that_comes_or_goes_and_a_turn_that_goes(new):
    table = new("blue-sky", "add 1 b-24", "next")
    told = table.do("amend 1 add 2 b-24")
    assert ("1 now not in the game" in told, "2 now a B-24" in told) == (True, True)
    assert "now turn 1" in table.do("strike 2")


def test_a_correction_moves_a_kill_and_says_so(new):
    table = new("ploesti-high", "hits 67 6 by 11")
    assert "downed by 12 (was downed by 11)" in table.do("amend 1 hits 67 6 by 12")


@pytest.mark.parametrize(
    ("entered", "corrected", "told"),
    [
        ("player 68 Red", "player 68 Pink", "68 now flown by Pink (was Red)"),
        ("group 68 Wolves", "group 68 Foxes", "68 now in Foxes (was in Wolves)"),
        ("side 68 Red", "side 68 Blue", "68 now on side Blue (was on side Red)"),
        ("hits 14 1", "hits 15 1", "14 now undamaged (was 1/24 hits)"),
    ],
)
def test_a_correction_tells_whatever_it_changes_of_an_aircraft(new, entered, corrected, told):
    assert told in new("ploesti-low", entered).do(f"amend 1 {corrected}")


def test_a_correction_tells_of_a_handover_that_a_later_one_hides(new):
    table = new("ploesti-high", "player 67,68 Red", "player 67 Green", "hits 11 24 by 67", "player 67 Blue")
    assert "67 after #2, flown by Red (was Green)" in table.do("strike 2")


def test_a_correction_tells_of_a_rename_that_it_takes_back_and_of_two_players_that_it_makes_one(new):
    told = new("ploesti-high", "player 11 Red", "rename Red to Scarlet", "player 62 Red").do("strike 2")
    assert "Scarlet is now called Red" in told
    assert "62 now flown by Red (was another player of that name)" in told


def test_dice_of_a_third_aircraft_stay_with_it(new):
    """Row 18 passes the hit to a neighbour, and row 11 is a fire."""
    table = new("ploesti-high", "crit 25 with 18 31 11", "amend 1 crit 26")
    assert (harm(table[25]), harm(table[26]), table.flags(31)) == ({}, {}, {"burning"})


@pytest.mark.parametrize("keyword", ["then", "with"])
def test_a_strike_takes_the_die_that_is_now_needed_and_says_so(new, keyword):
    table = new("ploesti-high", "mark 25 burning", "clear 25 burning", "next")
    assert "25 fire d10 = 5 is new" in table.do(f"strike 2 {keyword} 5")
    assert table.flags(25) == {"burning"}


def test_a_corrected_action_keeps_its_time(new, monkeypatch):
    monkeypatch.setattr("tracker.journal.ledger.now", lambda: "2026-03-14T19:30:00+00:00")
    table = new("ploesti-high", "hits 11 1")
    monkeypatch.setattr("tracker.journal.ledger.now", lambda: "2026-03-14T22:00:00+00:00")
    table.do("amend 1 hits 11 2")
    assert [each.at[11:16] for each in table.reopened().game.view().log()] == ["19:30", "22:00"]


def test_the_correction_of_a_plan_is_told_only_with_the_secrets(new):
    table = new("ploesti-raid", US_PLAN)
    assert "H1" not in table.do("amend 1 plan 44th turn 1 H1")
    hidden, shown = (log(table, secrets=each).split("Correction")[1].split("\n")[0] for each in (False, True))
    assert ("secret" in hidden, "turn 1 H1" in hidden, "turn 1 H1" in shown) == (True, False, True)


def test_only_what_a_correction_changed_is_listed_as_undone(new):
    table = new("ploesti-high", "hits 11 1", "hits 12 1", "amend 1 hits 11 2")
    assert [each.command for each in table.game.view().log(undone=True) if each.undone] == ["hits 11 1"]


def test_undo_and_redo_name_the_action_and_take_no_words(new):
    table = new("ploesti-high", "hits 11 1", "hits 12 2")
    table.refuses("undo 2", "2")
    assert (table.do("UNDO"), table.do("redo")) == ("Undone: hits 12 2", "Redone: hits 12 2")


def test_taking_a_plan_back_does_not_tell_it(new):
    assert "H1" not in new("ploesti-raid", "plan 44th turn 1 H1").do("undo")


def test_undone_actions_keep_their_place_in_the_log(new):
    table = new("ploesti-high", "hits 11 1", "hits 12 1", "undo", "hits 13 1")
    assert [(each.id, each.undone) for each in table.game.view().log(undone=True)] == [
        (1, False),
        (2, True),
        (3, False),
    ]


def test_a_missing_die_is_asked_for_after_those_already_given(new):
    new("ploesti-high").refuses("crit 11 with 19", "'with 19 …'.*'roll'")


def test_who_rolls_is_saved(new):
    table = new("ploesti-high", "dice app").reopened()
    table.do("roll 2d6", "dice table")
    table.reopened().refuses("roll 2d6", "This needs")
    table.refuses("dice both", "app or table")


def test_a_seed_repeats_a_game_but_not_a_roll(new):
    def rolls(seed):
        table = new("ploesti-high", dice="app", seed=seed)
        return [table.do("roll 5d100") for _ in range(3)]

    assert rolls(1) == rolls(1) != rolls(2)
    assert len(set(rolls(1))) == 3


def test_a_rosters_own_figures_are_used(new):
    Path("roster.csv").write_text("number,type,name,player,boxes,speed\n1,b-24,Zoë,Red,30,\n2,b-24,,,,3\n3,b-24\n")
    table = new("ploesti-high", roster=Path("roster.csv"))
    found = [tuple(each[key] for key in ("name", "player", "boxes", "speed")) for each in table.json()["aircraft"]]
    assert found == [("Zoë", "Red", 30, 5), ("", "", 24, 3), ("", "", 24, 5)]
    Path("roster.csv").write_text("number,type,speed\n1,goffs,3\n")
    with pytest.raises(Refusal, match=r"row 2: .*no boxes or speed"):
        new("waagh", roster=Path("roster.csv"))


@pytest.fixture
def saved(new):
    table = new("ploesti-high", "hits 11 1")
    table.game.close()
    return table.path


@pytest.mark.parametrize("line", [b'{"is":"undo"}\n', b'{"is":"undo","crc":"00000000"} and more'])
def test_a_last_line_that_was_edited_is_damage_and_not_a_fragment(saved, line):
    saved.write_bytes(saved.read_bytes() + line)
    with pytest.raises(Refusal, match=r"game-0\.jsonl is damaged at line 3.*hitbox recover .*game-0\.jsonl"):
        Game(saved)


def test_the_zeros_that_a_power_cut_leaves_are_a_fragment(saved):
    saved.write_bytes(saved.read_bytes() + b'{"is":"act\n' + b"\0" * 50)
    assert "line 3 was dropped" in Game(saved).store.warning


def test_recover_refuses_a_whole_game_and_one_with_no_good_part(saved):
    with pytest.raises(Refusal, match="is not damaged"):
        recover(saved, Path("copy.jsonl"))
    saved.write_bytes(b"\n" + saved.read_bytes().replace(b"ploesti", b"Ploesti", 1))
    with pytest.raises(Refusal, match="cannot be read"):
        recover(saved, Path("copy.jsonl"))
    assert not Path("copy.jsonl").exists()


def test_a_game_may_be_larger_than_the_files_that_people_bring(saved):
    saved.write_bytes(saved.read_bytes() + b" " * 2_000_000 + b"\n")
    assert [each.command for each in Game(saved).view().log()] == ["hits 11 1"]


def test_a_guess_at_a_secret_is_not_confirmed_by_the_undone_actions(new):
    def told(guess):
        table = new("waagh", "add 1 goffs", "add 2 goffs", "start with 6 6 1 1", "card 1 4 end", "card 2 3 end")
        table.do(f"amend 4 card 1 {guess}", "undo")
        return [(each.id, each.command, each.entries) for each in table.game.view().log(undone=True)]

    assert told("4 end") == told("1 start")
