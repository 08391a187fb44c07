"""A campaign's chain of games: carrying a correction on, files that are gone, and games on the side."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.engine.test_campaign import DUEL, OVER, RAID, airmen, seated
from tests.journal.test_formats import FIXTURES, without_additions
from tracker.cli import hitbox
from tracker.files import preferences
from tracker.journal.chain import Chain, earlier_game
from tracker.journal.game import Game
from tracker.journal.records import seal
from tracker.journal.sequels import Shelf
from tracker.reports.summary import state_json


@pytest.fixture
def missions(new):
    """Red has a kill in each. Blue is wounded in the first, and his Spitfire starts the second with two hits."""
    first = new("blue-sky", *DUEL, "player 1-2 Ann", "hits 11 4 by 1", "hits 2 5", "crew 2 pilot hits 1")
    first.do("end", "debrief with 6")
    second = new("blue-sky", "hits 12 4 by 1", "hits 2 3", "end", "debrief with 6", after=first.path)
    return first, second, new("blue-sky", "hits 11 4 by 1", after=second.path)


def drifts(table):
    return [(each.mission, each.is_declined) for each in Chain(table.game).drifts()]


def run(*words):
    return CliRunner().invoke(hitbox, list(map(str, words)))


def report(*words):
    told = run("report", *words, "out.json", "--force")
    return json.loads(Path("out.json").read_text("utf-8")), told.stderr


def test_a_correction_is_told_and_then_carried_on_mission_by_mission(missions):
    first, second, third = missions
    assert drifts(third) == []
    first.do("amend 7 hits 11 4 by 2", "amend 8 hits 2 1")
    said = run("show", third.path).stderr
    assert all(
        text in said for text in ("Mission 1 has changed since mission 2 began", "Red: now 0 kills (was 1 kill)")
    )
    assert (drifts(third), second[2]["hits"], third[2]["hits"]) == ([(2, False)], 5, 2)
    assert "2 now 3/6 hits (was 5/6 hits)" in second.do("carry")
    assert drifts(third) == [(3, False)]
    third.do("carry")
    assert (drifts(third), airmen(third, "kills"), third[2]["hits"]) == ([], {"Red": 2, "Blue": 1}, 0)
    assert third.json() == third.reopened().json()
    third.refuses("carry", "nothing new to carry on")


def test_a_carry_is_undone_and_redone_like_any_correction(missions):
    first, second, _ = missions
    first.do("amend 8 hits 2 1")
    before = second.json()
    second.do("carry")
    after = second.json()
    second.do("undo")
    assert (second.json(), second.reopened().json(), drifts(second)) == (before, before, [(2, False)])
    second.do("redo")
    assert second.reopened().json() == after != before


def test_a_carry_asks_for_the_dice_that_are_now_needed_and_can_be_parked(missions):
    first, second, _ = missions
    first.do("repair 2 3")
    second.refuses("carry", "2 fate of pilot")
    action = second.game.begin(second.game.read("carry")[0])
    action.advance()
    action.park()
    second.reopened()
    action = second.game.resume(second.game.waiting()[0])
    action.advance(["1"])
    action.finish()
    assert "lost" in second.flags(2)


def test_a_correction_can_be_left_and_is_offered_again_after_another(missions):
    first, second, third = missions
    first.do("amend 8 hits 2 1")
    second.do("carry none")
    assert (second[2]["hits"], drifts(third), run("show", third.path).stderr) == (5, [(2, True)], "")
    assert "was left as it was" in report(third.path)[0]["campaign"]["caveats"][0]
    first.do("claim Blue")
    assert drifts(third) == [(2, False)]


def test_a_note_in_an_earlier_mission_changes_nothing(missions):
    missions[0].do("note A good evening")
    assert drifts(missions[2]) == []


@pytest.mark.parametrize(("named", "flies"), [((), "Blue"), (("airman 2 pilot Pink",), "Pink")])
def test_a_stand_in_who_has_been_named_keeps_his_seat(missions, named, flies):
    first, second, _ = missions
    second.do(*named)
    first.do("strike 9")
    second.do("carry")
    assert (seated(second, 2), airmen(second, "state")["Blue"]) == ({"pilot": flies}, "fit")
    assert drifts(second) == []


def test_a_carry_leaves_tonights_players_and_the_scenarios_names(new):
    Path("club.toml").write_text(
        'extends = "blue-sky"\nroster.red = { type = "zero", numbers = "1-2", player = "Red", names = ["Anton"] }\n'
        'roster.blue = { type = "zero", numbers = "3", player = "Blue" }'
    )
    first = new("club.toml", "name 1 Lucky", "name 2 Lady", *OVER)
    second = new("club.toml", after=first.path, players={"Blue": "Bob"})
    first.do("mark 1 lost", "mark 2 lost", "debrief with 6 6", "player 1-3 Cy")
    second.do("carry")
    assert [(each["name"], each["player"]) for each in second.json()["aircraft"]] == [
        ("Anton", "Cy"),
        ("", "Cy"),
        ("", "Bob"),
    ]


def test_a_raid_that_is_corrected_is_carried_into_its_low_level_game(new):
    raid = new("ploesti-raid", *RAID, "hits 11 5", "exit 11-12 M5")
    low = new("ploesti-low", "hits 11 1", "hits 12 1", from_raid=raid.path)
    raid.do("amend 5 hits 11 2", "amend 6 exit 11,13 M5")
    assert "no longer applies" in low.do("carry")
    assert {each["number"]: each["hits"] for each in low.reopened().json()["aircraft"]} == {11: 3, 13: 0}


def test_with_an_earlier_file_gone_the_squadron_and_the_standings_are_whole(missions):
    _, second, third = missions
    second.game.close()
    second.path.unlink()
    assert airmen(third.reopened(), "kills", "missions") == {"Red": (3, 2), "Blue": (0, 1)}
    told, warnings = report(third.path)
    assert [each["mission"] for each in told["games"]] == [1, 3]
    assert [(each["games"], each["kills"]) for each in told["players"]] == [(3, 3)]
    assert "mission 2 (game-1) was not found" in warnings
    third.refuses("carry", "game-1, is not in its folder")


def test_a_game_on_the_side_never_counts(missions, new):
    first, second, third = missions
    new("blue-sky", *DUEL, "hits 11 4 by 1")
    side = new("blue-sky", "hits 11 4 by 1", "hits 12 4 by 1", after=first.path)
    shutil.copy(second.path, "what-if.jsonl")
    with Game(Path("what-if.jsonl"), write=True) as copy:
        copy.run("claim Red")
    told, warnings = report(third.path)
    assert ([each["kills"] for each in told["players"]], len(told["games"]), warnings) == ([3], 3, "")
    assert [each.path.name for each in Shelf(Path().glob("game-*.jsonl")).latest_games()] == [
        third.path.name,
        side.path.name,
    ]
    assert "not all of one campaign" in report(side.path, third.path)[1]


def test_the_report_has_the_aces_the_roll_of_honour_and_todays_names(missions):
    first, _, third = missions
    third.do("claim Red", "claim Red", "airman 1 pilot Scarlet", "hits 2 4", "end", "debrief with 2 6")
    run("report", third.path, "out.md")
    text = Path("out.md").read_text("utf-8")
    assert "- Scarlet (pilot of 1 Spitfire, Ann's): 5 kills in 3 missions." in text
    assert "- Blue (pilot of 2 Spitfire, Ann's): captured in mission 3, after 2 missions." in text
    assert (text.count("a kill for Scarlet"), "Red" in text, "A new ace: Scarlet." in text) == (3, False, True)
    assert report(third.path, first.path)[0]["campaign"]["missions"] == 3
    alone = report(third.path, "--alone")[0]
    assert (alone["campaign"], len(alone["games"])) == (None, 1)


def test_copies_of_a_raid_that_an_earlier_release_linked_are_told_apart_by_their_bombers(new):
    raid = new("ploesti-raid", *RAID)
    shutil.copy(raid.path, longer := Path("longer.jsonl"))
    with Game(longer, write=True) as copy:
        copy.run("exit 12-14 M5")
    raid.do("exit 11 M5")
    header = json.loads(new("ploesti-low", from_raid=raid.path).path.read_bytes())
    del header["left_at"], header["crc"], header["state"]["campaign"]
    Path("low.jsonl").write_bytes(seal(header, 0)[0])
    assert earlier_game(Path("low.jsonl"), Shelf([longer, raid.path])) == raid.path


def test_a_saved_campaign_opens_whole_and_goes_on(new, tmp_path):
    shutil.copytree(FIXTURES / "campaign", tmp_path / "saved")
    for path in sorted((tmp_path / "saved").glob("*.jsonl")):
        then = json.loads(path.with_suffix(".json").read_text("utf-8"))
        assert without_additions(state_json(Game(path).view()), then) == then
    chain = Chain(Game(path))
    assert (len(chain.earlier), chain.missing, chain.drifts()) == (2, [], [])
    assert airmen(new("blue-sky", after=path), "state", "kills") == {
        each["name"]: (each["state"], each["kills"]) for each in then["airmen"]
    }


@pytest.mark.parametrize("name", ["format-1/ploesti-high", "format-2/blue-sky", "format-3/ploesti-raid"])
def test_a_game_of_an_earlier_release_can_be_a_first_mission(new, name):
    shutil.copy(FIXTURES / f"{name}.jsonl", "old.jsonl")
    with Game(Path("old.jsonl"), write=True) as game:
        for command in ("dice app", "end", "debrief"):
            game.run(command)
        kills = sum(bool(each.scorer) for each in game.view().timeline.losses)
    later = new("blue-sky", after=Path("old.jsonl"))
    assert sum(each.man.kills for each in later.game.view().careers) == kills


def test_a_stand_in_who_is_named_in_a_later_mission_never_gives_his_name_to_the_owner(new):
    first = new("blue-sky", "add 1 spitfire", "airman 1 pilot Ames", "hits 1 6", "end", "debrief with 1")
    second = new("blue-sky", *OVER, after=first.path)
    third = new("blue-sky", "airman 1 pilot Bell", after=second.path)
    first.do("strike 3")
    second.do("carry")
    third.do("carry")
    assert (airmen(third, "missions"), seated(third, 1), drifts(third)) == (
        {"Ames": 2, "Bell": 0},
        {"pilot": "Bell"},
        [],
    )


def test_a_mission_that_is_moved_stays_in_its_campaign(missions):
    _, second, third = missions
    second.game.store.move_to(moved := second.path.with_stem("elsewhere"))
    preferences.note_moved(moved)
    second.do("fate Red killed")
    assert (Chain(third.game).earlier[1][1], drifts(third)) == (moved, [(3, False)])


def test_the_report_says_that_a_correction_cannot_pass_a_missing_file(missions):
    first, second, third = missions
    second.game.close()
    second.path.unlink()
    assert len(report(third.path)[0]["campaign"]["caveats"]) == 1
    first.do("amend 8 hits 2 1")
    assert "Mission 1 has had later entries" in report(third.path)[0]["campaign"]["caveats"][1]


def test_a_mission_counts_in_the_standings_once_it_has_begun(new):
    later = new("blue-sky", after=new("blue-sky", *DUEL, "player 1 Ann", *OVER).path)
    assert [each["games"] for each in report(later.path)[0]["players"]] == [1]
    later.do("hits 11 1 by 1")
    assert [each["games"] for each in report(later.path)[0]["players"]] == [2]


def test_a_raids_fates_are_told_once_though_both_its_games_were_debriefed(new):
    raid = new("ploesti-raid", *RAID, "airman 61 pilot Uwe", "mark 61 lost", "exit 11 M5", "end", "debrief with 1")
    low = new("ploesti-low", *OVER, from_raid=raid.path)
    assert [game["crews"] for game in report(raid.path, low.path)[0]["games"]] == [[], ["Killed: Uwe."]]
