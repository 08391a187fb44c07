import re
import tomllib
from pathlib import Path
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.manual import DOCS
from tests.table import AXIS_PLAN, US_PLAN
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal
from tracker.model.structure import unstructure
from tracker.reports.summary import state_json
from tracker.rulebook.games import GAMES
from tracker.rulebook.library import find_rules
from tracker.ui.pages.scenario_fields import read_results

MANUAL = re.findall(r"```\w+\n(.*?)```", (DOCS / "scenarios.md").read_text("utf-8"), re.DOTALL)
DUEL = "nDuel⏎⏎spit⇥1⇥RAF⏎109⇥2⇥Axis⏎"
TO_POINTS, TO_VICTORY, TO_ROLLS = "⏎⏎⏎", "⏎⏎⏎⏎", "⏎⏎⏎⏎⏎"


@pytest.fixture
def board(home):
    home.mkdir()
    board = Keyboard(None)
    yield board
    board.session.close()


def words(board, width=80, height=24):
    return " ".join(board.screen(width, height).replace("│", " ").split())


def shown(board):
    return {each["number"]: each for each in state_json(board.session.view)["aircraft"]}


def test_the_manuals_keys_make_a_scenario_that_plays_to_a_verdict(board, home):
    board.type(MANUAL[0].replace("\n", "") + "⎙")
    assert "Player: Gold" in words(board)
    board.type("↓↓↓Zoë↑↑↑⏎")
    assert [
        [shown(board)[each][key] for key in ("type", "side", "player", "altitude", "flags")] for each in (4, 8, 19, 26)
    ] == [
        ["spitfire", "RAF", "Zoë", "M4", []],
        ["hurricane", "RAF", "Blue", None, []],
        ["he-111", "Axis", "Green", "M3", []],
        ["me-109", "Axis", "Gold", None, ["waiting"]],
    ]
    assert "RAF wins, with 24 points to 0. Top player: Zoë, with 24" in words(board.type("11a1⏎h14⏎nnnnnn"))
    assert re.search(r"Your scenarios +│\n│ +\w +Channel", board.type("G").screen())


def test_every_field(board, home):
    board.type("nSiege⇥low⇥kept⏎Hold the bridge.⏎")
    board.type("b-24⇥x3⇥US⇥⇥l2⇥⇥1⇥Able⇥Tin Lizzie, Moo⏎Liberator⇥x2⇥us⇥Ann⇥⇥2⇥⇥Able⏎batt⇥9⇥Axis⇥⇥⇥⇥4⏎⏎")
    board.type("⌦⇥2,5⇥bom⇥burn⏎ex⇥3⏎⏎8⇥US 9 Axis 30⇥a⇥s⇥y⏎form⇥⇥u⏎gusts⇥air⇥⇥bo⇥1-5 calm; 6 1 hit⏎⏎⏎")
    book = unstructure(read_rules(home / "kept.toml"))
    assert (book["title"], book["handout"]["mission"], book["bombing_table"]) == (
        "Siege",
        ["Hold the bridge."],
        "bombs",
    )
    assert list(book["roster"].values()) == [
        {
            "type": "b-24",
            "numbers": "1-3",
            "side": "US",
            "altitude": "L2",
            "names": ["Tin Lizzie", "Moo"],
            "ratings": {"skill": 1},
        },
        {"type": "b-24", "numbers": "4-5", "group": "Able", "side": "US", "player": "Ann", "enters": 2},
        {"type": "battery", "numbers": "9", "side": "Axis", "ratings": {"flak": 4}},
    ]
    assert list(book["points"].values()) == [
        {"for": "kill", "worth": 2.5, "if": "bomber", "unless": "burning"},
        {"for": "exit", "worth": 3},
    ]
    assert book["victory"] == {
        "turns": 8,
        "needs": {"US": 9, "Axis": 30},
        "otherwise": "Axis",
        "kills": "shared",
        "reenter": True,
    }
    assert list(book["each_turn"].values()) == [
        {"table": "formation", "side": "US", "if": "bomber"},
        {"table": "gusts", "for": "aircraft", "if": "bomber"},
    ]
    assert book["tables"]["gusts"]["rows"] == {"1-5": {"text": "calm"}, "6": {"text": "1 hit", "do": [{"hits": 1}]}}
    board.type("⏎tn1⏎⇥")
    assert shown(board)[1]["altitude"] == "L1"


