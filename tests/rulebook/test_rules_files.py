import contextlib
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.table import GAMES, Table, play_at_random
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal
from tracker.reports.export import ENDINGS
from tracker.reports.log import Selection
from tracker.rulebook.library import find_rules, read_document

TABLE = '[tables.t]\ndice = "d6"\n'


def load(text, encoding="utf-8"):
    Path("club.toml").write_bytes(text.encode(encoding))
    return read_rules(Path("club.toml"))


def test_every_fault_is_reported_at_once_with_its_place_and_remedy():
    with pytest.raises(Refusal) as refusal:
        load(
            TABLE
            + """
            rows.1-2 = { text = "a", do = [{ hit = 1 }, { add = "burnng" }] }
            rows.2-3 = { text = "b", do = [{ hits = 2.5 }, { roll = "t", if = "bomer" }], pin = "false" }
            rows.6-7 = { txt = "c" }
            [tables.loop]
            dice = "d2"
            rows.1-2 = { text = "again", do = [{ roll = "loop" }] }
            """
        )
    expected = [
        "table t, row 1-2, effect 1: has an unknown key 'hit'. Did you mean 'hits'?",
        "table t, row 2-3, effect 1, hits: must be a whole number",
        "table t, row 2-3, pin: must be true or false, not the text 'false'",
        "table t, row 6-7: has an unknown key 'txt'. Did you mean 'text'?",
        "table t, row 1-2, effect 2: names an unknown mark or condition 'burnng'. Did you mean 'burning'?",
        "table t, row 2-3, effect 2: names an unknown guard 'bomer'. Did you mean 'bomber'?",
        "table t, row 2-3: overlaps row 1-2 on 2.",
        "table t, row 6-7: has 7, which a d6 cannot roll.",
        "table t: has a gap: no row for 4-5.",
        "table loop: starts a chain that can never end.",
    ]
    lines = str(refusal.value).splitlines()
    assert [line[: len(f"club.toml: {start}")] for line, start in zip(lines, expected, strict=True)] == [
        f"club.toml: {each}" for each in expected
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('extends = "blue-skies"', "Did you mean 'blue-sky'"),
        ('extends = "../../pyproject"', "no shipped game"),
        ("format = 2", "rules format 2"),
        ("title = “x”", "straight quotes"),
        ("", "has 0 tables"),
        (TABLE + 'rows.1-6 = { text = "x", do = [{ call = "os.system" }] }', "unknown call"),
        (
            TABLE + 'rows.1-5.text = "x"\nrows.6 = { text = "x", do = [{ roll = "t", result = 6 }] }',
            "row 6: starts a chain",
        ),
        (TABLE + 'rows.1-6 = { text = "x", do = [{ roll = "t", if = "fighter" }] }', "never end"),
        (TABLE + 'rows.1-6 = { text = "x", do = [{ hits = 1, add = "abort" }] }', "together"),
        (TABLE + 'rows.1-6.text = "x"\n[aircraft.kite]\nspeed = 1', "aircraft kite, boxes"),
        ('extends = "ploesti-high"\naircraft.b24.boxes = 30', "Did you mean 'b-24'"),
        ('extends = "ploesti-raid"\nsettings.lowest_exit = "X"', "not an altitude"),
        ('extends = "waagh"\ntables.damage.dice = "lots"', "table damage, dice: 'lots' is not a roll"),
        ('extends = "waagh"\nsettings.snake.dice = "lots"', "not a roll"),
    ],
)
def test_faults(text, cause):
    with pytest.raises(Refusal, match=cause):
        load(text)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_from_windows_editors(encoding):
    assert (
        load((TABLE + 'rows.1-6.text = "Touché"\n').replace("\n", "\r\n"), encoding).tables["t"].rows["1-6"].text
        == "Touché"
    )


def test_a_new_row_takes_its_faces_from_the_inherited_ones(new):
    book = load('extends = "ploesti-high"\n[tables.fire]\nrows.5 = { text = "smoulders" }')
    assert list(book.tables["fire"].rows) == ["1-2", "3-4, 6-8", "5", "9-10"]
    assert new("club.toml").json()["aircraft"] == []


def test_conditions_that_feed_each_other_are_stopped(new):
    load(
        TABLE
        + 'rows.1-6 = { text = "x", do = [{ add = "a" }] }\n[conditions.a]\nthen = [{ clear = "a" }, { add = "a" }]'
    )
    new("club.toml", "add 1 zero").refuses("crit 1 with 1", "too long")


def test_the_log_names_a_condition_that_acts_without_a_roll(new):
    load(
        TABLE + 'rows.1-6 = { text = "x", do = [{ add = "leak" }] }\n[conditions.leak]\nstart_of_turn = [{ hits = 1 }]'
    )
    log = new("club.toml", "add 1 zero").do("crit 1 with 1", "next")
    assert log.splitlines() == ["1 t d6 = 1: x → leak", "Turn 2", "1 leak → 1/4 boxes"]


def test_the_format_1_rules_file_loads():
    assert read_rules(Path(__file__).parent.parent / "fixtures" / "format-1" / "club.toml").critical_table == "flak"


def leaves(value, path=()):
    if path:
        yield path
    for key, item in value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ():
        yield from leaves(item, (*path, key))


ODD_VALUES = [
    False,
    True,
    0,
    -1,
    1,
    7,
    10**12,
    1.5,
    "",
    "d6",
    "lost",
    "burning",
    "critical",
    "M1",
    "x",
    [],
    [1],
    ["lost"],
    [{}],
    {},
    {"x": 1},
]


@pytest.mark.parametrize("name", GAMES)
def test_any_change_to_a_game_is_refused_or_playable(name, tmp_path):
    source = json.dumps({"extends": name, **read_document(find_rules(name), [])})
    places = list(leaves(json.loads(source)))

    @settings(max_examples=settings().max_examples // 4)
    @given(st.sampled_from(places), st.sampled_from(ODD_VALUES))
    def change(place, value):
        document = part = json.loads(source)
        for key in place[:-1]:
            part = part[key]
        part[place[-1]] = value
        Path("club.toml").write_text("\n".join(f"{key} = {inline(item)}" for key, item in document.items()), "utf-8")
        (tmp_path / "game").unlink(missing_ok=True)
        with contextlib.suppress(Refusal), Table(tmp_path / "game", "club.toml").game as game:
            play_at_random(game, 1, 40)
            assert ENDINGS[".txt"](game.view(), Selection())

    change()


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {inline(item)}" for key, item in value.items()) + "}"
    return f"[{', '.join(map(inline, value))}]" if isinstance(value, list) else json.dumps(value)
