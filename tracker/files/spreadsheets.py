"""Spreadsheets as rows of cells, from CSV and other delimited text or from an xlsx workbook."""

import csv
import datetime
import io
import re
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from tracker.files.disk import read_bytes
from tracker.files.text import decode, readings
from tracker.model import limits
from tracker.model.errors import Refusal, Warn, unheard
from tracker.model.text import clean

Place = tuple[int, int]
"""A row and a column, from 0."""
_COLOUR_CODES = re.compile(r"\x1b\[[0-9;]*m")
DELIMITERS = ",;\t|"
_ZIP = b"PK\x03\x04"
_NUMBERS = "is an Apple Numbers file: use File > Export To, and choose Excel or CSV."
_OTHER_KINDS = {
    rb"\xd0\xcf\x11\xe0": "is an old or password-protected Excel file: save it as plain .xlsx or CSV.",
    rb"%PDF": "is a PDF. Copy the table out of it into a text file.",
    rb"PK\x03\x04.*META-INF/manifest\.xml": "is a LibreOffice file: save it as .xlsx or CSV.",
    rb"PK\x03\x04.*(?:Index/Document\.iwa|Index\.zip)": _NUMBERS,
    rb"PK\x03\x04.*xl/workbook\.bin": "is a binary Excel workbook: save it as .xlsx or CSV.",
    rb"PK\x03\x04.*word/document\.xml": "is a Word document: copy the table out of it into a spreadsheet.",
    rb".{0,3}<\?xml": "is XML: open it in a spreadsheet, and save it as .xlsx or CSV.",
}
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_NEAR_COLUMNS = 64
"""Empty columns of a workbook are kept up to this one, and closed up beyond it."""


class Grid(NamedTuple):
    sheet: str
    rows: list[list[str]]
    """A date cell reads as 2026-01-03."""
    fault: str = ""
    """Why the rows stop early, or else the first of `gaps`."""
    gaps: Mapping[Place, str] = {}
    """The cells whose values are not known, each with the cause. They matter only in a column that is read."""


def cell_text(text: str) -> str:
    return " ".join(clean(_COLOUR_CODES.sub("", text)).replace("\u200b", "").split())


def read_source(path: Path, encoding: str = "", warn: Warn = unheard) -> list[Grid] | str:
    """A workbook's visible sheets, or the file's text."""
    data = _read_supported(path)
    return _read_workbook(data, path) if data.startswith(_ZIP) else decode(data, path, encoding, warn)


def _read_supported(path: Path) -> bytes:
    """A file's bytes. Other formats are refused by their content, as people rename files to try their luck."""
    # Numbers may save a folder, or a file beyond the limit of size.
    if path.suffix.lower() == ".numbers" and path.exists():
        raise Refusal(f"{path} {_NUMBERS}")
    data = read_bytes(path)
    for sign, advice in _OTHER_KINDS.items():
        if re.match(sign, data, re.DOTALL):
            raise Refusal(f"{path} {advice}")
    if path.suffix.lower() == ".xls" and re.search(rb"(?i)<table\b", data):
        raise Refusal(f"{path} is a web page under Excel's name: open it in Excel, and save it as .xlsx or CSV.")
    return data


def doubtful_readings(path: Path) -> dict[str, str]:
    """A few of a text file's words in each encoding that it may have. Empty if there is no doubt."""
    data = _read_supported(path)
    return {} if data.startswith(_ZIP) else readings(data)


def delimited(text: str, path: Path) -> Iterator[Grid]:
    """The text as each delimiter would split it, for the caller to pick the reading that makes sense."""
    declared = re.match(r'"?sep=(.)"?\n', text)
    # A spreadsheet saves every row and column that was ever formatted.
    if text.count("\n") > limits.SHEET_ROWS or sum(map(text.count, DELIMITERS)) > limits.SHEET_CELLS:
        text = "\n".join(line.rstrip(DELIMITERS) for line in text.rstrip(DELIMITERS + "\n").split("\n"))
    if text.count("\n") > limits.SHEET_ROWS:
        raise Refusal(f"{path} has more than the limit of {limits.SHEET_ROWS:,} rows.")
    if sum(map(text.count, DELIMITERS)) > limits.SHEET_CELLS:
        raise Refusal(f"{path} has more than the limit of {limits.SHEET_CELLS:,} cells.")
    for delimiter in declared[1] if declared and declared[1] not in '" ' else DELIMITERS:
        source = io.StringIO("\n" + text[declared.end() :] if declared else text)
        rows, fault = [], ""
        try:
            for row in csv.reader(
                _unpadded(source, delimiter), delimiter=delimiter, skipinitialspace=True, strict=True
            ):
                rows.append([cell_text(cell) for cell in row])
        except csv.Error as error:
            fault = f"{path}, row {len(rows) + 1}: its quotation marks do not pair up ({error})."
        yield Grid("", rows, fault)


