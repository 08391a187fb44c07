"""Each export is read back and matched against the game."""

import csv
import json
import re
from html.parser import HTMLParser
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.table import AXIS_PLAN, GAMES, US_PLAN, play_at_random
from tracker.model.errors import Refusal
from tracker.model.log import Entry
from tracker.reports.charts import Charts
from tracker.reports.export import ENDINGS, export_log, export_sheets
from tracker.reports.log import Selection

AWKWARD = "=1+1 <script>x</script> [/b] a|b *c* `d` &amp; Zoë 零戦"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


def exported(table, ending, **selection):
    export_log(table.game.view(), out := Path(f"out{ending}"), Selection(**selection), overwrite=True)
    return out.read_text("utf-8-sig")


def as_read(table, ending, **selection):
    text = exported(table, ending, **selection)
    return Page(MarkdownIt().render(text) if ending == ".md" else text).text if ending in (".md", ".html") else text


@pytest.fixture(params=GAMES)
def played(new, request):
    table = new(request.param, dice="app", seed=3)
    play_at_random(table.game, 2, 120)
    table.do("roll 3d6", "roll 2d8 with 1")
    return table


def dice_of(table):
    answers = (answer for action in table.game._ledger.history.actions for answer in action.answers if answer.sides)
    return [(answer.key, int(answer.value), "app" if answer.by_app else "player") for answer in answers]


def test_json(played):
    found = json.loads(exported(played, ".json"))
    rolls = [entry["roll"] for action in found["actions"] for entry in action["entries"] if entry["roll"]]
    assert [
        (each["purpose"], *die) for each in rolls for die in zip(each["faces"], each["rolled_by"], strict=True)
    ] == dice_of(played)
    assert [(each["id"], each["at"]) for each in found["actions"]] == [
        (each.id, each.at) for each in played.game._ledger.history.actions
    ]
    assert (found["export_format"], found["state"]) == (1, played.json())


def test_csv(played):
    rows = list(csv.DictReader(exported(played, ".csv").splitlines()))
    assert [(row["purpose"], int(face)) for row in rows if row["kind"] == "roll" for face in row["faces"].split()] == [
        die[:2] for die in dice_of(played)
    ]
    assert [row["rolled_by"] for row in rows if row["purpose"] == "free roll"] == ["app", "app and player"]
    assert any(row["kind"] == "ruling" for row in rows)
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("ending", [".txt", ".md", ".html"])
def test_prose_formats(played, ending):
    text = as_read(played, ending)
    rolls = re.findall(
        r"d[0-9]+ = (?:[0-9]+ \(([0-9, ]+)\)|([0-9 ]+))(?:, [-+][^=]+= [0-9]+)? \[(?:app|player|app and player)\]", text
    )
    assert [int(face) for roll in rolls for face in re.findall("[0-9]+", "".join(roll))] == [
        die[1] for die in dice_of(played)
    ]
    assert played.game._ledger.history.actions[-1].at[11:19] in text
    assert "A typed 0 is 10" in text


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_users_text_stays_text(new, ending):
    table = new(
        "ploesti-high", f"name 25 {AWKWARD}", f"player 25 {AWKWARD}", f"note {AWKWARD}\x1b[2J", "hits 67 6 by 25"
    )
    source = exported(table, ending)
    assert AWKWARD in as_read(table, ending)
    assert "\x1b" not in source
    if ending in (".md", ".html"):
        tags = Page(MarkdownIt().render(source) if ending == ".md" else source).tags
        own_links = re.compile("#(contents|log|rulings|turn-1)")
        others = {tag for tag, attributes in tags if not own_links.fullmatch(attributes.get("href", ""))}
        assert not others & {"script", "code", "a", "link", "img"}
    if ending == ".csv":
        assert not any(cell.startswith("=") for row in csv.reader(source.splitlines()) for cell in row)


def test_narrowing_and_undone_actions(new):
    table = new("ploesti-high", "player 67 Red", "hits 11 1 by 67", "hits 12 2", "mark 12 burning", "mark 67 burning")
    table.do("next with 4 5", "hits 13 3", "undo", "amend 3 hits 14 2")
    narrowed = exported(table, ".txt", player="red").split("== Rulings")[0]
    assert ["1 hit from 67" in narrowed, "d10 = 5" in narrowed, "d10 = 4" in narrowed, "2 hits" in narrowed] == [
        True,
        True,
        False,
        False,
    ]
    actions = json.loads(exported(table, ".json", undone=True))["actions"]
    assert [each["command"] for each in actions if each["undone"]] == ["hits 12 2", "hits 13 3"]
    assert "Correction: #3" in exported(table, ".txt")
    assert "hits 13" not in exported(table, ".txt")
    with pytest.raises(Refusal, match="no player"):
        exported(table, ".txt", player="Green")


