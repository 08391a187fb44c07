"""Putting a table's results, notes and modifiers into the vocabulary."""

import re
from functools import reduce
from operator import or_

from attrs import evolve

from tracker.importer import words
from tracker.importer.columns import is_blank, read_results
from tracker.importer.faces import Fit
from tracker.importer.lines import Cells, Found, Options, SourceLine
from tracker.importer.modifiers import read_modifiers
from tracker.importer.notes import cited_in, footnotes
from tracker.model import limits
from tracker.model.bands import Band
from tracker.model.errors import Refusal
from tracker.rulebook.tables import Cell, Effect, Row, Table

_NOTHING = re.compile(
    r"(miss(ed)?|none|nothing( happens)?|no (effect|damage|(critical )?hits?|change|event)|0)[.!]?", re.I
)
_IN_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_HITS = re.compile(rf"([0-9]{{1,3}}|(?a:{'|'.join(_IN_WORDS)})) hits?[.!]?", re.IGNORECASE)


def fill_table(
    found: Found, cells: Cells, fit: Fit, options: Options, loose: list[SourceLine]
) -> tuple[Table, list[SourceLine]]:
    """The table, and the notes that no row cites."""
    results = read_results(found, cells, options.columns)
    # A wiki gathers its footnotes at the foot of the page.
    marked = footnotes([line for line in loose if line.text.startswith("[")]) | footnotes(found.shared or found.notes)
    cited: list[SourceLine] = []

    def ruling(text: str, remark: str = "") -> str:
        notes = [line for mark in dict.fromkeys(cited_in(f"{text} {remark}")) for line in marked.get(mark, [])]
        cited.extend(notes)
        return " ".join(filter(None, [remark, *(line.text for line in notes)]))

    rows = {}
    for lines, band, texts, remark in zip(found.rows, fit.bands, results.texts, results.remarks, strict=True):
        by_the_range = lines[0].cell(lines[0].roll_at) if lines[0].edge else lines[0].text.split()[0]
        if results.columns:
            own = {name: _cell(lines[0], text, ruling(text)) for name, text in zip(results.columns, texts, strict=True)}
            rows[band] = Row(in_=own, ruling=ruling(by_the_range, remark))
        else:
            cell = _cell(
                lines[0], _sole_text(found, lines[0], texts[0] or remark), ruling(f"{by_the_range} {texts[0]}", remark)
            )
            rows[band] = Row(text=cell.text, do=cell.do, pin=cell.pin, ruling=cell.ruling)
    modifiers, is_explained = read_modifiers(found, is_needed=bool(fit.beyond))
    if not options.dice:
        _doubt_the_reach(found, fit, is_explained)
    notes = [line for line in (*found.intro, *found.notes) if line not in cited and not words.is_aside(line)]
    notes = [line for line in notes if line.text.lower() != results.column_by]
    table = evolve(
        fit.dice,
        title=found.title_text,
        ruling=" ".join(line.text for line in notes),
        column_by=results.column_by,
        columns=results.columns,
        modifiers=modifiers,
        rows={str(band): rows[band] for band in sorted(rows, key=lambda band: band.runs)},
    )
    return table, notes


def _sole_text(found: Found, line: SourceLine, text: str) -> str:
    if not text and not line.edge:
        raise Refusal(line.says(f"{line.band} is a range but has no result. Write its result after it."))
    if not text:
        found.doubt(line, f"row {line.band} is empty, and was read as no result.")
    return text or "-"


def _cell(line: SourceLine, text: str, ruling: str) -> Cell:
    if len(text) > limits.TEXT_LENGTH:
        raise Refusal(line.says(f"the result is longer than the limit of {limits.TEXT_LENGTH:,} characters. Cut it."))
    hits = _HITS.fullmatch(text)
    count = int(_IN_WORDS.get(hits[1].lower(), hits[1])) if hits else None
    if count and count <= limits.BOXES:
        return Cell(text=text, do=(Effect(hits=count),), ruling=ruling)
    is_nothing = is_blank(text) or count == 0 or bool(_NOTHING.fullmatch(text))
    return Cell(text=text, pin=not is_nothing, ruling=ruling)


def _doubt_the_reach(found: Found, fit: Fit, is_explained: bool) -> None:
    if not fit.beyond:
        return
    line = next(row[0] for row, band in zip(found.rows, fit.bands, strict=True) if band & fit.beyond)
    if not is_explained:
        cause = f"a {fit.dice.dice} cannot roll {fit.beyond} and nothing says what is added, so a modifier is asked for"
        found.doubt(line, f"{cause}. If the dice are others, name them with --dice.")
    written = reduce(or_, fit.bands)
    holes = Band(((written.runs[0][0], written.runs[-1][1]),)) - written
    if holes and not fit.dice.reads_digits:
        found.doubt(line, f"there is no row for {holes}. That total will count as the next one towards the dice.")
