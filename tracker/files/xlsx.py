"""An xlsx workbook as rows of cells. Only the cells that hold something count, however far its formatting reaches."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tracker.files.grid import Grid, Place, cell_text
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import clean

_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_NEAR_COLUMNS = 64
"""Beyond these, empty columns are closed up."""


def read_workbook(data: bytes, path: Path) -> list[Grid]:
    """The visible sheets. One that is too large has a `fault`, which matters only if it is the one that is wanted."""
    import openpyxl

    try:
        _require_modest(data, path)
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
            return [_grid(sheet, path) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except Refusal:
        raise
    except Exception as error:  # openpyxl raises whatever its parsers do.
        cause = clean(str(error))[:80]
        raise Refusal(f"{path} cannot be read as an .xlsx workbook ({cause}). Save it as CSV.") from None


def _require_modest(data: bytes, path: Path) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
            raise Refusal(f"{path} unpacks to more than the limit of {limits.UNPACKED_BYTES // 1_000_000} MB.")


def _parser(sheet: Any, xml: bytes, *, values: bool) -> Any:
    """openpyxl's public readers make a cell for every place in a merged or formatted area. This one does not."""
    from openpyxl.worksheet._reader import WorkSheetParser

    book = sheet.parent
    return WorkSheetParser(io.BytesIO(xml), sheet._shared_strings, values, book.epoch, book._date_formats)


def _cells(parser: Any) -> Iterator[dict[str, Any]]:
    return (cell for _, row in parser.parse() for cell in row)


def _grid(sheet: Any, path: Path) -> Grid:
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
        if (text := _shown(sheet, cell)) or place in uncomputed:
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
    """A cell merged downwards speaks for each of its rows."""
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        if text := texts.get((area.min_row - 1, area.min_col - 1)):
            for row in range(area.min_row, min(area.max_row, height)):
                if texts.get((row, area.min_col - 1)):
                    break
                texts[row, area.min_col - 1] = text


def _shown(sheet: Any, cell: dict[str, Any]) -> str:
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
