"""The manual lists all that the program offers, and nothing that it does not. test_examples.py runs its examples."""

import json
import re
from html import unescape
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.keyboard import Keyboard
from tests.manual import PAGES, Page
from tests.moving_picture import PICTURE, film
from tests.table import AXIS_PLAN, US_PLAN
from tracker.cli import hitbox
from tracker.engine.rules import read_rules
from tracker.model.state import Gun, Sheet
from tracker.model.structure import fields_of
from tracker.reports.reference import rulings_in_force
from tracker.rulebook.attacks import Attack, Firing, Stage, Trigger
from tracker.rulebook.campaign import CampaignRules, FateModifier
from tracker.rulebook.games import GAMES
from tracker.rulebook.handout import Handout
from tracker.rulebook.library import find_rules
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


def code_words(*names):
    pages = [Page(PAGES[name]) for name in names]
    return set(re.findall(r"altitude=ceiling|[\w-]+", " ".join(" ".join(page.spans + page.blocks) for page in pages)))


def call(*words):
    return CliRunner().invoke(hitbox, list(map(str, words)), catch_exceptions=False).stdout


def test_every_word_of_a_rules_file_is_listed():
    kinds = (Rulebook, Table, Row, Effect, Mark, Rating, Crashes, ConditionRule, Switch, Unit, Points, Victory)
    kinds += (TurnRoll, Sheet, Modifier, Column, CounterRule, Deck, DeckCard, EveryRoll, Gun, Attack, Stage, Trigger)
    kinds += (Firing, Handout, CampaignRules, FateModifier)
    listed = code_words("vocabulary.md", "tables.md", "attacks.md", "scenarios.md", "campaigns.md")
    keys = {key for kind in kinds for key in fields_of(kind)}
    assert {*keys, *COUNTS, *AIRCRAFT_TRUTHS, *MOMENT_TRUTHS} - listed == set()


def test_every_command_and_flag_is_listed_and_no_other():
    assert set(hitbox.commands) <= code_words("scripting.md")
    options = (option for command in hitbox.commands.values() for option in command.params)
    flags = {flag for option in options for flag in option.opts + option.secondary_opts if flag.startswith("--")}
    pages = PAGES.keys() - {"README.md", "install.md", "architecture.md", "speed.md"}
    assert {word for word in code_words(*pages) if word.startswith("--")} == flags


def keys_of(value):
    """But for those that a game's own names make."""
    if isinstance(value, list):
        return {key for each in value for key in keys_of(each)}
    if not isinstance(value, dict):
        return set()
    by_name = ("rulings", "ratings", "marks", "sides", "wins", "intervals", "lost", "spread", "lost_to", "assumed")
    return {*value, *keys_of([each for key, each in value.items() if key not in by_name or isinstance(each, list)])}


def test_every_key_of_the_json_is_listed(new):
    raid = new("ploesti-raid", US_PLAN, AXIS_PLAN, "route 2", "start", "airman 11 tail Ames", dice="app", seed=1)
    raid.do("note Tea", "table critical 12 plus 1 with 1", "hits 11 24 by 61")
    found = [new("waagh", "add 1-2 goffs").json()]
    for command in ("export", "report"):
        call(command, raid.path, f"{command}.json")
        found.append(json.loads(Path(f"{command}.json").read_text("utf-8")))
    found.append(json.loads(call("playtest", "dawn-duel", "--runs", 1, "--cores", 1, "--json")))
    assert keys_of(found) - code_words("json.md") == {"North", "South"}


def test_every_switch_is_listed_with_its_default_first():
    rows = re.findall(r"^\|.*?\| `(.*?)` \|(.*?)\|", Page(PAGES["rulings.md"]).text, re.MULTILINE)
    books = [read_rules(find_rules(game.name)) for game in GAMES]
    assert {name: re.findall(r"`(.*?)`", values) for name, values in rows} == {
        name: list(switch.values) or [str(switch.default)] for book in books for name, switch in book.switches.items()
    }


@pytest.mark.parametrize("game", ["ploesti-raid", "ploesti-refineries", "bomber-stream", "waagh", "dawn-duel"])
def test_every_ruling_is_where_the_rulings_page_says(new, game):
    def letters(text):
        return re.sub(r"[\W_]", "", text)

    table = new(game)
    places = {"the screen": Keyboard(table.game).type("i").screen(200, 1000)}
    for command, name in [
        ("sheets", "sheets.html"),
        *(("export", f"log.{each}") for each in ("html", "md", "txt", "csv", "json")),
    ]:
        call(command, table.path, name)
        text = Path(name).read_text("utf-8")
        places[name] = str(json.loads(text)) if name == "log.json" else unescape(re.sub(r"</?\w[^>]*>", "", text))
    rulings = rulings_in_force(table.game.rules.book, table.game.rules.switches)
    assert rulings
    for place, text in places.items():
        shown = letters(text)
        assert [each.topic for each in rulings if letters(each.text) not in shown] == [], place


def test_the_moving_picture_is_of_todays_screen(tmp_path):
    def words(picture):
        return unescape("".join(re.findall(r">([^<]*)</text>", picture))).split()

    shown = words(PICTURE.read_text("utf-8"))
    assert "11: fire → burning" in " ".join(shown)
    assert shown == words(film(tmp_path)), "python -m tests.moving_picture films it again"


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\(docs/([\w-]+\.md)", PAGES["README.md"].read_text("utf-8"))
    assert {"README.md", *linked} == set(PAGES)


def test_every_link_leads_somewhere():
    for page in PAGES.values():
        for target, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text("utf-8")):
            linked = page.parent / target if target else page
            assert linked.exists(), (page, target)
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], (
                    page,
                    anchor,
                )
