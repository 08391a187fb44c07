"""A campaign from the keys."""

from pathlib import Path

import pytest

from tests.engine.test_campaign import CREW, DUEL, OVER, RAID, airmen, seated
from tests.keyboard import Keyboard
from tracker.files import preferences
from tracker.reports import export
from tracker.reports.summary import state_json


def shown(board, *size):
    return " ".join(board.screen(*size).replace("│", " ").split())


def test_names_are_typed_down_the_seats_as_one_action_and_the_pane_has_them(new):
    board = Keyboard(new("ploesti-high").game).type("11&John Ames⏎⏎Cole⏎⏎⏎⏎⏎⏎⏎Red⏎⏎")
    assert board.commands == ["airman 11 pilot John Ames; 11 navigator Cole; 11 tail Red"]
    pane = board.screen().split("Engines")[0]
    assert ("1 Ames" in pane, "10 Red" in pane, "John Ames" in board.screen(140, 45).split("Engines")[0]) == (True,) * 3


@pytest.mark.parametrize(
    ("dice", "keys", "by_app"), [("table", "⏎2⏎", False), ("table", "a", True), ("app", "t2⏎", False)]
)
def test_the_end_offers_the_debrief_with_either_kind_of_dice(new, dice, keys, by_app):
    table = new("blue-sky", *DUEL, "hits 1 6", dice=dice)
    board = Keyboard(table.game).type("X⏎")
    assert "N is the debrief" in shown(board)
    assert "N shows the squadron" in shown(board.type("N" + keys))
    assert [each.by_app for each in table.game._ledger.history.actions[-1].answers] == [by_app]


def test_the_page_shows_who_is_fit_and_what_is_damaged_and_leads_to_the_next_mission(new):
    table = new("blue-sky", *DUEL, "airman 11 pilot Green", "hits 2 5", "crew 2 pilot hits 1", "hits 11 4 by 1", "end")
    board = Keyboard(table.game).type("N⏎2⏎N")
    for text in (
        "Resting: 1 > Blue",
        "Captured: 1 Green",
        "Still damaged 2 Spitfire 2 of 6 boxes",
        "Red 1 mission flown, 1 kill",
    ):
        assert text in shown(board)
    board.type("N⏎⏎")
    state = board.session.state
    assert ("mission 2" in shown(board, 140, 45), state.aircraft[2].hits, state.aircraft[1].crew[0].name) == (
        True,
        2,
        "Red",
    )
    board.session.close()


def test_overruling_from_the_page(new):
    table = new("blue-sky", *DUEL, "hits 2 5", "crew 2 pilot hits 1", *OVER)
    board = (
        Keyboard(table.game).type("U⏎f").type("⏎+a Zero⏎").type("⏎m11 pilot⏎").type("/2 spit⏎r1⏎").type("/12 zero⏎x")
    )
    assert board.commands[-5:] == [
        "fate Blue fit",
        "claim Blue a Zero",
        "post Blue to 11 pilot",
        "repair 2 1",
        "transfer 12 away",
    ]
    assert "The squadron after mission 1" in shown(board.type("u"))
    assert board.commands[-1] == "repair 2 1"


def test_a_man_with_no_name_is_overruled_too(new):
    table = new("ploesti-high", "hits 11 24", "end", "debrief with" + " 2" * 10)
    board = Keyboard(table.game).type("U")
    assert "Captured: 10 > 10 men with no name" in shown(board)
    assert board.type("⏎tail⏎f").commands[-1] == "fate 11 tail fit"


def test_one_key_shows_a_career_and_the_handout_has_it(new):
    first = new("blue-sky", *CREW, "player 1 Ann", "player 11-12 Bob", "hits 11 4 by 1", "end", "debrief with 6")
    table = new("blue-sky", after=first.path)
    career = "pilot of 1 B-25; fit; 1 mission flown, 1 kill"
    assert f"Ames {career} Mission 1: shot down 11 Zero, in turn 1" in shown(Keyboard(table.game).type("1I"))
    assert [career in export.sheets_page(table.game.view(), "", name) for name in ("Ann", "Bob")] == [True, False]


def test_names_from_a_spreadsheet_skip_those_that_the_squadron_has(new):
    Path("crews.csv").write_text("number,pilot\n1,Red\n11,Green\n")
    table = new("blue-sky", after=new("blue-sky", *DUEL, "crew 1 pilot dead", *OVER).path)
    assert "Named 1 man." in shown(Keyboard(table.game).type("U&crews.csv⏎"))
    assert (seated(table, 1), seated(table, 11)) == ({}, {"pilot": "Green"})