def _unpadded(lines: Iterator[str], delimiter: str) -> Iterator[str]:
    """The lines without spaces after a closing quote, which are harmless but stop a strict reader."""
    padding = re.compile(rf'(?<=") +(?={re.escape(delimiter)}|$)')
    return (padding.sub("", line) for line in lines)


def _read_workbook(data: bytes, path: Path) -> list[Grid]:
    """The visible sheets. One that is too large has a `fault`, which matters only if it is the one wanted."""
    import openpyxl

    try:
        _refuse_oversized(data, path)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
            return [_sheet_grid(sheet, path) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Refusal:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do.
        cause = clean(str(error))[:80]
        raise Refusal(f"{path} cannot be read as an .xlsx workbook ({cause}). Save it as CSV.") from None


def _refuse_oversized(data: bytes, path: Path) -> None:
    import zipfile

    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            raise Refusal(f"{path} unpacks to more than the limit of {limits.UNPACKED_BYTES // 1_000_000} MB.")


def _parser(sheet: Any, xml: bytes, *, values: bool) -> Any:
    """A sheet's parser. openpyxl's public readers would make a cell for every place in a merged or formatted area."""
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    return WorkSheetParser(io.BytesIO(xml), sheet._shared_strings, values, book.epoch, book._date_formats)


def _cells(parser: Any) -> Iterator[dict[str, Any]]:
    return (cell for _, row in parser.parse() for cell in row)


def _sheet_grid(sheet: Any, path: Path) -> Grid:
    from openpyxl.utils import get_column_letter

    with sheet._get_source() as source:
        xml = source.read()
    title, parser = clean(sheet.title), _parser(sheet, xml, values=True)
    formulas = _cells(_parser(sheet, xml, values=False)) if _FORMULA.search(xml) else None
    texts: dict[Place, str] = {}
    uncomputed: dict[Place, str] = {}
    is_whole = True
    for cell in _cells(parser):
        place = cell["row"] - 1, cell["column"] - 1
        is_formula = formulas is not None and next(formulas)["data_type"] == "f"
        if is_formula and cell["value"] is None and cell["data_type"] == "n":
            where = f"{path}, cell {get_column_letter(cell['column'])}{cell['row']}"
            uncomputed[place] = f"{where}, is a formula with no saved value. Save it from a spreadsheet."
        if (text := _displayed_text(sheet, cell)) or place in uncomputed:
            if cell["row"] > limits.SHEET_ROWS or len(texts) >= limits.SHEET_CELLS:
                is_whole = False
                break
            texts[place] = text
    used = {column for _, column in texts}
    columns = sorted(used.union(range(max((each for each in used if each < _NEAR_COLUMNS), default=0))))
    height = max((row + 1 for row, _ in texts), default=0)
    if height * len(columns) > limits.SHEET_CELLS * 10:
        height, is_whole = limits.SHEET_CELLS // len(columns), False
    _fill_merged(texts, parser, height)
    rows = [[texts.get((row, column), "") for column in columns] for row in range(height)]
    if not is_whole:
        size = f"{limits.SHEET_ROWS:,} rows or {limits.SHEET_CELLS:,} cells"
        return Grid(title, rows, f"{path}, sheet {title}, reaches beyond the limit of {size}.")
    at = {column: index for index, column in enumerate(columns)}
    gaps = {(row, at[column]): fault for (row, column), fault in uncomputed.items()}
    return Grid(title, rows, next(iter(gaps.values()), ""), gaps)


def _fill_merged(texts: dict[Place, str], parser: Any, height: int) -> None:
    """Copies a cell that is merged downwards into each of its rows."""
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        if text := texts.get((area.min_row - 1, area.min_col - 1)):
            for row in range(area.min_row, min(area.max_row, height)):
                if texts.get((row, area.min_col - 1)):
                    break
                texts[row, area.min_col - 1] = text


def _displayed_text(sheet: Any, cell: dict[str, Any]) -> str:
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.utils.escape import unescape

    value = cell["value"]
    if isinstance(value, str):
        return cell_text(unescape(value))
    if isinstance(value, datetime.datetime):
        return value.date().isoformat()
    if isinstance(value, int | float) and "%" in (ReadOnlyCell(sheet, **cell).number_format or ""):
        return f"{value * 100:g}%"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else cell_text(str(value))
