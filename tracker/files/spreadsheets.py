"""Spreadsheets and delimited text as rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path

from tracker.files.disk import read_bytes
from tracker.files.grid import Grid, cell_text
from tracker.files.text import decode, readings
from tracker.model import limits
from tracker.model.errors import Refusal, Warn, unheard

__all__ = ["DELIMITERS", "Grid", "cell_text", "delimited", "doubtful_readings", "read_source"]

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


def read_source(path: Path, encoding: str = "", warn: Warn = unheard) -> list[Grid] | str:
    """A workbook's visible sheets, or the file's text."""
    data = _readable(path)
    if not data.startswith(_ZIP):
        return decode(data, path, encoding, warn)
    from tracker.files.xlsx import read_workbook

    return read_workbook(data, path)


def _readable(path: Path) -> bytes:
    """Other kinds of file are known by their content, because names are changed in the hope that it will help."""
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
    data = _readable(path)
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
    """Spaces after a closing quote are harmless, but a strict reader stops at them."""
    padding = re.compile(rf'(?<=") +(?={re.escape(delimiter)}|$)')
    return (padding.sub("", line) for line in lines)