@pytest.mark.parametrize(
    ("keys", "field", "fault"),
    [
        ("zero⇥2-3⏎", "Stands: 2-3", "uses stand 2 again"),
        ("zero⇥three⏎", "Stands: three", "must be stands from 1 to 9999"),
        ("zero⏎", "Stands:", "This row needs it"),
        ("zero⇥3⇥⇥⇥M9⏎", "Height: M9", "'M9' is not an altitude"),
        ("zero⇥3⇥⇥⇥⇥late⏎", "Enters: late", "'late' is not a whole number"),
        ("zero⇥3⇥⇥⇥⇥9⏎" + TO_VICTORY + "4", "Enters: 9", "is after the last turn, 4"),
        ("zero⇥3⇥⇥⇥⇥⇥luck 2⏎", "Ratings: luck 2", "There is no rating 'luck'"),
        ("zero⇥3⇥⇥⇥⇥⇥⇥⇥a, b⏎", "Names: a, b", "This has more names than its 1 aircraft"),
        ("me⇥3⏎", "Aircraft: me", "'me' could be Me 110 or Me 109"),
        (TO_ROLLS + "form", "Only if: bomber", "fits no group in the roster"),
        (TO_ROLLS + "gusts⇥⇥⇥⇥1-3 calm; 5-6 wind", "Results: 1-3 calm; 5-6 wind", "There is no result for 4"),
        (TO_POINTS + "zap⇥1", "Points for: zap", "must be 'hit', 'kill'"),
        (TO_POINTS + "loss⇥lots", "Worth: lots", "is not a number of points"),
        (TO_POINTS + "loss⇥1⇥blimp", "Only if it is: blimp", "unknown guard 'blimp'"),
        (TO_VICTORY + "⇥30", "Wins at once with: 30", "Give a side and then its points"),
        (TO_VICTORY + "⇥Navy 30", "Wins at once with: Navy 30", "Choose from RAF or Axis"),
        (TO_ROLLS + "gusts", "Results:", "Give every face of the die its result"),
        (TO_ROLLS + "special⇥⇥⇥⇥1-6 fine", "Results: 1-6 fine", "has effects that would be lost"),
        ("↑↑↑Win {soon}", "Briefing: Win {soon}", "which is no switch or setting"),
        ("↑↑↑↑␡", "Title:", "Give the scenario a title"),
        ("↑↑↑↑⇥chess", "Rules: chess", "names no shipped game"),
        ("↑↑↑↑⇥⇥taken", "File: taken", "There is a scenario called 'taken' already"),
    ],
)
def test_a_fault_is_shown_at_its_field_and_nothing_is_lost(board, home, keys, field, fault):
    (home / "taken.toml").write_text("mine")
    page = words(board.type(f"{DUEL}{keys}⎙"), height=40)
    assert re.search(rf"✗ [^✗]*{re.escape(fault)}", page)
    assert f"marked ✗. {field} Tab next field" in page
    assert "Spitfire 1 RAF" in page
    assert [(path.name, path.read_text()) for path in home.glob("*.toml")] == [("taken.toml", "mine")]


def test_leaving_asks_only_if_something_would_be_lost(board):
    assert "New game" in words(board.type("n⇥⏎⎋"))
    assert "Leave without saving?" in words(board.type(DUEL + "⎋"))
    assert "Spitfire" in words(board.type("⏎"))
    board.session.press("ctrl+c")
    assert ("Leave without saving?" in words(board), board.session.has_quit) == (True, False)
    assert "New game" in words(board.type("y"))


