"""Any table can be rolled, and parts and counters corrected, by command and by key."""

from fractions import Fraction
from pathlib import Path

import pytest

from tests.keyboard import Keyboard
from tests.table import odds_of

RULES = """
parts.wing = { boxes = 3, then = [{ add = "lost" }] }
counters.foam.boxes = 12
[tables.first]
dice = "d2"
rows.1-2.text = "nothing"
[tables.flak]
dice = "d6"
column_by = "range"
columns = { "point blank" = { band = "1-3" }, far = { band = "4+" } }
rows.1-4 = { text = "miss" }
rows.5-6.in."point blank" = { text = "wing", do = [{ hits = 2, part = "wing" }] }
rows.5-6.in.far = { text = "1 hit", do = [{ hits = 1 }] }
"""


@pytest.fixture
def table(new):
    Path("club.toml").write_text(RULES)
    return new("club.toml", "add 1 b-24", "add 2 zero")


@pytest.mark.parametrize(
    ("command", "hits", "wing"),
    [
        ("table flak 1 column far with 5", 1, 0),
        ("table FLAK 1 column 3 with 5", 0, 2),
        ('table flak 1 by 2 column "point blank" plus 1 with 4', 0, 2),
        ("table flak 1 column 9 minus 1 with 5", 0, 0),
        ("table flak 1 with 7 6", 1, 0),
    ],
)
def test_the_command(table, command, hits, wing):
    table.do(command)
    assert (table[1]["hits"], table[1]["parts"]["wing"]) == (hits, {"hits": wing, "boxes": 3})


def test_refusals(table):
    table.refuses("table flac 1", "Did you mean 'flak'")
    table.refuses("table first 1 column far with 1", "no columns")
    table.refuses("table flak 1", "needs 1 range")
    table.refuses("part 1 wing 4", "only 3 boxes")
    table.refuses("counter 1 fuel 1", "no counter")


def test_another_column_by_amend_keeps_the_die(table):
    table.do("table flak 1 column far with 5", "amend 3 table flak 1 column 2")
    assert (table[1]["hits"], table[1]["parts"]["wing"]["hits"]) == (0, 2)


def test_its_odds(table):
    found = odds_of(table.game, "table flak 1 column 2 plus 1").chances
    assert found == {"~no harm": Fraction(1, 2), "~wing hit": Fraction(1, 2)}


def test_the_keys_and_the_panes(table):
    board = Keyboard(table.game).type("1Lfl⏎+1⏎2⏎4⏎Lfirst⏎2⏎Kfoam⏎7⏎")
    assert board.commands[2:] == ["table flak 1 plus 1 2 4", "table first 1 2", "counter 1 foam 7"]
    assert ("Wing ■■□" in board.screen(140, 45), "Foam 7 left" in board.screen(140, 45)) == (True, True)
    assert table[1]["counters"] == {"foam": 7}
    assert "point blank: wing" in board.type("i").screen(140, 60)
    assert "lost" in table.do("part 1 wing 3").lower()


def test_an_attacker_who_could_not_have_fired_is_credited_with_a_warning(new):
    table = new("ploesti-high", "hits 67 6", "remove 68")
    assert "67 could not have fired: lost" in table.do("hits 25 24 by 67")
    assert "68 could not have fired: off the table" in table.do("crit 26 by 68 with 2")
    assert (table[67]["kills"], table[26]["hits"]) == ([25], 2)


def test_0_is_a_number_where_none_is_no_choice(new):
    Path("odds.toml").write_text(
        '[tables.t]\ndice = "d2"\ncolumns = { "-1" = {}, "0" = {} }\nmodifiers.luck.ask = "number"\n'
        'rows.1-2.in = { "-1" = {}, "0" = { text = "hit", do = [{ hits = 1 }] } }'
    )
    table = new("odds.toml", "add 1 zero")
    assert (Keyboard(table.game).type("1c0⏎0⏎1⏎").commands[-1], table[1]["hits"]) == ("crit 1 0 0 1", 1)
