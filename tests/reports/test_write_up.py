"""The write-up says what happened, and nothing else."""

import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from markdown_it import MarkdownIt

from tests.journal.test_formats import without_additions
from tests.reports.test_exports import AWKWARD, Page
from tests.table import AXIS_PLAN, GAMES, US_PLAN, play_at_random
from tracker.cli import hitbox
from tracker.journal.game import Game
from tracker.model.errors import Refusal
from tracker.reports.charts import Charts
from tracker.reports.export import ENDINGS, WRITE_UP_ENDINGS
from tracker.reports.log import EVERYTHING
from tracker.reports.narrative import loss_list
from tracker.reports.write_up import WriteUp
from tracker.views.timeline import Casualty

RAID = (US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 6 1 1 1")
ORKS = ("add 1 blood-axes Grog", "add 2 evil-sunz", "player 1 Red", "player 2 Blue", "start with 6 6 1 1")
FIXTURES = sorted((Path(__file__).parent.parent / "fixtures").glob("format-[12]/*.jsonl"))


def source(ending, *tables):
    return WRITE_UP_ENDINGS[ending](WriteUp([(each.path, each.game.view()) for each in tables]))


def prose(*tables):
    return " ".join(Page(MarkdownIt().render(source(".md", *tables))).text.split())


def data(*tables):
    return json.loads(source(".json", *tables))


def scores(*tables):
    return {each["name"]: (each["kills"], each["losses"]) for each in data(*tables)["players"]}


def test_each_loss_has_its_turn_its_cause_and_its_credit(new):
    table = new("ploesti-high", "player 67 Red", "player 11-16 Blue", "name 12 Lucky", "crit 12 by 67 with 11")
    table.do("hits 68 6 by 11", "next with 5", "crit 13 by 67 with 13", "hits 14 24", "mark 15 lost", "next with 9")
    text = prose(table)
    assert "Turn 1: Blue's B-24 no. 11 shot down Me 109 no. 68." in text
    assert "Turn 2: Red's Me 109 no. 67 shot down Blue's B-24 no. 13: “Tokyo tank hit”." in text
    assert "Turn 2: Blue's B-24 no. 14 was shot down, with no kill credited." in text
    assert "Turn 2: Blue's B-24 no. 15 went down; the cause is not recorded." in text
    assert "Turn 3: Blue's B-24 “Lucky” (12) went down, burning since turn 1, after an attack by Red's" in text
    assert "Turn 2 was the bloodiest, with three aircraft down." in text
    assert "five aircraft were lost: four by US and one by Axis." in text
    assert scores(table) == {"Red": (2, 0), "Blue": (1, 4)}


@pytest.mark.parametrize("taking_back", [["undo"], ["strike 2"], ["amend 2 hits 11 1 by 67"], ["clear 11 lost"]])
def test_a_loss_that_was_taken_back_never_happened(new, taking_back):
    table = new("ploesti-high", "player 67 Red", "hits 11 24 by 67", *taking_back, "next")
    assert (data(table)["games"][0]["losses"], scores(table)) == ([], {"Red": (0, 0)})
    assert "No aircraft went down." in prose(table)


def test_a_corrected_credit_and_a_corrected_note(new):
    table = new("ploesti-high", "player 67 Red", "player 68 Blue", "hits 11 24 by 67", "note wrong", "note undone")
    table.do("undo", "amend 3 hits 11 24 by 68", "amend 4 note right")
    assert scores(table) == {"Blue": (1, 0), "Red": (0, 0)}
    assert data(table)["games"][0]["notes"] == [{"turn": 1, "text": "right"}]


def test_warnings_and_looks_at_secrets_are_not_the_referees_notes(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "note Tea at four", "start with 1 1 5")
    table.do("hits 11 1 by 67")
    table.game.look(table.game.view().viewer, 61, "A plan was looked at")
    assert sum(entry.kind == "note" for action in table.game.view().log() for entry in action.entries) == 3
    assert data(table)["games"][0]["notes"] == [{"turn": 0, "text": "Tea at four"}]


def test_a_fire_that_went_out_is_an_escape_and_not_a_cause(new):
    table = new("ploesti-high", "crit 12 by 67 with 11", "next with 1")
    assert "B-24 no. 12 had an escape in turn 2: burning since turn 1, and then “fire out”." in prose(table)
    table.do("hits 12 24 by 68")
    assert ("burning" in prose(table), "Me 109 no. 68 shot down B-24 no. 12." in prose(table)) == (False, True)


def test_a_fire_marked_by_mistake_is_no_escape(new):
    assert "burning" not in prose(new("ploesti-high", "mark 12 burning", "clear 12 burning", "next"))


@pytest.mark.parametrize("game", GAMES)
def test_a_game_with_nothing_in_it(new, game):
    table = new(game)
    assert "Nothing has happened yet." in prose(table)
    assert ("##" in source(".md", table), "<figure" in source(".html", table)) == (False, False)


def test_the_result_is_claimed_only_once_there_is_one(new):
    table = new("ploesti-raid", *RAID, "player 11-26 Blue", "player 61 Red", "hits 11 24", "hits 12 24", "hits 13 24")
    assert "The game is unfinished: play stands at turn 1." in prose(table)
    assert "Of 30 bombers, three were lost and 27 had still to get there." in prose(table)
    table.do("hits 14 24 by 61")
    assert ("The Axis won" in prose(table), "decided in turn 1, as Blue's B-24 no. 14" in prose(table)) == (True, True)
    assert {each["name"]: each["wins"] for each in data(table)["players"]} == {"Red": 1, "Blue": 0}
    table.do("undo", "end Out of time")
    assert ("won" in prose(table), "The referee's verdict: “Out of time”" in prose(table)) == (False, True)


def test_a_game_with_no_victory_conditions_is_headed_by_its_tally(new):
    table = new("ploesti-low", "add 91-92 target", "bomb 11 91 12", "hits 12 24", "hits 13 24")
    assert "targets destroyed" not in prose(table)
    tally = "1 of 2 targets destroyed; US lost 2 of 30 aircraft; Axis lost 0 of 20 aircraft."
    table.do("end")
    assert data(table)["games"][0]["result"] == tally
    table.do("undo", "end A draw")
    assert data(table)["games"][0]["result"] == f"{tally} The referee's verdict: “A draw”"


def test_a_raid_with_no_losses(new):
    table = new("ploesti-raid", *RAID, "next with 1", "next with 1 1", "exit 11-56 M5")
    assert ("The US won" in prose(table), "All 30 bombers got through." in prose(table)) == (True, True)


def test_a_shared_win_and_a_win_on_laps(new):
    table = new("waagh", *ORKS, "end")
    assert "Red's Grog (1) and Blue's Evil Sunz (2) shared the win, with three points each." in prose(table)
    table.do("undo", "lap 2", "end")
    assert "Blue's Evil Sunz (2) won with four points." in prose(table)
    assert [each["name"] for each in data(table)["games"][0]["players"]] == ["Blue", "Red"]


def test_ground_stands_are_results_and_a_batterys_kill_is_flak(new):
    table = new("ploesti-low", "add 91 target Astra", "add 92 target", "add 95 battery", "player 25 Blue")
    table.do("player 91-95 Red", "bomb 25 91 12", "hits 25 24 by 95")
    text = prose(table)
    assert "“Astra” (91) was finished off in turn 1 by Blue's B-24 no. 25." in text
    assert ("no. 92 was not hit." in text, "no. 25 fell to flak from Red's battery no. 95." in text) == (True, True)
    assert scores(table) == {"Red": (1, 0), "Blue": (0, 1)}


def test_a_player_who_takes_over_does_not_take_over_the_past(new):
    table = new("ploesti-high", "hits 11 24 by 68", "player 67 Red", "hits 12 24 by 67", "player 67-68 Blue")
    assert scores(table) == {"Blue": (1, 0), "Red": (1, 0)}


def test_a_kill_on_its_own_side_is_called_so(new):
    assert "shot down B-24 no. 11, on its own side." in prose(new("ploesti-high", "hits 11 24 by 12"))


def test_friendly_fire_is_a_loss_and_no_honour(new):
    table = new("ploesti-high", "hits 15 23", "shoot 16 15 tail range 1 with 3 4", "player 15-16 Ann")
    assert (scores(table), scores(table, table)) == ({"Ann": (0, 1)}, {"Ann": (0, 2)})
    (loss,) = data(table)["games"][0]["losses"]
    assert (loss["by"]["number"], loss["friendly"]) == (16, True)
    table.do(*(f"hits {number} 24 by 16" for number in (11, 12, 13, 14, 21, 22, 23, 24)))
    assert ("Top scorer" in prose(table), "11-15 and 21-24 by Ann (friendly fire)." in prose(table)) == (False, True)


def test_a_target_of_ones_own_side_is_no_honour(new):
    table = new("ploesti-low", "add 91-92 target", "side 91 US", "player 11-12 Ann", "bomb 11 91 12", "bomb 12 92 12")
    assert data(table)["players"][0]["targets"] == 1
    assert "by Ann's B-24 no. 11, on its own side." in prose(table)


def test_thirty_losses_are_all_told_and_still_short(new):
    table = new("ploesti-high")
    bombers = [each.number for each in table.game.view().state.roster if each.type == "b-24"]
    table.do(*(f"hits {number} 24 by {61 + at * 7 % 20}" for at, number in enumerate(bombers)))
    told = prose(table).split("Losses")[1].split("Honours")[0]
    assert set(bombers) <= {int(number) for number in re.findall("[0-9]+", told)}
    assert len(prose(table).split()) < 400


def test_two_games_add_up_whatever_the_spelling_and_count_no_kill_twice(new):
    raid = new("ploesti-raid", *RAID, "player 11 Mary Ann", "player 61 RED", "hits 61 5 by 11", "exit 11 M5")
    low = new("ploesti-low", "player 11 mary  ann", "add 67 me-109", "player 67 red", from_raid=raid.path)
    assert set(scores(low).values()) == {(0, 0)}
    low.do("hits 67 6 by 11")
    assert scores(raid, low) == {"Mary Ann": (2, 0), "RED": (0, 2)}
    assert [each["game"] for each in data(raid, low)["games"]] == ["ploesti-raid", "ploesti-low"]
    assert "Mary Ann: 2 kills, 1 of 1 through (2 games)" in prose(raid, low)


@pytest.mark.parametrize("ending", WRITE_UP_ENDINGS)
def test_a_users_text_stays_text(new, ending):
    table = new("ploesti-high", *(f"{word} 25 {AWKWARD}" for word in ("name", "player", "side")), "hits 67 6 by 25")
    table.do("note 1. [url=x]y[/url]", f"note {AWKWARD}", f"end **{AWKWARD}")
    for written in (source(ending, table), source(ending, table, table)):
        page = Page(MarkdownIt().render(written) if ending == ".md" else written)
        assert (written if ending == ".json" else page.text).count(AWKWARD) >= 5
        assert ending == ".json" or not {tag for tag, _ in page.tags} & {"script", "code", "a", "ol"}
        assert ending != ".md" or not re.search(r"(?<!\\)\[", written)


@pytest.mark.parametrize("game", GAMES)
def test_any_game_is_told_with_the_losses_that_it_has(new, game):
    table = new(game, dice="app", seed=5)
    play_at_random(table.game, 5, 250)
    told = data(table)["games"][0]["losses"]
    assert sorted((each["aircraft"]["number"], each["turn"]) for each in told) == sorted(
        (each.victim, each.turn) for each in table.game.view().state.losses
    )
    assert "<figure" in source(".html", table)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_saved_game_is_told_as_the_second_release_told_it(path):
    view = Game(path).view()
    told = json.loads(WRITE_UP_ENDINGS[".json"](WriteUp([(path, view)])))
    then = json.loads(path.with_suffix(".report.json").read_text("utf-8"))
    # That release gave no standing to a pilot without a player, counted a bomber under each thing that it did, and
    # quoted the whole of an event card. It left out a row that crossed the last box.
    for now, loss in zip(told["games"][0]["losses"], then["games"][0]["losses"], strict=True):
        if row := re.search(": “(5 hits|Splinters)”.$", now["text"]):
            loss["text"] = re.sub(r"(; the cause is not recorded)?\.$", row[0], loss["text"])
    for loss in then["games"][0]["losses"]:
        loss["text"] = re.sub(": “(Flame-out): .*”", r", after drawing the event card “\1”", loss["text"])
    if told["games"][0]["game"] == "waagh":
        assert len(told["players"]) == len(view.state.aircraft)
        told["players"] = told["games"][0]["players"] = []
    for game in (told["games"][0], then["games"][0]):
        game["summary"] = [each for each in game["summary"] if "bombed" not in each]
    # It used a side's name as an adjective.
    for at, each in enumerate(summary := then["games"][0]["summary"]):
        each = re.sub(r"^In all, one US aircraft was lost", "In all, US lost one aircraft", each)
        summary[at] = re.sub(r"lost: (\w+) US and (\w+) Axis", r"lost: \1 by US and \2 by Axis", each)
    assert without_additions(told, then) == then
    assert len(told["games"][0]["losses"]) == len(view.state.losses)
    assert view.rules.book.title in Page(WRITE_UP_ENDINGS[".html"](WriteUp([(path, view)]))).text


def test_the_command(new):
    def report(*arguments):
        return CliRunner().invoke(hitbox, ["report", *map(str, arguments)])

    one, other = (new("ploesti-high", "player 67 Red", "hits 11 24 by 67").path for _ in range(2))
    assert "told once" in report(one, other, one, "out.json").output
    assert json.loads(Path("out.json").read_text("utf-8"))["players"][0]["kills"] == 2
    mistakes = {(one, other): "must end in .md", (one, "out.json"): "exists", (one,): "a name for its write-up"}
    for arguments, cause in mistakes.items():
        refusal = report(*arguments).exception
        assert (type(refusal), cause in str(refusal)) == (Refusal, True)


def test_many_crashes_are_told_pilot_by_pilot(new):
    state = new("waagh", *ORKS).game.view().state
    red, blue = state.roster
    crashes = [Casualty(turn, red, "gunfire", blue, is_crash=True) for turn in (2, 5, 8, 11)]
    crashes += [Casualty(turn, blue, "", None, is_crash=True) for turn in (3, 6, 9, 12)]
    assert loss_list(state, [*crashes, Casualty(15, blue, "gunfire", red, is_crash=True)]) == [
        "Red's Grog (1) crashed four times: shot down by Blue in turns 2, 5, 8 and 11.",
        "Blue's Evil Sunz (2) crashed five times: in turns 3, 6, 9 and 12, with no kill credited; "
        "shot down by Red in turn 15.",
    ]


def test_bursts_and_flak_are_told_by_their_causes(new):
    table = new("ploesti-low", "player 67 Red", "hits 11 23", "hits 12 23", "shoot 67 11 range 2 with 9 1 1")
    table.do("flak 12 12 with 10", "flak 13 12 with 1 12", "next with 9")
    told = [(each["cause"], each["by"] and each["by"]["player"]) for each in data(table)["games"][0]["losses"]]
    assert told == [("gunfire", "Red"), ("flak", None), ("flak", None)]
    assert "Turn 1: B-24 no. 12 fell to flak." in prose(table)


def test_a_clubs_own_hazard_is_told_in_its_own_words(new):
    Path("club.toml").write_text(
        'conditions.leak = { text = "leaking fuel", start_of_turn = [{ roll = "leak" }] }\n'
        'tables.hit = { dice = "d2", rows.1-2 = { text = "Holed", do = [{ add = "leak" }] } }\n'
        '[tables.leak]\ndice = "d2"\n'
        'rows.1 = { text = "It seals", do = [{ clear = "leak" }] }\n'
        'rows.2 = { text = "Dry", do = [{ add = "lost" }] }\n'
    )
    text = prose(new("club.toml", "add 1-3 zero", "crit 1 by 3 with 1", "crit 2 by 3 with 1", "next with 1 2"))
    assert "Zero no. 1 had an escape in turn 2: leaking fuel since turn 1, and then “It seals”." in text
    assert "Zero no. 2 went down, leaking fuel since turn 1, after an attack by Zero no. 3." in text


def test_a_raid_is_told_before_its_low_level_game(new):
    raid = new("ploesti-raid", *RAID, "exit 11 M5")
    paths = [new("waagh").path, new("ploesti-low", from_raid=raid.path).path, raid.path, new("blue-sky").path]
    CliRunner().invoke(hitbox, ["report", *map(str, paths), "out.json"])
    games = [each["game"] for each in json.loads(Path("out.json").read_text("utf-8"))["games"]]
    assert games == ["waagh", "ploesti-raid", "ploesti-low", "blue-sky"]


def test_no_count_in_a_dice_chart_stands_on_the_dashed_line(new):
    # Seven d6: a fair die gives each face 7/6 times, which is just above a bar of one.
    tags = Page(source(".html", new("ploesti-high", "roll 7d6 with 1 2 2 2 3 4 4"))).tags
    feet = [attrs["style"] for tag, attrs in tags if tag == "b" and "style" in attrs]
    (line,) = (attrs["style"] for _, attrs in tags if attrs.get("class") == "fair")
    assert (line, feet) == ("bottom:38.9%", [line, "bottom:100.0%", line, "bottom:66.7%"])


def test_every_column_of_the_honours_has_a_heading_and_the_footer_names_the_source(new):
    page = source(".html", new("ploesti-low", "add 91 target", "player 11 Ann", "bomb 11 91 12", "end"))
    assert re.findall("<th(?: [^>]*)?>(.*?)</th>", page) == ["Player", "Kills", "Losses", "Targets", "Also"]
    assert ("<td>1 bomb run</td>" in page, "<footer>Source: Ploesti rules. Kept" in page) == (True, True)


def test_each_kill_is_told_with_whoever_was_flying_then(new):
    table = new("ploesti-high", "player 67 Red", "hits 11 24 by 67", "player 67 Blue", "hits 12 24 by 67")
    text = prose(table)
    assert "Red's Me 109 no. 67 shot down B-24 no. 11." in text
    assert "Blue's Me 109 no. 67 shot down B-24 no. 12." in text
    assert ("Top scorer" in text, "At the table: Red and Blue (Axis)." in text) == (False, True)
    table.do("hits 13 24 by 67", "rename Blue to Navy", "player 67 Green")
    assert "Top scorer was Navy's Me 109 no. 67, with two kills." in prose(table)
    assert scores(table) == {"Navy": (2, 0), "Red": (1, 0), "Green": (0, 0)}


def test_what_came_before_any_player_is_the_first_players(new):
    table = new("ploesti-high", "hits 11 24 by 67", "player 67 Red", "player 67 Blue", "player 11 Ann", "player 11 Bob")
    assert scores(table) == {"Red": (1, 0), "Blue": (0, 0), "Ann": (0, 1), "Bob": (0, 0)}


def test_a_name_that_was_replaced_before_play_is_not_told(new):
    assert "Rde" not in prose(new("ploesti-high", "player 67 Rde", "player 67 Red", "hits 11 24 by 67"))


@pytest.mark.parametrize(
    ("game", "fire", "by"),
    [("ploesti-high", "crit 12 by 67 with 11", 67), ("ploesti-low", "flak 12 12 by 95 with 1 12", 95)],
)
def test_a_loss_by_a_fire_goes_to_whoever_flew_the_attacker_when_it_began(new, game, fire, by):
    table = new(game, *(["add 95 battery"] if by == 95 else []), f"player {by} Red", "player 12 Ann", fire)
    table.do(f"player {by} Blue", "player 12 Bob", "next with 9")
    assert scores(table) == {"Red": (1, 0), "Blue": (0, 0), "Ann": (0, 0), "Bob": (0, 1)}
    assert Page(source(".html", table)).text.count("Red's") == 1


def test_an_escape_and_a_survivor_are_told_with_whoever_was_flying_then(new):
    text = prose(new("ploesti-high", "player 12 Red", "hits 12 20", "mark 12 burning", "next with 1", "player 12 Blue"))
    assert ("Red's B-24 no. 12 had an escape" in text, "harder hit than Red's B-24 no. 12" in text) == (True, True)


def test_a_fire_from_an_earlier_game_did_not_begin_in_this_one(new):
    raid = new("ploesti-raid", *RAID, "mark 12 burning", "exit 12 M5")
    assert "in turn 2: burning from the start, and then" in prose(
        new("ploesti-low", "next with 1", from_raid=raid.path)
    )


def test_honours_stay_with_whoever_earned_them(new):
    raid = new("ploesti-raid", *RAID, "player 11-16 Red", "exit 11-12 M5", "hits 13 24", "player 11-16 Blue")
    raid.do("exit 14 M5")
    assert ("Red: 1 loss, 2 of 3 through" in prose(raid), "Blue: 1 of 3 through" in prose(raid)) == (True, True)
    low = new("ploesti-low", "add 91 target", "player 11-12 Red", "bomb 11 91 1", "player 11-12 Blue", "bomb 12 91 1")
    low.do("end")
    assert ("Red: 1 bomb run" in prose(low), "Blue: 1 bomb run" in prose(low)) == (True, True)


def test_laps_and_a_win_stay_with_whoever_was_flying(new):
    table = new("waagh", *ORKS, "lap 1", "player 1 Green", "end", "player 1 Pink")
    text = prose(table)
    assert ("Green's Grog (1) won with four points." in text, "Red's Grog (1) went ahead" in text) == (True, True)
    assert ("Red: 1 point, 1 lap" in text, "Green: 3 points" in text) == (True, True)
    assert [each["name"] for each in data(table)["players"] if each["wins"]] == ["Green"]


def test_a_season_sums_every_figure(new):
    played = ("add 91 target", "player 11-12 Ann", "bomb 11 91 12", "hits 67 6 by 11", "hits 12 24")
    (total,) = data(*(new("ploesti-low", *played) for _ in range(3)))["players"]
    assert total == {"name": "Ann", "games": 3, "wins": 0, "kills": 3, "losses": 3, "targets": 3, "points": 0}
    assert data(*(new("waagh", *ORKS, "lap 1", "end") for _ in range(2)))["players"][0]["wins"] == 2


def test_a_rename_in_the_game_that_flew_on_leaves_one_person(new):
    raid = new("ploesti-raid", *RAID, "player 11 Red", "hits 61 5 by 11", "exit 11 M5")
    low = new("ploesti-low", "rename Red to Scarlet", "add 67 me-109", "player 67 Red", from_raid=raid.path)
    low.do("hits 67 6 by 11")
    assert scores(raid, low) == {"Scarlet": (2, 0), "Red": (0, 1)}
    assert "Scarlet's B-24 no. 11 shot down Avia B534 no. 61." in prose(raid, low)
    unrelated = new("ploesti-high", "player 67 Red", "hits 11 24 by 67", "rename Red to Crimson")
    assert scores(raid, unrelated) == {"Red": (1, 0), "Crimson": (1, 0)}


def test_many_ground_stands_of_which_none_is_destroyed(new):
    assert "Of 15 ground stands, none were destroyed." in prose(new("ploesti-refineries", "hits 81 1"))


def test_a_season_ranks_the_winner_of_every_race_first_and_says_why(new):
    # Blue shoots Red down in each race, and Red wins it on laps: 4 laps and 2 repair points, to 1 VP and 3.
    race = (*ORKS, "next with 1 1", "crit 1 by 2 with 6 6 6", *["lap 1"] * 4, "end")
    season = [new("waagh", *race) for _ in range(4)]
    told = [(each["name"], each["wins"], each["points"], each["kills"]) for each in data(*season)["players"]]
    assert told == [("Red", 4, 24, 0), ("Blue", 0, 16, 4)]
    assert all("Standings go by games won, then points" in source(ending, *season) for ending in (".md", ".html"))
    assert "Red: 24 points, 4 losses, 16 laps (4 games, 4 won)" in prose(*season)


def test_pilots_with_no_player_have_standings(new):
    race = ("add 1 goffs Grog", "add 2 evil-sunz", "start with 6 6 1 1", "lap 2", "end")
    told = [
        (each["name"], each["wins"], each["points"])
        for each in data(new("waagh", *race), new("waagh", *race))["players"]
    ]
    assert told == [("2 Evil Sunz", 2, 8), ("Grog", 0, 6)]


def test_a_fire_from_the_raid_has_burned_from_the_start(new):
    raid = new("ploesti-raid", *RAID, "mark 12 burning", "exit 12 M5")
    assert "no. 12 went down, burning from the start." in prose(new("ploesti-low", "next with 9", from_raid=raid.path))


def test_other_escapes_have_their_own_turns(new):
    table = new("ploesti-high", "mark 11 burning", "mark 12 burning", "mark 13 burning")
    table.do("next with 1 5 5", "next with 1 5", "next with 1")
    assert "no. 13 had an escape in turn 4" in prose(table)
    assert "Two others had the same escape, in turns 2 and 3." in prose(table)


def test_no_bomber_is_counted_twice(new):
    table = new("ploesti-low", "add 91 target", "bomb 11-14 91 0", "exit 11-12", "hits 13 24", "exit 15", "hits 16 24")
    deeds = "two bombed and got away; one bombed and went down; one bombed and stayed on the table; one got away"
    assert f"Of 30 bombers, {deeds}; one went down." in prose(table)


def test_aborts_that_decide_a_raid_are_named(new):
    table = new("ploesti-raid", *RAID, "hits 11 24", "exit 12-13 wide", "player 14 Ann", "exit 14 wide")
    assert "The aborts were nos. 12-14." in prose(table)
    assert "The game was decided in turn 1, as Ann's B-24 no. 14 aborted." in prose(table)
    assert "AXIS WINS: US 1 lost, 3 aborted, 0 through" in table.game.view().display.title(table.game.view().state)


def test_games_of_one_day_have_their_own_headings(new):
    raids = [new("ploesti-raid", *RAID, f"exit {number} M5") for number in (11, 12)]
    low = [new("ploesti-low", from_raid=each.path) for each in reversed(raids)]
    assert re.findall("^## (Game.*)", source(".md", *raids, *low), re.MULTILINE) == [
        "Game 1: Ploesti raid",
        "Game 2: Ploesti raid",
        "Game 3: Ploesti, low level (after game 2)",
        "Game 4: Ploesti, low level (after game 1)",
    ]


def test_a_crash_from_an_event_card_names_the_card(new):
    table = new("waagh", *ORKS, "next with 1 1", "event 1 with 1 4 3 2 6 6")
    assert "Red's Grog (1) crashed, after drawing the event card “Flame-out”." in prose(table)


def test_hits_that_were_cleared_by_hand_leave_the_charts(new):
    table = new(
        "ploesti-high", "hits 11 5", "hits 12 2", "next", "hits 11 -5", "hits 13 24", "clear 13 lost", "hits 13 -24"
    )
    view = table.game.view()
    charts = Charts(view, view.timeline, view.log())
    assert [(each.title, each.bars) for each in charts.by_turn()] == [("Boxes crossed", {"1": 2, "2": 0})]
    assert [number for number, moments in charts.fates.items() if moments] == [12]


def test_points_that_were_taken_back_by_hand_leave_the_honours(new):
    table = new("waagh", *ORKS, "next with 1 1", "crit 1 by 2 with 6 6 6", "next with 1 1", "score 2 vp 0")
    assert (scores(table), "with no kill credited" in prose(table)) == ({"Blue": (0, 0), "Red": (0, 1)}, True)
    table.do("score 1 repairs 3", "lap 1", "next with 1 1 1", "player 1 Green", "score 1 laps 0")
    assert ("ahead" in prose(table), "lap" in prose(table), data(table)["games"][0]["losses"]) == (False, False, [])


@pytest.mark.parametrize("correction", ["strike 1", "amend 1 note Well played"])
def test_a_withdrawn_note_is_quoted_nowhere(new, correction):
    table = new("ploesti-high", "note Red cheats", correction)
    pages = [render(table.game.view(), EVERYTHING) for render in ENDINGS.values()]
    assert not any("cheats" in page for page in (*pages, *(source(ending, table) for ending in WRITE_UP_ENDINGS)))


def test_what_runs_out_between_turns_is_told_in_the_turn_that_the_log_has_it(new):
    Path("late.toml").write_text('extends = "blue-sky"\nroster.late = { type = "b-17", numbers = "7", enters = 2 }')
    # A stun of one turn, in turn 2, takes the move of turn 3.
    table = new(Path("late.toml"), "next", "crit 7 with 14 1", "next", "next")
    view = table.game.view()
    told = [(each.turn, each.text) for each in Charts(view, view.timeline, view.log()).fates[7]]
    assert told == [(2, "enters the table"), (2, "pilot stunned"), (4, "the pilot comes round")]


def test_a_sides_name_is_never_an_adjective(new):
    table = new("blue-sky", "add 1-3 zero", "side 1-2 Germans", "side 3 The Few", "hits 1 4", "hits 2 4")
    assert "In all, Germans lost two aircraft." in prose(table)
    table.do("hits 3 4")
    assert "three aircraft were lost: two by Germans and one by The Few." in prose(table)


def test_a_man_killed_in_an_aircraft_that_flew_on_is_told_of_without_a_debrief(new):
    table = new("blue-sky", "add 1-2 b-17", "crit 1 with 10", "crit 2 with 10", "hits 1 26")
    assert "Dead in aircraft that were not lost: the pilot of 2 B-17." in prose(table)
    table.do("undo", "undo")
    assert "the pilot of 2" not in prose(table)