def test_a_new_type_and_kept_figures_go_into_the_file(board, home, new):
    new("blue-sky", "sheet spitfire boxes 9", "keep spitfire", "sheet zero boxes 9", "keep zero")
    assert "There is no Gladiator yet" in words(board.type(DUEL + "Gladiator⇥3⎙"))
    board.type("hurr⏎⎋eDuel⏎↓↓⇥⇥⇥Ann⎙")
    (home / "sheets.json").unlink()
    new("blue-sky", "sheet me-109 boxes 9", "keep me-109")
    table = new(home / "Duel.toml")
    assert [(table[each]["type"], table[each]["boxes"]) for each in (1, 2, 3)] == [
        ("spitfire", 9),
        ("me-109", 6),
        ("gladiator", 7),
    ]
    assert tomllib.loads((home / "Duel.toml").read_text())["aircraft"].keys() == {"spitfire", "gladiator"}


HAND_WRITTEN = """# Thursday's game
extends = "ploesti-high"
keep_roster = true  # all fifty
title = "Ours"

[roster]
"flight 8" = false
44th.player = "Ann"  # she has the models

[roster.extra]
type = "p-38"
numbers = "1-2"
names = ["Slow, but sure", "; or not"]
figures.boxes = 11  # late model

[tables.critical]
rows.1 = { text = "A near miss" }  # house rule
"""


def test_a_file_is_changed_only_where_the_page_was(board, home):
    (path := home / "ours.toml").write_text(HAND_WRITTEN)
    before = unstructure(read_rules(path))
    board.type("eours⏎⏎⏎⇥⇥⇥Bo⏎⌦⇥31-33⎙")
    after = unstructure(read_rules(path))
    before["roster"]["44th"]["player"], before["roster"]["389th"]["numbers"] = "Bo", "31-33"
    del before["roster"]["93rd"]
    assert after == before | {"kept_figures": False}
    assert re.findall("#.*", path.read_text()) == re.findall("#.*", HAND_WRITTEN)


def test_a_group_that_is_renamed_keeps_its_place_and_comments(board, home):
    text = '[roster]\n# Ann is new\na = { type = "zero", numbers = "1" } # blue stands\n'
    text += 'b = { type = "zero", numbers = "2" }\n'
    (path := home / "ours.toml").write_text(f'extends = "blue-sky"\n{text}')
    board.type("eours⏎⏎⏎⇥⇥⇥⇥⇥⇥⇥Red section⏎⇥⇥⇥⇥⇥⇥⇥␡⎙⏎")
    assert [each["group"] for each in shown(board).values()] == ["Red section", ""]
    assert re.search(r"# Ann is new\na = .*Red section.* # blue stands\nb = ", path.read_text())


def test_a_fault_that_has_no_field_is_named_and_does_not_lose_the_changes(board, home):
    (path := home / "ours.toml").write_text(HAND_WRITTEN.replace("A near miss", ""))
    assert "cannot be played until that file is mended" in words(board.type("eours⏎New⎙"))
    assert tomllib.loads(path.read_text())["title"] == "New"


@pytest.mark.parametrize(
    "text", ["roster = 3", "[roster]\na = 3", "handout = 1", "aircraft = 2", "points = [", "victory = 4"]
)
def test_a_file_that_cannot_be_laid_out_says_why(board, home, text):
    (home / "ours.toml").write_text(f'extends = "blue-sky"\n{text}')
    assert re.search("must be a table|is not valid TOML", words(board.type("eours⏎")))


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_copy_of_a_shipped_game_is_that_game(board, home, game):
    board.type(f"e{game.title}⏎Copy⎙")
    copy, shipped = (unstructure(read_rules(path)) for path in (home / "Copy.toml", find_rules(game.name)))
    for key in ("title", "kept_figures", "keep_roster"):
        copy[key] = shipped[key] = None
    assert copy == shipped


