import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.keyboard import Keyboard
from tracker.engine.rules import read_rules
from tracker.model.errors import Refusal
from tracker.rulebook.library import find_rules
from tracker.rulebook.roster import read_roster

TYPES = read_rules(find_rules("ploesti-high")).aircraft
CLEAN = "number,type,name,boxes\n11,b-24,Zoë,30\n67,me-109,,\n"
EXPECTED = [(11, "b-24", "Zoë", "", "", 30, None, ""), (67, "me-109", "", "", "", None, None, "")]


def read(data, name="roster.csv"):
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return [row[1:9] for row in read_roster(Path(name), TYPES)]


@pytest.mark.parametrize(
    "data",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be")),
        *(CLEAN.replace("\n", ending) for ending in ("\r\n", "\r", "\n\n,,,\n")),
        *(CLEAN.replace(",", delimiter) for delimiter in (";", "\t", "|", " , ")),
        CLEAN.replace("\n11", "\n# the bombers\n#１１").replace("Zoë", "\x1b[32mZoë\x1b[0m"),
        CLEAN.replace("\n", "," * 40 + "\n") + ("," * 43 + "\n") * 9000,
        CLEAN.replace("11", "1.1E+01").replace("30", "3.00E+01"),
        f"```csv\n{CLEAN}```\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Club night, 14 March\n\n" + CLEAN,
        'Boxes;NAME;Notes;Type;No.\n30,0;"Zoë" ;x;B24;11.0\n-;;;Me 109;067\n',
    ],
    ids=lambda value: ascii(value[:40]),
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
        ("number,kite\n1,b-24\n", "'type' column. Its headings are 'number' and 'kite'"),
        ("number,type\n", "no aircraft"),
        (b"\xd0\xcf\x11\xe0 old", "old or password"),
        (b"PK\x03\x04 not a zip", "cannot be read"),
        ("x\n" * 6000, "limit of 5,000 rows"),
        (b"x" * 2_000_001, "limit of 2 MB"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_faults_are_named(data, cause):
    with pytest.raises(Refusal, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("name", "part", "content", "cause"),
    [
        ("big.xlsx", "xl/worksheets/sheet1.xml", b" " * 10_000_001, "unpacks to more"),
        ("a.ods", "META-INF/manifest.xml", b"", "is a LibreOffice file: save it as .xlsx or CSV.$"),
        ("renamed.xlsx", "META-INF/manifest.xml", b"", "LibreOffice"),
        ("a.numbers", "preview.jpg", b"", "is an Apple Numbers file"),
        ("renamed.csv", "Index/Document.iwa", b"", "Apple Numbers"),
        ("a.xlsb", "xl/workbook.bin", b"", "binary Excel"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_other_archives_get_one_sentence(name, part, content, cause):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(part, content)
    with pytest.raises(Refusal, match=cause):
        read_roster(Path(name), TYPES)


def long_other_sheet(sheet):
    other = sheet.parent.create_sheet("Log")
    other.append(["ID", "Aircraft"])
    other["A6000"], other["B2"] = "late", "=1+1"


UNTIDY = {
    "formula in an unused column": lambda sheet: sheet.cell(3, 8, "=A3*2"),
    "formula in the title": lambda sheet: sheet.cell(1, 1, "=TODAY()"),
    "formatting in the last cell": lambda sheet: setattr(sheet["XFD1048576"], "number_format", "0.0"),
    "a remark far to the right": lambda sheet: sheet.cell(4, 16_000, "check"),
    "title merged across": lambda sheet: sheet.merged_cells.add("A1:XFD1"),
    "everything below merged": lambda sheet: sheet.merged_cells.add("A9:XFD1048576"),
    "long other sheet": long_other_sheet,
    "escaped line break": lambda sheet: sheet.cell(3, 3, "Zoë_x000D_\n"),
    "error for a name": lambda sheet: sheet.cell(4, 3, "#REF!"),
}


def workbook(change):
    book = openpyxl.Workbook()
    for row in (["Club night"], ["number", "type", "name", "boxes"], [11, "B-24", "Zoë", 30], [67, "Me 109"]):
        book.active.append(row)
    change(book.active)
    book.save("roster.xlsx")
    return Path("roster.xlsx").read_bytes()


@pytest.mark.parametrize("change", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_workbook_reads_like_a_clean_one(change):
    assert read(workbook(change)) == EXPECTED


def test_the_sheet_that_is_used_is_never_cut_off_in_silence():
    with pytest.raises(Refusal, match="limit of 5,000 rows"):
        read(workbook(lambda sheet: sheet.cell(5001, 1, 99)))


@pytest.mark.parametrize(
    "header",
    [
        "Stand,Aircraft,Nickname,boxes",
        "Aircraft #,A/C Type,Name,Hit boxes",
        "Aircraft,Type,Name,Boxes",
        "ID,Plane,Nose art,boxes",
        "Nº,Model,Name,boxes",
        "number,type,name,boxes,Aircraft,ID",
    ],
)
def test_headers_that_people_write(header):
    assert read(CLEAN.replace("number,type,name,boxes", header)) == EXPECTED


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("B-24D", "b-24"),
        ("Consolidated B-24J Liberator", "b-24"),
        ("Liberator", "b-24"),
        ("Bf109G-6", "me-109"),
        ("Messerschmitt Bf 110 C", "me-110"),
        ("Junkers Ju 87B Stuka", "ju-87"),
        ("Savoia-Marchetti S.M.79", "sm-79"),
        ("B-534", "avia-b534"),
        ("Supermarine Spitfire Mk.Vb", "spitfire"),
        ("Mitsubishi A6M2 Zero", "zero"),
        *((other, None) for other in ("B-240", "B-2", "Me 210", "B-24 or B-17", "Me 109/110", "B-24 x3")),
        *((other, None) for other in ("B-17 Liberator", "P-47 Mustang", "Boeing", "Sea Hurricane")),
    ],
)
def test_types_that_people_write(written, meant):
    if meant:
        assert read(f"number,type\n1,{written}")[0][1] == meant
    else:
        with pytest.raises(Refusal, match="There is no type"):
            read(f"number,type\n1,{written}")


def test_each_guess_is_said_once():
    Path("r.csv").write_bytes("no,type,name,Owner\n1,B-24D,Ploieşti\n2,B-24D,#N/A\n3,B24,#N/A\n".encode("cp1250"))
    heard = []
    assert [row.name for row in read_roster(Path("r.csv"), TYPES, warn=heard.append)] == ["Ploieºti", "", ""]
    for wanted, said in zip(["--encoding", "'Owner' was not", "Read 'B-24D' as b-24.", "rows 3-4"], heard, strict=True):
        assert wanted in said


def test_a_repeated_fault_is_said_once():
    rows = [f"{number},Lancaster" for number in range(1, 31)] + [f"A{number},b-24" for number in range(30)]
    with pytest.raises(Refusal) as refused:
        read("\n".join(["number,type", *rows]))
    first, second = str(refused.value).splitlines()
    assert ("row 2: There is no type 'Lancaster'" in first, first.endswith("rows 3-31.")) == (True, True)
    assert ("row 32: Its number" in second, second.endswith("rows 33-61.")) == (True, True)


def test_the_screen_asks_which_reading_of_a_code_page_is_right(tmp_path):
    Path("r.csv").write_bytes("number;type;name\n1;B-24D;Ploieşti\n".encode("cp1250"))
    board = Keyboard(None).type("h↓↓↓r.csv↑↑↑⏎")
    assert "2  Ploieşti" in board.screen()
    assert "Read 'B-24D' as b-24" in board.type("2").screen()
    assert board.session.game._ledger.state.aircraft[1].name == "Ploieşti"
    board.session.close()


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


def test_a_sheet_gives_heights_entries_and_ratings(new):
    Path("r.csv").write_text(
        "No;Designation;Height;Entry turn;Skill;Ratings\n"
        "1;Spitfire;m 4;;'+1;\n2;Zero;#N/A;Turn 3;−1,0;flak=2\n9;Battery;-;1;;4\n",
        "utf-8",
    )
    table = new("blue-sky", roster=Path("r.csv"))
    assert [(table[each]["altitude"], table[each]["flags"], table[each]["ratings"]) for each in (1, 2, 9)] == [
        ("M4", [], {"skill": 1, "flak": 0}),
        (None, ["waiting"], {"skill": -1, "flak": 2}),
        (None, [], {"skill": 0, "flak": 4}),
    ]


@pytest.mark.parametrize(
    ("column", "good", "bad", "fault"),
    [
        ("altitude", "M4", "M9", "row 3: 'M9' is not an altitude"),
        ("enters", "2", "later", "row 3: Its turn of entry must be a whole number"),
        ("ratings", "skill 1", "skil 1", "row 3: There is no rating 'skil'. Did you mean 'skill'"),
        ("ratings,skill", "skill 1,1", "skill 2,1", "row 3: Its skill is given twice"),
        ("skill", "1", "1.5", "row 3: 'skill 1.5' is not a rating with a whole number"),
    ],
)
def test_a_fault_in_one_of_those_columns(new, column, good, bad, fault):
    Path("r.csv").write_text(f"number,type,{column}\n1,zero,{good}\n2,zero,{bad}\n")
    with pytest.raises(Refusal, match=fault):
        new("blue-sky", roster=Path("r.csv"))


def test_a_column_that_means_something_else_is_left_with_a_warning(new):
    Path("r.csv").write_text('number,type,altitude,skill,enters\n11,b-24,"15,000 ft",veteran,2\n')
    told = []
    assert new("blue-sky", roster=Path("r.csv"), warn=told.append)[11]["altitude"] is None
    new("ploesti-raid", roster=Path("r.csv"), warn=told.append)
    assert "'altitude' was not read: it has '15,000 ft'" in told[0]
    assert "'skill' was not read: it has 'veteran'" in told[1]
    assert "'enters' was not read: this game has no use for it" in told[-1]


def test_an_unknown_type_is_made_from_a_similar_one(new):
    name = "Industria Aeronautica Romana 80"
    Path("r.csv").write_text(f"number,type\n1,{name}\n2,{name.upper()}\n")
    table = new("ploesti-high", roster=Path("r.csv"), likes={name: "Me 109"})
    assert [(table[each]["boxes"], table[each]["side"], table[each]["guns"][0]["dice"]) for each in (1, 2)] == [
        (6, "Axis", "3d10")
    ] * 2