def test_the_reports_figures(new):
    table = new("ploesti-high", "player 67 Red", "hits 11 3", "next", "crit 12 by 67 with 11", "next with 9")
    text = " ".join(as_read(table, ".html").split())
    assert "T2 burning; T3 lost" in text
    assert "Red112 B-24" in text
    assert "d20: 1 rolled, average 11.0 (fair: 10.5)" in text


def test_record_sheets(new):
    table = new("blue-sky", "add 1 me-110", "player 1 <Red>", "hits 1 4", "crew 1 gunner hits 2", "engine 1 2 out")
    export_sheets(table.game.view(), Path("sheets.html"), paper="letter")
    page = Page(source := Path("sheets.html").read_text("utf-8"))
    boxes = [attributes["aria-label"] for _, attributes in page.tags if "aria-label" in attributes]
    assert boxes[:5] == ["4 of 10", "0 of 1", "1 of 1", "0 of 3", "2 of 3"]
    assert ("<Red>" in page.text, "oxygen hit" in page.text, "size: letter" in source) == (True, True, True)


def test_nothing_is_overwritten_unasked_and_never_a_game(new, tmp_path):
    table = new("ploesti-high")
    Path("old.md").write_text("mine")
    Path("copy.json").write_bytes(table.path.read_bytes())
    for name, overwrite, cause in [
        ("old.md", False, "exists"),
        ("copy.json", True, "game file"),
        ("a.pdf", False, "must end in"),
        ("no/a.md", False, "no folder"),
    ]:
        with pytest.raises(Refusal, match=cause):
            export_log(table.game.view(), Path(name), Selection(), overwrite=overwrite)
    assert (Path("old.md").read_text(), Path("copy.json").read_bytes()) == ("mine", table.path.read_bytes())


def test_a_failed_export_leaves_no_half_file(new, tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError(28, "No space left on device")

    table = new("ploesti-high")
    before = set(tmp_path.iterdir())
    monkeypatch.setattr("os.fsync", fail)
    with pytest.raises(Refusal, match="no space"):
        export_log(table.game.view(), Path("out.md"), Selection())
    assert set(tmp_path.iterdir()) == before


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("text", ["=1+1", "a;=1+1", "a; +1", 'a;"=1+1', "a\t@SUM(1)", "a|-1+1", "a;;=1", "a,=1+1"])
def test_no_delimiter_makes_a_formula_of_a_note(new, text, delimiter):
    export_log(new("ploesti-high", f"note {text}", f"name 11 {text}").game.view(), Path("log.csv"), Selection())
    with Path("log.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=delimiter) for cell in row]
    assert any(text[-2:] in cell for cell in cells)
    assert [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))] == []


def test_damage_from_an_earlier_game_is_reported_and_so_is_a_fire_going_out(new):
    raid = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 5", "hits 11 5", "mark 12 burning")
    raid.do("crew 13 tail dead", "exit 11-14 M5")
    text = " ".join(as_read(new("ploesti-low", "next with 1", from_raid=raid.path), ".html").split())
    assert "At the start: 5/24 hits" in text
    assert "At the start: burning; T2 no longer burning" in text
    assert "Nothing to report: 14." in text


def test_damage_without_a_hit_is_reported(new):
    assert "T1 tail dead" in " ".join(as_read(new("ploesti-high", "crew 13 tail dead"), ".html").split())


def test_a_d66_is_charted_as_its_two_dice_unless_it_was_one_die(new):
    table = new("ploesti-high", "roll d66 with 6 5")
    view = table.game.view()
    assert [each.title for each in Charts(view, view.timeline, view.log()).dice()] == [
        "d6: 2 rolled, average 5.5 (fair: 3.5)"
    ]
    old = view.log()[0]._replace(entries=[Entry(dice="d66", faces=(40,)), Entry(dice="3d6"), Entry(faces=(1,))])
    assert [each.title for each in Charts(view, view.timeline, [old]).dice()] == [
        "d66: 1 rolled, average 40.0 (fair: 33.5)"
    ]


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_players_request_is_shown_with_his_name(new, ending):
    table = new("ploesti-high", "alt 11 M4")
    assert exported(table, ".csv").splitlines()[0].endswith('"rolled_by","result","loss"')
    table.request("<Red>", "alt 11 M5")
    assert "<Red>" in as_read(table, ending)
    assert exported(table, ".csv").splitlines()[0].endswith('"rolled_by","result","author","loss"')


def test_a_record_sheet_strikes_out_a_silent_gun_but_not_one_that_has_fired(new):
    table = new("ploesti-high", "crew 11 tail dead", "shoot 11 67 belly range 9 with 1")
    assert re.findall('class="silent"><td>([a-z-]+)', exported(table, ".html")) == ["tail"]


