import re
import shlex
from pathlib import Path

from click.testing import CliRunner

from tests.manual import DOCS, rulings_page
from tracker.cli import hitbox
from tracker.importer import import_tables
from tracker.model.state import Gun, Sheet
from tracker.model.structure import fields_of
from tracker.rulebook.attacks import Attack, Firing, Stage, Trigger
from tracker.rulebook.campaign import CampaignRules, FateModifier
from tracker.rulebook.handout import Handout
from tracker.rulebook.scenario import Points, TurnRoll, Unit, Victory
from tracker.rulebook.schema import (
    AIRCRAFT_TRUTHS,
    COUNTS,
    MOMENT_TRUTHS,
    ConditionRule,
    CounterRule,
    Crashes,
    EveryRoll,
    Mark,
    Rating,
    Rulebook,
    Switch,
)
from tracker.rulebook.tables import Column, Deck, DeckCard, Effect, Modifier, Row, Table

CLUB_PAGE = (DOCS / "club-tables.md").read_text("utf-8")


SCENARIO_PAGE = (DOCS / "scenarios.md").read_text("utf-8")


CAMPAIGN_EXAMPLES = dict(re.findall(r"```(\w+)\n(.*?)```", (DOCS / "campaigns.md").read_text("utf-8"), re.DOTALL))


def test_the_campaign_pages_examples(new):
    new("blue-sky", "add 1 spitfire").game.close()
    Path("game-0.jsonl").rename("first.jsonl")
    for line in CAMPAIGN_EXAMPLES["sh"].splitlines():
        assert CliRunner().invoke(hitbox, shlex.split(line)[1:]).exit_code == 0
    assert "Malta 1942: two missions" in Path("malta.html").read_text("utf-8")
    Path("crews.csv").write_text(CAMPAIGN_EXAMPLES["csv"])
    names = [each["name"] for each in new("ploesti-high", crews=Path("crews.csv")).json()["airmen"]]
    assert names == ["Ames", "Bell", "Cole", "Dunn", "Eddy"]
    Path("club.toml").write_text(CAMPAIGN_EXAMPLES["toml"])
    club = new("club.toml", "add 1 ju-87", "airman 1 pilot A; 1 gunner B", "mark 1 exploded", "end", "debrief with 3 4")
    assert [(each["state"], each["misses"]) for each in club.json()["airmen"]] == [("captured", 0), ("resting", 2)]


def examples(heading):
    section = CLUB_PAGE.split(f"\n## {heading}")[1].split("\n## ")[0]
    return re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)


def test_the_club_pages_game_plays_as_printed(new):
    rules, session = examples("A small game")
    Path("night-mail.toml").write_text(rules)
    table = new("night-mail.toml")
    for command, *log in (turn.splitlines() for turn in session.split("> ")[1:]):
        assert table.do(command).splitlines() == log or command.startswith("add")
    assert table.flags(1) >= {"lost"}


def test_the_rulings_page_is_current():
    assert (DOCS / "rulings.md").read_text("utf-8") == rulings_page()


def test_the_club_pages_examples(new):
    pasted, rows, fire = examples("From a pasted table")
    (extension,) = examples("Extending a shipped game")
    Path("flak.txt").write_text(pasted)
    import_tables(Path("flak.txt"), rules := Path("flak.toml"))
    pinned = new(rules, "add 1 me-110", "crit 1 with 6", "crit 1 with 4", "clear 1 pin 2")
    assert pinned[1]["pinned"] == ["Fire! Roll for it every turn"]
    edited = {line.split(" = ")[0]: line for line in rows.splitlines()}
    rules.write_text(
        "\n".join(edited.get(line.split(" = ")[0], line) for line in rules.read_text().splitlines()) + "\n" + fire
    )
    table = new(rules, "add 1 me-110", "crit 1 with 3", "crit 1 with 5", "crit 1 with 6", "next with 3", "next with 6")
    assert (table[1]["hits"], table[1]["engines_out"], table[1]["speed"], table.flags(1)) == (
        3,
        [1],
        4,
        {"exploded", "lost"},
    )
    rules.write_text(extension)
    table = new(rules, "crit 11 with 1", "crit 11 with 2")
    assert (table[11]["hits"], table[11]["boxes"], len(table.json()["aircraft"])) == (3, 30, 50)


def test_the_club_page_lists_the_whole_vocabulary():
    keys = {
        key
        for kind in (
            Rulebook,
            Table,
            Row,
            Effect,
            Mark,
            Rating,
            Crashes,
            ConditionRule,
            Switch,
            *(Unit, Points, Victory, TurnRoll),
            Sheet,
            Modifier,
            Column,
            *(CounterRule, Deck, DeckCard),
            EveryRoll,
            *(Gun, Attack, Stage, Trigger, Firing),
            *(Handout, CampaignRules, FateModifier),
        )
        for key in fields_of(kind)
    }
    in_code_marks = set(
        re.findall(r"altitude=ceiling|[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", CLUB_PAGE + SCENARIO_PAGE)))
    )
    in_code_marks |= set(re.findall(r"\w+", CAMPAIGN_EXAMPLES["toml"]))
    assert {*keys, *COUNTS, *AIRCRAFT_TRUTHS, *MOMENT_TRUTHS} - in_code_marks == set()


def test_the_sample_roster(new):
    table = new("ploesti-raid", roster=DOCS / "sample-roster.csv")
    assert (table[21]["name"], table[12]["boxes"], table[67]["speed"], table[61]["group"]) == (
        "Slow, but Sure",
        26,
        9,
        "flight 1",
    )


def test_every_link_leads_somewhere():
    for page in (*DOCS.glob("*.md"), DOCS.parent / "README.md"):
        for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                    page,
                    anchor,
                )