def test_a_game_under_way_is_saved_and_goes_on(new, home):
    table = new("blue-sky", "add 1-2 zero", "side 1-2 Japan", "hits 1 2")
    board = Keyboard(table.game).type("MSweep⏎⏎⏎⏎kill⇥5⎙")
    assert "The first screen lists it" in words(board)
    assert board.type("1h1⏎").commands[-1] == "hits 1 1"
    again = new(home / "Sweep.toml")
    assert (again[1]["hits"], again[2]["side"], again.game.rules.book.is_scored) == (0, "Japan", True)


@pytest.mark.parametrize("seed", range(4))
def test_no_keys_break_the_page(board, home, seed):
    random = Random(seed)
    board.type(DUEL)
    for at in range(120):
        board.type(random.choice("zero 1-3,x{é;⇥⇥⏎↑↓←→⌫␡⌦⎙"))
        if at % 15 == 0:
            assert len(board.screen().splitlines()) == 24
    assert all(read_rules(path) for path in home.glob("*.toml"))


def test_the_first_screen_with_many_games_and_scenarios(home):
    (home / "games").mkdir(parents=True)
    for at in range(30):
        (home / "games" / f"ploesti-high-2026-12-{at:02}.jsonl").touch()
    names = [f"{place} {at}" for place in ("Malta convoy", "Kanalkampf", "Midway", "Kursk") for at in range(5)]
    for name in names:
        (home / f"{name}.toml").write_text('extends = "blue-sky"')

    def letters():
        return {name: key for key, name in re.findall(r" (\w)  ([A-Z][a-z ]+ \d)", Keyboard(None).screen())}

    before, screen = letters(), Keyboard(None).screen()
    assert (sorted(before), len(set(before.values()))) == (sorted(names), 20)
    assert all(each in screen for each in ("Import a table", "Open a file", "WAAGH!", "New scenario", "quit", "of 30"))
    (home / "Abbeville 1.toml").touch()
    (home / "Kursk 0.toml").unlink()
    del before["Kursk 0"]
    assert letters().items() > before.items()
    assert "New game: Midway 3" in Keyboard(None).type(before["Midway 3"]).screen()
    assert "2026-12-17" in Keyboard(None).type("/12-17").screen()


def test_unknown_types_of_a_roster_sheet_are_made_there_and_then(board):
    Path("r.csv").write_text("number,type\n1,Gloster Gladiator\n2,Yak-1\n3,Zero\n")
    assert "There is no Gloster Gladiator yet" in words(board.type("b↑↑↑r.csv⏎⏎⏎⏎"))
    assert "r.csv" in words(board.type("⎋"))
    board.type("⏎hurr⏎spit⏎")
    assert [(each["type"], each["boxes"]) for each in shown(board).values()] == [
        ("gloster-gladiator", 7),
        ("yak-1", 6),
        ("zero", 4),
    ]


def test_after_a_raid_the_refineries_are_offered_first(new):
    raid = new("ploesti-raid", "player 67-70 Otto", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 1", "exit 11 M5")
    board = Keyboard(raid.game).type("N⏎⏎")
    assert (board.session.game.name, shown(board)[67]["player"], 12 in shown(board)) == (
        "ploesti-refineries",
        "Otto",
        False,
    )
    board.session.close()


def test_results_with_a_second_table_among_them_are_refused():
    with pytest.raises(Refusal, match="There are two for 1-3, 6"):
        read_results("weather", "1-3 rain; 4-6 sun; 1-2 fog; 3 hail; 6 snow")


def test_two_sides_that_are_spelt_alike_are_questioned(home):
    board = Keyboard(None).type("nSlip⏎⏎109⇥1 to 2⇥Germans⏎190⇥3⇥German⏎⎙")
    assert "'Germans' and 'German' will be two sides" in board.screen()
    board.type("⏎")
    assert not (home / "Slip.toml").exists()
    board.type("⎙y")
    assert all(each in (home / "Slip.toml").read_text("utf-8") for each in ('"1-2"', '"fw-190"', '"German"'))