@pytest.mark.parametrize("ending", [".txt", ".md", ".html"])
def test_the_referees_last_words_head_the_log(new, ending):
    assert "A draw" in as_read(new("ploesti-low", "end A draw"), ending).split("#1 ")[0]


def test_friendly_fire_is_told_but_is_not_among_the_kills(new):
    text = as_read(new("ploesti-high", "hits 15 24 by 16"), ".html")
    assert ("lost (friendly fire from 16)" in text, "No kill was credited." in text) == (True, True)


@pytest.fixture
def handed_on(new):
    """Red's 67 takes a hit and gets a kill. Then Blue takes it, gets another, and is set on fire."""
    table = new("ploesti-high", "player 67 Red", "hits 67 1", "hits 11 24 by 67", "next", "player 67 Blue")
    table.do("hits 12 24 by 67", "hits 67 2", "mark 67 burning")
    return table


def test_the_log_gives_each_event_to_whoever_was_flying_then(handed_on):
    text = " ".join(as_read(handed_on, ".html").split())
    assert ("Red111 B-24" in text, "Blue112 B-24" in text) == (True, True)
    handed_on.do("rename Red to Scarlet")
    rows = csv.DictReader(exported(handed_on, ".csv").splitlines())
    players = {row["command"]: row["player"] for row in rows if row["aircraft"] == "67"}
    assert (players["hits 67 1"], players["hits 67 2"]) == ("Scarlet", "Blue")


def test_a_players_log_has_only_what_happened_while_the_aircraft_were_his(handed_on):
    def commands(**selection):
        return [each["command"] for each in json.loads(exported(handed_on, ".json", **selection))["actions"]]

    assert commands(player="Red") == ["player 67 Red", "hits 67 1", "hits 11 24 by 67", "next"]
    assert commands(player="red", aircraft=67) == commands(player="Red")
    assert commands(player="Blue") == ["next", "player 67 Blue", "hits 12 24 by 67", "hits 67 2", "mark 67 burning"]
    red, blue = (" ".join(as_read(handed_on, ".html", player=name).split()) for name in ("red", "blue"))
    assert ("Red111 B-24" in red, "T1 first hit" in red, "12 B-24" in red, "T2 burning" in red) == (
        True,
        True,
        False,
        False,
    )
    assert ("11 B-24" in blue, "first hit" in blue, "T2 burning" in blue) == (False, False, True)
    with pytest.raises(Refusal, match="no aircraft 68 of that player"):
        commands(player="Red", aircraft=68)


def test_a_kill_by_fire_is_in_the_log_of_the_player_who_began_it(new):
    table = new("ploesti-high", "player 67 Red", "crit 25 by 67 with 11", "player 67 Blue", "next with 10")
    assert ["kill to 67" in exported(table, ".txt", player=name) for name in ("Red", "Blue")] == [True, False]
    assert "kill to 67" in exported(table, ".txt", aircraft=67)


def test_an_attack_on_a_group_stays_with_the_stands_that_it_meant(new):
    table = new("ploesti-low", "add 95 battery", "flak 93rd 12 by 95 with 10 10 10 10 10 10", "group 21-26 Circus")
    table.do("group 31-36 93rd")
    assert ["under flak" in exported(table, ".txt", aircraft=number) for number in (95, 21, 31)] == [True, True, False]


def test_an_aircrafts_log_has_the_roll_that_brought_its_unit_in(new):
    table = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 1", "start with 1 1 5", "group 11 Strays")
    assert ["44th entry" in exported(table, ".txt", aircraft=number) for number in (11, 41)] == [True, False]


def test_the_csvs_loss_column_finds_each_loss_that_stands(new):
    table = new("ploesti-high", "hits 11 24", "crit 12 with 13", "crit 13 with 11", "next with 9", "mark 14 lost")
    table.do("hits 15 24", "clear 15 lost", "hits 16 24", "undo", "add 91 target", "bomb 21 91 12")
    rows = csv.DictReader(exported(table, ".csv", undone=True).splitlines())
    assert [(row["aircraft"], row["kind"], row["loss"]) for row in rows if row["loss"]] == [
        ("11", "loss", "gunfire"),
        ("12", "roll", "gunfire"),
        ("13", "roll", "burning"),
        ("14", "loss", "unknown"),
    ]


def test_the_csv_marks_as_many_losses_as_any_game_has(played):
    marked = [int(row["aircraft"]) for row in csv.DictReader(exported(played, ".csv").splitlines()) if row["loss"]]
    assert sorted(marked) == [each.victim for each in played.game.view().state.losses]
