import re
import subprocess
import sys
import tomllib
from random import Random

import pytest

from tests.keyboard import Keyboard
from tests.manual import DOCS
from tracker.engine.rules import read_rules
from tracker.files.paths import tables_folder
from tracker.ui.pages.row_effects import EffectsPage, open_effects

FLAK = """\
# Our flak.
title = "Flak"

[tables.flak]
dice = "d6"   # one die
rows.1 = { text = "Miss", pin = true }
# The usual one.
rows.2 = { text = "2 hits", pin = true }   # ouch
rows.3 = { text = "Extra Damage: +1 - Strut splintered", pin = true }
rows.4 = { text = "Something [bold]rattles[/]", pin = true }
rows.5 = { text = "Engine hit", pin = true }
rows.6 = { text = "Fire", pin = true }
"""
DECK = """
[decks.light]
cards.two = { text = "2 hits", count = 2, pin = true }
cards.smoke = { text = "Smoke", pin = true }
"""
NIGHT_MAIL = re.search(r'```toml\n(title = "Night Mail".*?)```', (DOCS / "night-mail.md").read_text("utf-8"), re.S)[1]
TO_ROW_4 = "↓↓↓"


class Page(Keyboard):
    """The page, opened from the first screen."""

    def __init__(self, home, text):
        home.mkdir(exist_ok=True)
        self.path = home / "club.toml"
        self.path.write_text(text, "utf-8")
        super().__init__(None)
        self.type("t⏎")

    def words(self, *size):
        return " ".join(self.screen(*size).replace("│", " ").split())

    def saved(self):
        self.type("⎙")
        assert not self.is_open, self.screen()
        return tomllib.loads(self.path.read_text("utf-8"))

    @property
    def is_open(self):
        return any(isinstance(mode, EffectsPage) for mode in self.session.modes)


@pytest.fixture
def page(home):
    return Page(home, FLAK)


def test_a_suggestion_is_only_shown_until_it_is_accepted(page):
    assert "Suggested: 2 hits" in page.type("↓").words()
    page.type("↓↓↓↓").saved()
    assert page.path.read_text() == FLAK


def test_one_key_accepts_and_goes_on_and_what_is_not_covered_stays_pinned(page, new):
    assert "Suggested: 1 hit Not covered: Strut splintered" in page.type("⏎⏎").words()
    page.type("⏎⏎⏎").saved()
    table = new(page.path, "add 1 me-110", *(f"crit 1 with {face}" for face in (1, 2, 3, 4, 5)))
    assert (table[1]["hits"], table[1]["engines_out"]) == (3, [1])
    assert table[1]["pinned"] == ["Extra Damage: +1 - Strut splintered", "Something [bold]rattles[/]"]


def test_a_suggestion_can_be_taken_as_the_whole_row_or_amended(page):
    rows = page.type("↓ ib↓a").saved()["tables"]["flak"]["rows"]
    assert rows["2"] == {"text": "2 hits", "do": [{"hits": 2, "if": "bomber"}]}
    assert (rows["3"]["do"], "pin" in rows["3"]) == ([{"hits": 1}], False)


