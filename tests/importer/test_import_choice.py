"""Choosing among a source's tables, and the one that `crit` rolls on."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.importer.imports import read, sure
from tracker.cli import hitbox
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal

THREE = "".join(
    f"## {title}\n|d6|Effect|\n|1-3|Miss|\n|4-6|{hits} hits|\n\n"
    for hits, title in enumerate(("Flak", "Hail", "Flak"), 2)
)


def run(*options):
    Path("three.md").write_text(THREE)
    return CliRunner().invoke(hitbox, ["import", "three.md", "out.toml", *options])


@pytest.mark.parametrize(
    ("numbers", "names", "hits"),
    [
        ("2,3", ["hail", "flak-3"], 3),
        ("3, 1", ["flak-3", "flak"], 4),
        ("3", ["flak-3"], 4),
        ("2,1-3", ["hail", "flak", "flak-3"], 3),
    ],
)
def test_only_those_tables_are_taken_under_the_same_names_and_crit_rolls_the_first(new, numbers, names, hits):
    assert run("--tables", numbers).exit_code == 0
    assert list(read_rules(Path("out.toml")).tables) == names
    assert new("out.toml", "add 1 b-24", "crit 1 with 6")[1]["hits"] == hits


def test_the_preview_numbers_every_table_whichever_are_taken():
    told = run("--tables", "2").stdout.splitlines()
    assert "  1 [ ] flak: d6, 2 rows (lines 1-4)" in told
    assert "  2 [x] hail: d6, 2 rows (lines 6-9)  <- crit" in told
    assert [line.split(":")[0] for line in told if line.startswith("Table ")] == ["Table hail"]


@pytest.mark.parametrize("numbers", ["0", "4", "2,9", "-1", "hail", "1,,2", "2 3", "3-1", "1.5", "1-999999"])
def test_bad_numbers_are_refused_with_the_right_ones(numbers):
    result = run("--tables", numbers)
    assert (result.exit_code, Path("out.toml").exists()) == (1, False)
    assert f"'{numbers}' is not a list of these tables' numbers" in str(result.exception)
    assert "  3 [x] flak-3" in str(result.exception)


@pytest.mark.parametrize(
    "look_up",
    [
        "|Miles out|Fuel|\n|0-3|1|\n|4-7|2|\n|8+|4|",
        "|Range|Penalty|\n|1-2|0|\n|3-4|-1|\n|5-6|-2|",
        "|Range|Effect|\n|0-3|Point blank|\n|4-9|Normal|\n|10+|Wild|",
    ],
)
def test_a_look_up_never_takes_crit_from_a_table_and_its_doubts_go_with_it(look_up):
    text = f"## Reach\n{look_up}\n\n## Hail\n|d6|Effect|\n|1-3|Miss|\n|4-6|Dents|"
    assert "were taken for rolls" in " ".join(read(text).doubts)
    assert read_rules(Path("out.toml")).critical == "hail"
    assert list(sure(text, tables="2").tables) == ["hail"]
    assert list(read(text, tables="1,2").tables) == ["reach", "hail"]


def test_a_bad_number_is_the_cause_for_a_table_on_one_line_too():
    with pytest.raises(Refusal, match="'2' is not a list"):
        read("Roll 1d6: 1-3 Rime; 4-5 Glaze; 6 Hail", tables="2")
