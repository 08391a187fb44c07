import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.catalog.library import find_rules
from tracker.catalog.roster import read_roster
from tracker.model.errors import Refusal
from tracker.rules.loading import read_rules

TYPES = read_rules(find_rules("ploesti-high")).aircraft
CLEAN = "number,type,name,boxes\n11,b-24,Zoë,30\n67,me-109,,\n"
EXPECTED = [(11, "b-24", "Zoë", "", "", 30, None), (67, "me-109", "", "", "", None, None)]


def read(data, name="roster.csv"):
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return [row[1:] for row in read_roster(Path(name), TYPES)]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n,,,\n")),
        *(CLEAN.replace(",", delimiter) for delimiter in (";", "\t", "|", " , ")),
        CLEAN.replace("\n11", "\n# the bombers\n#１１").replace("Zoë", "\x1b[32mZoë\x1b[0m"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Club night, 14 March\n\n" + CLEAN,
        'Boxes;NAME;Notes;Type;No.\n30,0;"Zoë" ;x;B24;11.0\n-;;;Me 109;067\n',
    ],
)
def test_as_people_save_it(data):
    assert read(data) == EXPECTED


def test_xlsx_with_a_title_merged_cells_and_other_sheets():
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("Roster")
    for row in (["Club night"], [], ["Group", "Number", "Type"], ["44th", 11.0, "B-24"], [None, 12, "B24"]):
        sheet.append(row)
    sheet.merge_cells("A4:A5")
    book.save("roster.xlsx")
    assert [row[1:5] for row in read_roster(Path("roster.xlsx"), TYPES)] == [
        (11, "b-24", "", "44th"),
        (12, "b-24", "", "44th"),
    ]
    sheet["B5"] = "=B4+1"
    book.save("roster.xlsx")
    with pytest.raises(Refusal, match="B5, is a formula"):
        read_roster(Path("roster.xlsx"), TYPES)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (CLEAN + "11,b-24\n", "row 4: Number 11 is a duplicate of row 2"),
        (CLEAN + "12,Spitfyre\n", "row 4: .*Did you mean 'spitfire'"),
        (CLEAN + "12,b-24,,2.5\nx,b-24\n", "(?s)row 4: Its boxes.*row 5: Its number"),
        (CLEAN + "#N/A,b-24\n", "row 4: Its number .* not '#N/A'"),
        (CLEAN + "1.000,b-24\n", "row 4: Its number"),
        (CLEAN + "12,b-24,Slow, but sure,3\n", "more cells than the header"),
        (CLEAN + '12,b-24,"Unclosed\n13,b-24\n', "quotation marks"),
        (CLEAN.replace("boxes", "boxs"), "Did you mean 'boxes'"),
        (CLEAN.replace("boxes", "Name"), "two 'name' columns"),
        ("11,b-24\n", "no header row"),
        ("number,type\n", "no aircraft"),
        (b"\xd0\xcf\x11\xe0 old", "old or password"),
        (b"PK\x03\x04 not a zip", "cannot be read"),
        ("\n" * 6000, "limit of 5,000 rows"),
        (b"x" * 2_000_001, "limit of 2 MB"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_faults_are_named(data, cause):
    with pytest.raises(Refusal, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("part", "cause"),
    [(b" " * 10_000_001, "unpacks to more"), (b'<mergeCell ref="A1:XFD1048576"/>', "100,000 cells")],
    ids=["size", "area"],
)
def test_a_workbook_that_would_fill_the_memory(part, cause):
    with zipfile.ZipFile("big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", part)
    with pytest.raises(Refusal, match=cause):
        read_roster(Path("big.xlsx"), TYPES)


def test_a_faulty_roster_creates_nothing(new, tmp_path):
    Path("roster.csv").write_text("number,type,group\n11,b-24,45th\n")
    with pytest.raises(Refusal, match=r"row 2: .*Did you mean '44th'"):
        new("ploesti-raid", roster=Path("roster.csv"))
    assert not list(tmp_path.glob("*.jsonl"))


def test_klans_are_types(new):
    Path("roster.csv").write_text("number,type,player\n1,Deff Skulz,Red\n")
    assert new("waagh", roster=Path("roster.csv"))[1]["type"] == "deff-skulz"


@given(
    st.integers(0, len(CLEAN)),
    st.integers(0, 5),
    st.binary(max_size=6) | st.text('",;\t\n\r\0=#', max_size=4).map(str.encode),
)
def test_any_file_is_read_or_refused(at, cut, junk):
    try:
        rows = read(CLEAN.encode()[:at] + junk + CLEAN.encode()[at + cut :])
    except Refusal:
        return
    assert all(row[1] in TYPES and 1 <= row[0] <= 9999 for row in rows)