@pytest.mark.parametrize(
    ("keys", "effects"),
    [
        ("h3⏎", [{"hits": 3}]),
        ("h1D6+1⏎", [{"hits": "d6+1"}]),
        ("eee3", [{"engine": "next"}, {"engine": 3}]),
        ("ckrcwp", [{"crew": "kill"}, {"crew": "wound", "seat": "pilot"}]),
        ("cpsTail, top turret⏎", [{"crew": "panic", "seat": ["tail", "top-turret"]}]),
        ("r⏎ir2⏎", [{"roll": "flak", "times": 2}]),
        ("rattacker⏎", [{"call": "fire-again"}]),
        ("r⏎iw2⏎", [{"roll": "flak", "result": 2}]),
        ("mcannot climb⏎itd3⏎", [{"add": "no-climb", "turns": "d3"}]),
        ("mout of⏎in", [{"add": "out-of-control", "during": "next-turn"}]),
        ("mrudder⏎zabort mark⏎", [{"add": "rudder"}, {"clear": "abort"}]),
        ("v⏎s2⏎x", [{"height": -1}, {"slow": 2}, {"add": "lost"}]),
        ("xifh⏎ib", [{"add": "lost", "if": "fighter"}, {"hits": 1, "if": "bomber"}]),
        ("xifibiiengine-out⏎iuB-24⏎", [{"add": "lost", "if": ["bomber", "engine-out"], "unless": "b-24"}]),
        ("h⏎ifioia", [{"hits": 1}]),
        ("h⏎eex←-", [{"hits": 1}, {"add": "lost"}]),
        ("h⏎h⏎-", [{"hits": 1}]),
        ("?↓↓⏎e", [{"engine": "next"}]),
    ],
)
def test_each_word_of_the_vocabulary_can_be_picked(page, keys, effects):
    row = page.type(TO_ROW_4 + keys).saved()["tables"]["flak"]["rows"]["4"]
    assert row == {"text": "Something [bold]rattles[/]", "do": effects}


def test_a_row_can_do_nothing_or_be_pinned_too_and_is_pinned_again_without_its_effects(page):
    rows = page.type("↓n↓h⏎k↓x-").saved()["tables"]["flak"]["rows"]
    assert [(rows[face].get("do"), rows[face].get("pin")) for face in "234"] == [
        (None, None),
        ([{"hits": 1}], True),
        (None, True),
    ]


def test_a_new_part_whose_end_loses_the_aircraft_and_a_new_counter(page, new):
    page.type(TO_ROW_4 + "pMain spar⏎⏎4⏎y⏎⏎2⏎" + "o⏎fuel⏎5⏎⏎⏎⏎").saved()
    table = new(page.path, "add 1 me-110")
    assert "Main spar 2/4, fuel 4 of 5 left" in table.do("crit 1 with 4")
    table.do("crit 1 with 4")
    assert "lost" in table.flags(1)


def test_a_new_condition_rolls_each_turn_until_it_ends(page, new):
    page.type(
        TO_ROW_4 + "mFuel leak⏎⏎d8⏎1-2 it ends; 3-6 it drips; 7 sealant holds; 8 destroyed⏎⏎guns⏎cannot climb⏎half⏎⏎"
    )
    assert "Suggested: end Fuel leak" in page.words()
    assert "4 Something [bold]rattles[/] Does: Fuel leak" in page.type("⏎h⏎⏎z⏎⏎⏎").words()
    page.saved()
    table = new(page.path, "add 1-3 me-110", *(f"crit {number} with 4" for number in (1, 2, 3)), "next with 3 7 8")
    assert (table[1]["hits"], table.flags(1), table.flags(2)) == (1, {"fuel-leak", "no-climb"}, set())
    assert (table[1]["speed"], table[2]["speed"]) == (4, 7)
    assert "lost" in table.flags(3)
    assert not any(gun["can_fire"] for gun in table[1]["guns"])


def test_a_fire_that_would_never_roll_leads_to_its_roll(page, new):
    assert "A fire rolls nothing in these rules yet" in page.type("↓↓↓↓↓⏎").words()
    assert "Give the fire its roll" in page.type("⎙").words()
    assert page.path.read_text() == FLAK
    page.type("⏎⏎⏎1-2 fire out; 3-5 1 hit; 6 explodes⏎⏎⏎⏎⏎⏎" + "⏎⏎⏎").saved()
    table = new(page.path, "add 1-2 me-110", "crit 1 with 6", "crit 2 with 6", "next with 3 1", "next with 6")
    assert (table[1]["hits"], table.flags(2)) == (1, set())
    assert table.flags(1) >= {"exploded", "lost"}


def test_a_fire_can_be_saved_without_a_roll_on_purpose(page):
    page.type("f⎙s")
    assert [effect.add for effect in read_rules(page.path).tables["flak"].effects()] == ["burning"]


