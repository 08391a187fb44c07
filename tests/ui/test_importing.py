"""From the first screen to a roll on a table that was pasted or picked."""

from pathlib import Path

import pytest

from tests.keyboard import Keyboard
from tracker.engine.rules import read_rules

TABLE = "Gull strike (d6)\r\n1-4\tMiss\r\n5-6\t3 hits"


@pytest.fixture
def keyboard(monkeypatch, tmp_path):
    monkeypatch.setattr("tracker.ui.pages.importer.user_downloads_path", lambda: tmp_path / "Downloads")
    keyboard = Keyboard(None)
    yield keyboard
    keyboard.session.close()


def test_a_pasted_table_is_shown_saved_played_and_listed(keyboard, home):
    keyboard.type("i").session.paste(TABLE)
    assert "1 table, and no doubts" in keyboard.screen()
    assert "5-6  applied  3 hits" in keyboard.screen()
    keyboard.type("⏎⏎↑t↓⏎…:add 1 b-24⏎…1c6⏎")
    assert keyboard.session.state.aircraft[1].hits == 3
    assert (home / "gull-strike.toml").is_file()
    assert "gull-strike" in Keyboard(None).screen().partition("New game")[2]


def test_a_paste_that_arrives_as_keys_keeps_its_lines(keyboard):
    assert "Table gull: d6, 2 rows" in keyboard.type("ipGull⏎⏎1-4⇥Miss⏎5-6⇥Fire⏎→").screen()


def test_a_file_is_picked_named_or_dropped(keyboard):
    Path("gulls.txt").write_bytes(TABLE.encode())
    assert "Table gull-strike" in keyboard.type("i1").screen()
    assert "Table gull-strike" in keyboard.type("⎋ifgulls.txt⏎").screen()
    keyboard.type("⎋i").session.paste(f"'{Path('gulls.txt').resolve()}'")
    assert "Table gull-strike" in keyboard.screen()


def test_a_doubt_is_shown_and_the_dice_settle_it(keyboard):
    keyboard.type("i").session.paste("1-5 Oil\n6-9 Fuel\n10+ Fire")
    assert "? Line 1: no dice are named" in keyboard.screen()
    assert "--dice" not in keyboard.screen()
    screen = keyboard.type("d2d4-1⏎").screen()
    assert ("no doubts" in screen, "2d4-1, 3 rows" in screen) == (True, True)


def test_a_refusal_shows_the_source_and_the_lines_can_be_named(keyboard, home):
    keyboard.type("i").session.paste("Oil (d6)\n1-2 A\n5-6 B\n\nFuel (d6)\n1-2 C\n3-6 D\n6 E")
    screen = keyboard.type("⏎").screen()
    assert ("no row for 3-4" in screen, "5  Fuel (d6)" in screen, list(home.glob("*.toml"))) == (True, True, [])
    assert "Table fuel: d6" in keyboard.type("l5-7⏎").screen()


def test_rules_that_are_there_already_are_never_replaced(keyboard, home):
    home.mkdir()
    (home / "ours.toml").write_text("# Ours")
    keyboard.type("i").session.paste(TABLE)
    keyboard.type("⏎ours⏎")
    assert ((home / "ours.toml").read_text(), (home / "ours-2.toml").is_file()) == ("# Ours", True)


def test_the_preview_says_what_pinned_means(keyboard):
    keyboard.type("i").session.paste(TABLE.replace("3 hits", "Destroyed"))
    assert "Pinned means only noted on the aircraft" in keyboard.screen()


COLUMNS = "Airship Hits\nD6 | Short range | Long range\n1-4 | Miss | Miss\n5-6 | 3 hits | 1 hit"


def test_the_column_is_asked_for_by_the_title_and_a_first_letter_answers(keyboard):
    keyboard.type("i").session.paste(COLUMNS)
    keyboard.type("⏎⏎↑t↓⏎…:add 1 b-24⏎…1c")
    assert "1 column of Airship Hits (a first letter will do)?" in keyboard.screen()
    keyboard.type("l⏎6⏎")
    assert keyboard.session.state.aircraft[1].hits == 1


def test_a_first_letter_is_not_offered_where_two_columns_share_one(keyboard):
    keyboard.type("i").session.paste(COLUMNS.replace("Short range", "Low range"))
    keyboard.type("⏎⏎↑t↓⏎…:add 1 b-24⏎…1c")
    assert "1 column of Airship Hits?" in keyboard.screen()
    assert "1 column of Airship Hits?" in keyboard.type("l⏎").screen()
    keyboard.type("…lon⏎6⏎")
    assert keyboard.session.state.aircraft[1].hits == 1


def tables(count):
    return "".join(f"Gust Table {at}\nd6 | Effect\n1-3 | Miss\n4-6 | {at} hits\n\n" for at in range(1, count + 1))


def saved(home):
    (path,) = home.glob("*.toml")
    book = read_rules(path)
    return book.critical, set(book.tables)


def test_a_table_is_unticked_and_another_picked_for_crit(keyboard, home):
    keyboard.type("i").session.paste(tables(3))
    screen = keyboard.type("1r3").screen()
    assert ("1 [ ] gust:" in screen, "3 [x] gust-3: d6, 2 rows (lines 11-14)  <- crit" in screen) == (True, True)
    keyboard.type("⏎⏎↑t↓⏎…:add 1 b-24⏎…1c6⏎")
    assert (saved(home), keyboard.session.state.aircraft[1].hits) == (("gust-3", {"gust-2", "gust-3"}), 3)


def test_a_table_can_be_ticked_again_and_the_last_stays(keyboard, home):
    keyboard.type("i").session.paste(tables(3))
    assert "only table left" in keyboard.type("123").screen()
    assert "There is no table '7'" in keyboard.type("…7").screen()
    keyboard.type("…1⏎⏎")
    assert saved(home) == ("gust-3", {"gust", "gust-3"})


def test_a_number_waits_only_if_it_may_have_another_digit(keyboard, home):
    keyboard.type("i").session.paste(tables(12))
    keyboard.type("1⏎2r1110⏎⏎")
    assert saved(home) == ("gust-11", {f"gust-{at}" for at in (3, 4, 5, 6, 7, 8, 9, 11, 12)})


def test_the_ticks_outlast_naming_the_dice_but_not_a_change_of_tables(keyboard):
    keyboard.type("i").session.paste(tables(3))
    assert "2 [ ] gust-2" in keyboard.type("2dd6⏎").screen()
    assert "[ ]" not in keyboard.type("l6-14⏎").screen()


def test_an_unticked_table_takes_its_doubts_with_it(keyboard):
    keyboard.type("i").session.paste(f"Reach\nMiles | Fuel\n0-3 | 1\n4+ | 2\n\n{TABLE}")
    assert "headed 'Miles'" in keyboard.screen()
    assert "1 table, and no doubts" in keyboard.type("1").screen()


def test_the_review_offers_to_apply_a_column_of_damage_and_each_enter_accepts_a_row(keyboard, home):
    keyboard.type("i").session.paste("Hail (d6)\nRoll\tDamage\tEffect\n1-2\t+0\tRattles\n3-5\t+2\tDents\n6\t+5\tHoles")
    assert "2 suggestions such as 2 hits for 'Damage: +2 - Dents'" in " ".join(
        keyboard.screen().replace("│", "").split()
    )
    keyboard.type("t⏎⏎⏎⏎⎙").type("↑t↓⏎…:add 1 b-24⏎…1c3⏎1c6⏎1c1⏎")
    assert keyboard.session.state.aircraft[1].hits == 7