@pytest.fixture
def closed(new):
    """Three missions, of which the first has since given Blue a kill."""
    tables = [new("blue-sky", *DUEL, *OVER)]
    tables.append(new("blue-sky", *OVER, after=tables[-1].path, campaign="Malta"))
    tables.append(new("blue-sky", after=tables[-1].path))
    tables[0].do("claim Blue")
    for table in tables:
        table.game.close()
        preferences.note_opened(table.path)
    return tables


def test_the_first_screen_has_one_entry_and_the_correction_is_offered_and_carried_through(closed):
    board = Keyboard(None)
    assert ("1 Malta, mission 3" in shown(board), "game-" in shown(board)) == (True, False)
    assert "Mission 1 has changed since mission 2 began. Blue: now 1 kill (was 0 kills)." in shown(board.type("1"))
    assert "will change in mission 2" in shown(board.type("Uc⏎c"))
    assert "will change in mission 3" in shown(board.type("⏎"))
    assert "The correction is carried on" in shown(board.type("⏎"))
    assert {each["name"]: each["kills"] for each in state_json(board.session.view)["airmen"]} == {"Red": 0, "Blue": 1}
    board.session.close()


def test_a_correction_can_be_left_from_the_earlier_mission(closed):
    board = Keyboard(closed[0].reopened().game).type("Uc⏎l⏎")
    assert ("left where it was" in shown(board), board.session.state.campaign.mission) == (True, 3)
    board.session.close()
    assert airmen(closed[2].reopened(), "kills")["Blue"] == 0


def test_an_earlier_mission_is_opened_from_the_page_and_starts_no_second_chain_unasked(closed):
    board = Keyboard(None).type("1Ummission 2⏎")
    assert board.session.state.campaign.mission == 2
    assert "has gone on from this mission already" in shown(board.type("NN"))
    assert board.type("o").session.state.campaign.mission == 3
    board.session.close()


def test_the_write_up_key_offers_the_whole_campaign(closed):
    Keyboard(closed[2].reopened().game).type("O⏎↑m⏎⏎")
    assert "# Malta: three missions" in Path("game-2-write-up.md").read_text("utf-8")


def test_an_ended_raid_offers_both_ways_on(new):
    table = new("ploesti-raid", *RAID, "exit 11 M5", "end")
    board = Keyboard(table.game).type("N")
    assert "Over the refineries" in shown(board)
    assert board.type("n").commands[-1] == "debrief"
    assert "The squadron after mission 1" in shown(board.type("N"))


def test_a_carry_that_is_cancelled_goes_back_to_the_latest_mission(closed):
    board = Keyboard(None).type("1Uc⏎c⌫")
    assert ("Mission 2 was left as it is" in shown(board), board.session.state.campaign.mission) == (True, 3)
    board.session.close()


def test_a_stand_in_is_shown_to_have_given_his_seat_back(new):
    first = new("blue-sky", *DUEL, "crew 1 pilot hits 1", "crew 2 pilot hits 1", *OVER)
    page = shown(Keyboard(new("blue-sky", "airman 1 pilot Pink", *OVER, after=first.path).game).type("U"), 140, 45)
    assert ("Pink fit, with no seat; 1 mission flown; former pilot of 1" in page, "Fit: 5" in page) == (True, True)


def test_a_parked_carry_is_taken_up_with_its_dice(new):
    first = new("blue-sky", *CREW, *OVER, dice="table")
    second = new("blue-sky", "hits 1 15", *OVER, after=first.path, dice="table")
    first.do("repair 1 1")
    first.game.close()
    board = Keyboard(second.game).type("Uc⏎c1⏎.")
    board.type("Uc⏎c" + "6⏎" * 5 + "⏎")
    assert airmen(second.reopened(), "state") == {"Ames": "killed", "Cole": "resting", "Red": "resting"}
    assert not board.session.game.waiting()


def test_a_raid_that_has_flown_on_leads_there_and_not_to_a_second_debrief(new):
    raid = new("ploesti-raid", *RAID, "exit 11 M5", "end")
    new("ploesti-low", from_raid=raid.path).game.close()
    board = Keyboard(raid.game).type("Nn")
    assert "flown on from this game" in shown(board)
    assert board.type("o").session.state.campaign.is_flying_on
    board.session.close()