def test_a_follow_up_table_and_a_mark_that_a_bomber_needs_two_of(page, new):
    page.type(TO_ROW_4 + "rControls⏎⏎d4⏎1-3 rudder hit; 4 miss⏎⏎" + " im1⏎2⏎⏎").saved()
    table = new(page.path, "add 1 b-17", "add 2 zero", "crit 1 with 4 1", "crit 2 with 4 3")
    assert ["no-turn" in table.flags(number) for number in (1, 2)] == [False, True]
    table.do("crit 1 with 4 2")
    assert "no-turn" in table.flags(1)


def test_a_decks_cards_are_given_effects_and_a_row_draws_from_it(home):
    saved = Page(home, FLAK + DECK).type("d⏎ir2⏎⇥⏎s⏎").saved()
    assert saved["tables"]["flak"]["rows"]["1"]["do"] == [{"draw": "light", "times": 2}]
    assert saved["decks"]["light"]["cards"] == {
        "two": {"text": "2 hits", "count": 2, "do": [{"hits": 2}]},
        "smoke": {"text": "Smoke", "do": [{"slow": 1}]},
    }


def test_a_card_is_tried_and_a_new_table_does_not_take_the_place_of_the_only_deck(home):
    page = Page(home, DECK)
    assert "2 hits → 6/16 boxes" in page.type(" tb-25⏎aa").words(140, 45)
    page.type("⏎Nleak⏎⏎1-3 miss; 4-6 fire⏎⏎⏎⏎⏎⏎").saved()
    assert read_rules(page.path).critical_table == "light"


def test_every_columns_cell_is_a_line_and_an_empty_one_is_given_words(home):
    page = Page(home, NIGHT_MAIL)
    assert re.findall(r"(?:6-8|9-12) (?:near|far)", page.words()) == ["6-8 near", "6-8 far", "9-12 near", "9-12 far"]
    rows = page.type("↓↓h⏎↓↓ee").saved()["tables"]["flak"]["rows"]
    assert rows["6-8"]["in"]["far"] == {"text": "1 hit", "do": [{"hits": 1}]}
    assert rows["9-12"]["do"] == [{"roll": "where"}, {"engine": "next"}]
    assert rows["9-12"]["in"]["near"]["do"] == [{"roll": "where", "times": 2}]


def test_saving_changes_only_the_rows_that_were_changed(page):
    page.type("↓⏎").saved()
    changed = 'rows.2 = { text = "2 hits", do = [{ hits = 2 }] }   # ouch'
    assert page.path.read_text() == FLAK.replace('rows.2 = { text = "2 hits", pin = true }   # ouch', changed)
    assert "a game under way keeps its own copy of the rules" in page.words()
    assert "New game: Flak" in page.words()


def test_an_inherited_row_is_changed_in_the_clubs_file(home, new):
    page = Page(home, 'extends = "ploesti-high"   # as ever\nkeep_roster = true\n')
    assert list(page.type("↓ee").saved()["tables"]["critical"]["rows"]) == ["2"]
    table = new(page.path, "crit 11 with 2", "crit 11 with 3")
    assert (table[11]["hits"], table[11]["engines_out"]) == (5, [1])


