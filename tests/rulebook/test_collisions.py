"""A later Hitbox ships more names. A club's file that already uses them must play as before."""

import shutil
from pathlib import Path

import pytest

from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal
from tracker.rulebook import library

LATER = """
[aircraft.blimp]
label = "Blimp"
boxes = 5

[conditions.holed]
text = "holed"
gives = ["no-climb"]
start_of_turn = [{ roll = "leak", unless = "blimp" }]

[tables.leak]
dice = "d6"
rows.1-5 = { text = "Shipped leak", do = [{ add = "holed" }] }
rows.6 = { text = "Again", do = [{ roll = "leak" }] }
"""
OWN = '[tables.mine]\ndice = "d6"\nrows.1-6 = { text = "Mine", do = [{ add = "holed" }] }\n'


@pytest.fixture(autouse=True)
def later_hitbox(tmp_path, monkeypatch):
    folder = shutil.copytree(library.tables_folder(), tmp_path / "shipped").resolve()
    with (folder / "parts" / "hex.toml").open("a", encoding="utf-8") as file:
        file.write(LATER)
    monkeypatch.setattr(library, "tables_folder", lambda: folder)


def load(text):
    Path("club.toml").write_text(text)
    return read_rules(Path("club.toml"))


def test_crit_still_rolls_the_clubs_first_table():
    book = load(OWN + '[tables.other]\ndice = "d2"\nrows.1-2.text = "x"')
    assert (book.critical_table, list(book.tables)[:2]) == ("mine", ["mine", "other"])
    assert load('critical = "other"\n' + OWN + '[tables.other]\ndice = "d2"\nrows.1-2.text = "x"').critical == "other"
    assert load('extends = "blue-sky"\n' + OWN).critical_table == "special"
    with pytest.raises(Refusal, match="has 0 tables"):
        load("")


@pytest.mark.parametrize("start", ["", 'extends = "ploesti-raid"\ncritical = "leak"\n'])
def test_a_table_of_the_same_name_stays_apart(start):
    book = load(start + '[tables.leak]\ndice = "d6"\nrows.1-6.text = "Mine"')
    assert (book.critical_table, list(book.tables["leak"].rows)) == ("leak", ["1-6"])
    assert book.conditions["holed"].start_of_turn[0].roll == "stock-leak"
    assert book.tables["stock-leak"].rows["6"].do[0].roll == "stock-leak"


def test_a_condition_of_the_same_name_inherits_nothing(new):
    book = load(OWN + '[conditions.holed]\nsymbol = "H"')
    assert book.tables["leak"].rows["1-5"].do[0].add == "stock-holed"
    assert new("club.toml", "add 1 zero", "crit 1 with 1", "next").flags(1) == {"holed"}


def test_a_mark_may_have_the_name_of_a_shipped_type():
    book = load(OWN + "[marks.blimp]\nneeds = 2")
    assert (book.marks["blimp"].needs, book.aircraft["stock-blimp"].boxes) == (2, 5)
    assert book.conditions["holed"].start_of_turn[0].unless == "stock-blimp"


def test_a_club_can_still_change_what_is_shipped():
    changes = 'aircraft.blimp.boxes = 9\nconditions.holed = { extends = true, symbol = "H" }\n'
    book = load(changes + 'conditions.burning.symbol = "B"\n' + OWN + '[tables.leak]\nrows.6.text = "Over"')
    assert (book.aircraft["blimp"].label, book.aircraft["blimp"].boxes) == ("Blimp", 9)
    assert (book.conditions["holed"].symbol, book.conditions["holed"].gives) == ("H", ("no-climb",))
    assert (book.conditions["burning"].symbol, book.conditions["burning"].text) == ("B", "burning")
    assert [row.text for row in book.tables["leak"].rows.values()] == ["Shipped leak", "Over"]


def test_a_part_may_have_any_name():
    book = load('extends = "blue-sky"\nparts.rudder.boxes = 2')
    assert {"stock-rudder", "stock-rudder-damaged"} <= {*book.marks, *book.conditions}
    assert "rudder" in book.tables