def test_a_chain_that_never_ends_is_shown_at_its_row_and_not_saved(page):
    page.type(TO_ROW_4 + "r⏎iw4⏎↑↑↑⎙")
    assert "4 Something [bold]rattles[/] Does: as row 4 ✗ This row starts a chain that can never end" in page.words()
    assert page.path.read_text() == FLAK
    assert page.type("u").saved()["tables"]["flak"]["rows"]["4"]["do"] == [{"roll": "flak"}]


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ("hlots⏎", "'lots' is neither a number nor dice"),
        ("h999⏎", "'999' is not a number from -200 to 200"),
        ("ckscook⏎", "There is no seat 'cook'"),
        ("d", "no deck to draw from"),
        ("i", "This row has no effect yet"),
        ("pfighter⏎⏎", "'fighter' means something in these rules already"),
        ("Nleak⏎⏎1-2 drips; 5-6 pours⏎⏎⏎⏎⏎⏎", "no result for 3-4"),
        ("u", "nothing to undo"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_changes_nothing(page, keys, cause):
    assert cause in page.type(keys).words()
    assert not page.session.modes[1].has_unsaved_work


def test_keys_typed_past_a_refusal_accept_nothing(page):
    assert "'x⏎a' was ignored" in page.type("↓h2x⏎x⏎a").words()
    page.saved()
    assert page.path.read_text() == FLAK


def test_one_undo_takes_back_a_new_table_with_the_roll_on_it(page):
    assert "nothing to undo" in page.type("rmore⏎⏎⏎1-3 miss; 4-6 fire⏎⏎uu").words()
    page.saved()
    assert page.path.read_text() == FLAK


def test_leaving_asks_first_and_so_does_ctrl_c_from_within_a_question(page):
    assert "Leave without saving?" in page.type("⏎⎋").words()
    assert page.type("⏎h").is_open
    for _ in range(2):
        page.session.press("ctrl+c")
    assert (page.session.has_quit, "Leave without saving?" in page.words()) == (False, True)
    assert (page.type("y").is_open, page.path.read_text()) == (False, FLAK)


def test_a_file_that_was_changed_meanwhile_is_not_written_over(page):
    page.type("x").path.write_text(FLAK + "# Later.\n")
    assert "club.toml was changed by something else" in page.type("⎙").words()
    assert page.path.read_text() == FLAK + "# Later.\n"
    assert read_rules(page.path.with_name("club-2.toml")).tables["flak"].effects()[0].add == "lost"


def test_a_new_table_does_not_come_between_a_comment_and_its_heading(home):
    page = Page(home, text := FLAK + '\n# Read these out.\n[rulings]\nrange = "By eye"\n')
    assert "leak" in page.type("Nleak⏎⏎1-3 miss; 4-6 fire⏎⏎⏎⏎⏎⏎").saved()["tables"]
    assert page.path.read_text().startswith(text)


def test_a_layout_that_cannot_be_kept_is_left_and_the_work_is_saved_beside_it(home):
    page = Page(home, text := 'tables.critical.title = "Ours"\nextends = "ploesti-high"\n')
    assert "could not be kept" in page.type("x⎙").words()
    assert page.path.read_text() == text
    assert read_rules(page.path.with_name("club-2.toml")).tables["critical"].rows["1"].do[0].add == "lost"


def test_a_file_is_named_by_its_path_and_a_faulty_or_shipped_one_is_refused(tmp_path):
    (tmp_path / "a.toml").write_text(FLAK)
    (tmp_path / "b.toml").write_text(FLAK.replace("rows.1 ", "rows.7 "))
    assert "a.toml: flak (d6)" in Keyboard(None).type("ta.toml⏎").screen()
    assert "has a gap" in Keyboard(None).type("tb.toml⏎").screen(200)
    assert "comes with Hitbox" in Keyboard(None).type(f"t{tables_folder() / 'waagh.toml'}⏎").screen()


def test_over_a_game_it_leaves_the_game_alone_and_then_follows(page, new):
    table, done = new(page.path, "add 1 me-110"), []
    board = Keyboard(table.game)
    open_effects(board.session, page.path, done.append)
    assert "Suggested: nothing" in board.type("h").screen()
    board.type("2⏎⎙")
    table.do("crit 1 with 1")
    assert (done, table[1]["hits"], table[1]["pinned"]) == ([page.path], 0, ["Miss"])


def test_a_trial_applies_the_row_with_the_real_rules_and_keeps_nothing(page, home):
    page.type(TO_ROW_4 + "h4⏎eexif" + "tb-25⏎")
    assert "→ 4/16 boxes, engine 1 out, speed 3" in page.words(140, 45)
    assert "8/16 Engines 1✗ 2✗" in re.sub(r"1 is given.*?boxes|[■□]", "", page.type("a").words(140, 45))
    assert "LOST" in page.type("⏎tP-38⏎").words()
    assert "takes no more hits" in page.type("a").words()
    assert {path.suffix for path in home.rglob("*.*")} <= {".toml", ".json"}


def test_a_trial_goes_on_to_a_conditions_roll_and_asks_what_only_the_table_knows(page):
    page.type("mleak⏎⏎⏎1-3 2 hits; 4-6 2 hits⏎⏎⏎⏎⏎⏎⏎⏎")
    assert re.search(r"Turn 2.*leak d6 = \d: 2 hits → 2/16 boxes", page.type("tb-25⏎n").words(140, 45))
    assert "nearest other aircraft" in page.type("⏎↓h3⏎iot⏎").words()
    assert "3 takes 3 hits" in page.type("3⏎").words(140, 45)


def test_a_trial_of_a_secret_card_shows_all_of_it(home):
    page = Page(home, "secret_damage = true\n" + FLAK + DECK.replace("light]", "light]\nsecret = true"))
    assert "2 hits → 2/16 boxes" in page.type("⇥ tb-25⏎").words(140, 45)


@pytest.mark.parametrize("base", ["night-mail", "waagh", "ploesti-raid", "bomber-stream"])
def test_any_keys_leave_a_page_that_draws_and_a_file_that_plays(home, base):
    text = NIGHT_MAIL if base == "night-mail" else f'extends = "{base}"\nkeep_roster = true\n# The end.\n'
    page, random = Page(home, text), Random(base)
    entries = [*"hpecfrdmzovsxni-ktNu/a ?⏎⏎⏎↓↓↓↓↑←⇥⇥", "h2⏎", "t⏎an⏎", "ii↓⏎", "pspar⏎⏎⏎⏎⏎⏎", "r↓⏎"]
    entries += ["Nleak⏎⏎1-3 it ends; 4-6 fire⏎⏎⏎⏎⏎⏎", "mrudder⏎im2⏎⏎⏎"]
    for _ in range(120):
        page.type(random.choice(entries)).screen()
        while random.random() < 0.7 and page.session.modes[2:]:
            page.type(random.choice("⏎⎋")).screen()
    del page.session.modes[2:]
    draft = page.session.modes[1].draft
    while draft.first_faulty:
        page.type("u")
    assert read_rules(draft.save()) == draft.book
    assert all(comment in page.path.read_text() for comment in re.findall("#.*", text))


def test_the_first_screen_does_not_load_the_page():
    code = "import sys; from tracker.ui.session import Session; Session(None, print); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True, cwd=DOCS.parent)
    assert "tracker.ui.pages.start" in loaded.stdout
    assert not re.search("row_effects|suggestions|tomlkit", loaded.stdout)


@pytest.mark.parametrize("text", ['extends = "dawn-duel"\n', (tables_folder() / "dawn-duel.toml").read_text("utf-8")])
def test_a_deck_is_given_other_cards_counts_and_words(home, text):
    page = Page(home, text)
    page.type("wNear miss⏎3⏎⏎").type("↓w⏎0⏎⏎").type("+5⏎Five hits⏎2⏎⏎")
    assert "Suggested: 5 hits" in page.words()
    assert "has a card 'two' already" in page.type("⏎+two⏎x⏎⏎⏎").words()
    page.type("⎋").saved()
    cards = read_rules(page.path).decks["damage"].cards
    assert (cards["miss"].text, cards["miss"].count, "one" in cards) == ("Near miss", 3, False)
    assert (cards["5"].count, cards["5"].do[0].hits, cards["5"].pin) == (2, 5, False)


def test_a_cards_name_must_be_one_that_can_be_typed(home):
    page = Page(home, DECK)
    assert "needs a name in lower case with no spaces" in page.type("+big hit⏎Ouch⏎⏎⏎").words()
    assert page.type("⎋").saved() == tomllib.loads(DECK)


def test_a_row_is_given_other_words(page):
    assert page.type("wWide⏎⏎").saved()["tables"]["flak"]["rows"]["1"] == {"text": "Wide", "pin": True}


def test_a_condition_called_fire_is_the_fire(page):
    saved = page.type("NFire⏎⏎1-3 it ends; 4-6 1 hit⏎⏎⏎⏎⏎⏎").saved()
    assert list(saved["conditions"]) == ["burning"]
