"""A table's results: its rows divided into cells, those read as columns or as parts, and the effect of each."""

import re
from typing import NamedTuple

from attrs import evolve

from tracker.importer import words
from tracker.importer.datatypes import Cells, FoundTable, Options, SourceLine
from tracker.importer.dice import DiceFit
from tracker.importer.ranges import never_overlap, whole_range
from tracker.importer.sources import without_markup
from tracker.model import limits
from tracker.model.bands import Band, union
from tracker.model.errors import Refusal
from tracker.model.text import listing
from tracker.rulebook.tables import Cell, Column, Effect, Row, Table, column_word

_NOTHING = re.compile(
    r"(miss(ed)?|none|nothing( happens)?|no (effect|damage|(critical )?hits?|change|event)|0)[.!]?", re.I
)
_IN_WORDS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_HITS = re.compile(rf"([0-9]{{1,3}}|(?a:{'|'.join(_IN_WORDS)})) hits?[.!]?", re.IGNORECASE)
_GENERAL = words.RESULT | words.REMARK | {"name", "marker", "smoke", "location", "area", "hit", "critical", "title"}


def read_cells(found: FoundTable) -> Cells:
    if any(row[0].edge for row in found.rows):
        return _from_grid(found)
    texts = [_row_text(row) for row in found.rows]
    divided = _split_at_wide_spaces(found) or (found.header and _split_at_single_spaces(found, found.header, texts))
    return divided or Cells([""], [[text] for text in texts], [""] * len(texts))


def _row_text(row: list[SourceLine]) -> str:
    first, rest = row[0].rest[0], _joined([line.text for line in row[1:]])
    is_a_name = 0 < len(first) < 30 and first[-1].isalnum() and ". " not in first and not words.is_unfinished(first)
    return f"{first} - {rest}" if is_a_name and rest[:1].isupper() else _joined([first, rest])


def _from_grid(found: FoundTable) -> Cells:
    roll_at = next(row[0].roll_at for row in found.rows if row[0].edge)
    has_parts = all(words.words_in(line.text) & words.RESULT for line in found.headers[-1:])
    rows = [_row_cells(row, roll_at, has_parts) for row in found.rows]
    if any(line.edge == "open" and "|" not in line.spaced for line in found.headers[-1:]):
        rows = _without_padding(found, rows, roll_at)
    width = max(map(len, rows))
    rows = [row + [""] * (width - len(row)) for row in rows]
    used = [at for at in range(width) if at != roll_at and any(row[at] for row in rows)]
    tiers = [_header_cells(line, roll_at, used, width) for line in found.headers]
    if tiers and len(tiers[-1]) > width:
        rows = [row + [""] * (len(tiers[-1]) - width) for row in rows]
    headings, over = _headings(tiers, roll_at, len(rows[0]))
    kept = [at for at in range(len(rows[0])) if at != roll_at and (at in used or re.search(r"\w", headings[at]))]
    # The rolls are often printed again down the far side.
    if kept and words.heads_rolls(headings[kept[-1]]) and [whole_range(row[kept[-1]]) for row in rows] == found.bands:
        kept.pop()
    corner = " ".join(dict.fromkeys(tier[roll_at] for tier in tiers if len(tier) > roll_at)).strip()
    cells = [[row[at] for at in kept] for row in rows]
    return Cells([headings[at] for at in kept], cells, [row[roll_at] for row in rows], corner, over)


def _row_cells(row: list[SourceLine], roll_at: int, has_parts: bool) -> list[str]:
    """The cells of a row of several lines. `has_parts`: a line's cells make one result, so they stay together."""
    cells = list(row[0].rest) if row[0].edge else [*[""] * (roll_at + 1), *row[0].rest]
    for line in row[1:]:
        is_a_sub_row = line.kind == "merged" or any(map(whole_range, line.filled[:-1]))
        if line.edge and not line.cell(roll_at) and is_a_sub_row and has_parts:
            cells[-1] = "; ".join(filter(None, (cells[-1], line.text)))
        elif line.edge and len(line.cells) > 1 and not line.cell(roll_at):
            cells += [""] * (len(line.cells) - len(cells))
            for at, cell in enumerate(line.cells):
                cells[at] = "; ".join(filter(None, (cells[at], cell))) if line.kind else _joined([cells[at], cell])
        else:
            # The line break was inside a cell, so the cells after it are the row's next ones.
            cells[-1:] = [_joined([cells[-1], line.cells[0]]), *line.cells[1:]]
    return cells


def _without_padding(found: FoundTable, rows: list[list[str]], roll_at: int) -> list[list[str]]:
    """The rows without the empty cells that come of lining columns up with several tabs."""
    header = found.headers[-1]
    count = len(header.filled) - (1 if header.cell(roll_at) else 0)
    filled = [len(list(filter(None, row))) for row in rows]
    is_padded = "\t\t" in "\t".join(header.cells).strip()
    fits = max(filled) == count and (is_padded or min(filled) == count)
    if fits and any(row[1:].count("") for row in rows):
        places = [at for at, cell in enumerate(header.cells) if cell and at != roll_at]
        placed = [dict(zip(places, filter(None, row), strict=False)) for row in rows]
        return [[row.get(at, "") for at in range(len(header.cells))] for row in placed]
    return rows


def _header_cells(line: SourceLine, roll_at: int, used: list[int], width: int) -> list[str]:
    cells = list(line.cells) if line.edge else [without_markup(piece) for _, piece in line.pieces]
    while cells and not cells[-1]:
        cells.pop()
    names_rolls = bool(cells) and (words.heads_rolls(cells[0]) or bool(words.words_in(line.text) & words.RESULT))
    lacks_its_corner = roll_at == 0 and len(cells) == len(used) > 1 and all(cells) and not names_rolls
    return ["", *cells] if lacks_its_corner else cells + [""] * (width - len(cells))


def _headings(tiers: list[list[str]], roll_at: int, width: int) -> tuple[list[str], str]:
    """Headers of several lines, as one heading for each column and what they all have over them."""
    parts: list[list[str]] = [[] for _ in range(width)]
    over = ""
    for number, tier in enumerate(tiers, 1):
        names = {cell for at, cell in enumerate(tier) if cell and at != roll_at}
        if len(names) == 1 and number < len(tiers) and any(tiers[-1][roll_at + 1 :]):
            over = names.pop()
            continue
        for at, cell in enumerate(tier[:width]):
            # A heading that spans columns is written only in the first.
            spanning = next((each for each in reversed(tier[roll_at + 1 : at + 1]) if each), "")
            name = cell or (spanning if number < len(tiers) and tiers[-1][at : at + 1] != [""] else "")
            if name and name not in parts[at]:
                parts[at].append(name)
    return [" ".join(each).removesuffix(":") for each in parts], over


def _joined(parts: list[str]) -> str:
    text = ""
    for part in filter(None, parts):
        is_split_word = bool(re.search(r"[^\W\d]-$", text)) and part[0].islower()
        text += part if is_split_word or not text else f" {part}"
    return text


def _split_at_wide_spaces(found: FoundTable) -> Cells | None:
    """The cells, if the columns are lined up with spaces."""
    header, rows = found.header, [row[0].pieces for row in found.rows]
    if not all(whole_range(without_markup(pieces[0][1])) for pieces in rows):
        return None
    heads = header.pieces if header else [(start, "") for start, _ in rows[0]]
    if header and not words.heads_rolls(heads[0][1]) and heads[0][0] > rows[0][0][0] + len(rows[0][0][1]):
        heads.insert(0, (0, ""))
    if len(heads) < 3 or all(len(pieces) < 3 for pieces in rows):
        return None
    if not header and {len(pieces) for pieces in rows} != {len(heads)}:
        return None
    cells = []
    for row, pieces in zip(found.rows, rows, strict=True):
        own = [without_markup(text) for _, text in pieces[1:]] if len(pieces) == len(heads) else [""] * (len(heads) - 1)
        loose = [] if len(pieces) == len(heads) else pieces[1:]
        for start, text in (*loose, *(piece for line in row[1:] for piece in line.pieces)):
            at = min(range(len(own)), key=lambda at: abs(heads[at + 1][0] - start))
            own[at] = _joined([own[at], without_markup(text)])
            runs_on = at + 2 < len(heads) and start + len(text) > heads[at + 2][0] + 1
            if abs(heads[at + 1][0] - start) > 3 or runs_on:
                found.doubt(row[0], "its cells do not line up with the header, so their columns were guessed.")
        cells.append(own)
    return Cells([without_markup(text) for _, text in heads[1:]], cells, [""] * len(cells), heads[0][1])


def _split_at_single_spaces(found: FoundTable, header: SourceLine, texts: list[str]) -> Cells | None:
    """The cells, if one space divides the columns, as in text copied from a PDF."""
    names = [word for word in re.sub(r"\(\W*\)", " ", words.without_dice(header.text)).split() if word != "-"]
    names = re.sub(r" \+(?= |$)", "+", " ".join(names)).split()
    while names and words.is_only(names[0].split("/")[0], words.ANY_ROLL | {"modified"}):
        names.pop(0)
    said = words.words_in(" ".join(names))
    if (
        len(names) < 2
        or said & (words.RESULT | words.FILLER | words.ROLL)
        or (said and said <= words.PART | words.REMARK)
    ):
        return None
    rows = [text.split() for text in texts]
    is_even = all(len(row) == len(names) for row in rows)
    is_likely = len(names) > 2 or len(said & words.CHOICE) > 1 or not said
    if is_even and (is_likely or {row[0] for row in rows} & {row[1] for row in rows}):
        return Cells(names, rows, [""] * len(rows))
    rows = [words.phrases(text) for text in texts]
    names = _grouped(names, {len(row) for row in rows})
    if is_likely and all(len(row) == len(names) for row in rows):
        found.doubt(header, f"only single spaces divide the columns {listing(names)}, so their cells were guessed.")
        return Cells(names, rows, [""] * len(rows))
    if is_likely or is_even or said & words.CHOICE:
        cause = f"the header seems to name {len(names)} columns, {listing(names)}, which cannot be told apart"
        found.doubt(header, f"{cause}. Each row was read as one result: put a | between the cells to divide them.")
    return None


def _grouped(names: list[str], widths: set[int]) -> list[str]:
    """The header's words in equal groups, as for "Light Flak Heavy Flak" over rows of two cells."""
    count = min(widths)
    if len(widths) > 1 or count < 2 or len(names) % count:
        return names
    size = len(names) // count
    return [" ".join(names[at : at + size]) for at in range(0, len(names), size)]


def build_table(
    found: FoundTable, cells: Cells, fit: DiceFit, options: Options, loose: list[SourceLine]
) -> tuple[Table, list[SourceLine]]:
    """The table, and the notes that no row cites."""
    results = _read_results(found, cells, options.columns)
    # A wiki gathers its footnotes at the foot of the page.
    marked = words.footnotes([line for line in loose if line.text.startswith("[")]) | words.footnotes(
        found.shared or found.notes
    )
    cited: list[SourceLine] = []

    def ruling(text: str, remark: str = "") -> str:
        notes = [line for mark in dict.fromkeys(words.cited_in(f"{text} {remark}")) for line in marked.get(mark, [])]
        cited.extend(notes)
        return " ".join(filter(None, [remark, *(line.text for line in notes)]))

    rows = {}
    for (line, *_), band, texts, remark in zip(found.rows, fit.bands, results.texts, results.remarks, strict=True):
        by_the_range = line.cell(line.roll_at) if line.edge else line.text.split()[0]
        if results.columns:
            own = [_result_cell(line, text, ruling(text)) for text in texts]
            rows[band] = Row(in_=dict(zip(results.columns, own, strict=True)), ruling=ruling(by_the_range, remark))
        else:
            text = _sole_text(found, line, texts[0] or remark)
            cell = _result_cell(line, text, ruling(f"{by_the_range} {texts[0]}", remark))
            rows[band] = Row(text=cell.text, do=cell.do, pin=cell.pin, ruling=cell.ruling)
    modifiers, is_explained = words.read_modifiers(found, is_needed=bool(fit.beyond))
    if fit.beyond and not options.dice:
        _doubt_rows_beyond_dice(found, fit, is_explained)
    notes = [line for line in (*found.intro, *found.notes) if line not in cited and not words.is_notes_heading(line)]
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


def _sole_text(found: FoundTable, line: SourceLine, text: str) -> str:
    if not text and not line.edge:
        cause = f"{line.band} is a range but has no result, as when a PDF is copied column by column"
        raise Refusal(line.message(f"{cause}. Put each result on the line of its range."))
    if not text:
        found.doubt(line, f"row {line.band} is empty, and was read as no result.")
    return text or "-"


def _result_cell(line: SourceLine, text: str, ruling: str) -> Cell:
    """A result with its effect. "2 hits" is applied, "Miss" does nothing, and all else is pinned."""
    if len(text) > limits.TEXT_LENGTH:
        cause = f"the result is longer than the limit of {limits.TEXT_LENGTH:,} characters"
        raise Refusal(line.message(f"{cause}. Cut it."))
    hits = _HITS.fullmatch(text)
    count = int(_IN_WORDS.get(hits[1].lower(), hits[1])) if hits else None
    if count and count <= limits.BOXES:
        return Cell(text=text, do=(Effect(hits=count),), ruling=ruling)
    is_nothing = _is_blank(text) or count == 0 or bool(_NOTHING.fullmatch(text))
    return Cell(text=text, pin=not is_nothing, ruling=ruling)


def _doubt_rows_beyond_dice(found: FoundTable, fit: DiceFit, is_explained: bool) -> None:
    line = next(row[0] for row, band in zip(found.rows, fit.bands, strict=True) if band & fit.beyond)
    if not is_explained:
        cause = f"a {fit.dice.dice} cannot roll {fit.beyond} and nothing says what is added, so a modifier is asked for"
        found.doubt(line, f"{cause}. If the dice are others, name them with --dice.")
    written = union(fit.bands)
    holes = Band(((written.runs[0][0], written.runs[-1][1]),)) - written
    if holes and not fit.dice.reads_digits:
        found.doubt(line, f"there is no row for {holes}. That total will count as the next one towards the dice.")


class Results(NamedTuple):
    columns: dict[str, Column]
    column_by: str
    texts: list[list[str]]
    """For each row, one for each column, or just one."""
    remarks: list[str]


def _is_blank(text: str) -> bool:
    return not text.strip("-–—−·. ")


def _read_results(found: FoundTable, cells: Cells, has_columns: bool | None) -> Results:
    everything = range(len(cells.headings))
    counters = [at for at in everything if _is_row_counter(cells, at)]
    remarks = [at for at in everything if words.is_only(cells.headings[at], words.REMARK)]
    own = [at for at in everything if at not in (*counters, *remarks)]
    if not any(row[at] for row in cells.rows for at in own):
        own, remarks = remarks, []
    choices = _choice_columns(found, cells, own, has_columns)
    parts = [at for at in own if at not in choices]
    texts = []
    for row, label in zip(cells.rows, cells.labels, strict=True):
        shared = [label, *(_part(cells.headings[at], row[at], is_alone=len(own) == 1) for at in parts)]
        if choices:
            texts.append(["" if _is_blank(row[at]) else _sentence([*shared, row[at]]) for at in choices])
        else:
            texts.append([_sentence(shared) or next((row[at] for at in own if row[at]), "")])
    notes = [" ".join(row[at] for at in remarks if not _is_blank(row[at])) for row in cells.rows]
    if len(choices) > limits.COLUMNS:
        raise Refusal(found.first.message(f"the table has more than the limit of {limits.COLUMNS} columns. Split it."))
    names = _column_names(found, [cells.headings[at] for at in choices])
    return Results(_columns(names), _column_chooser(found, cells) if names else "", texts, notes)


def _is_row_counter(cells: Cells, at: int) -> bool:
    counts = [str(number) for number in range(1, len(cells.rows) + 1)]
    return words.is_only(cells.headings[at], words.COUNTER) and [row[at] for row in cells.rows] == counts


def _sentence(parts: list[str]) -> str:
    return " - ".join(dict.fromkeys(part for part in parts if not _is_blank(part)))


def _part(heading: str, cell: str, *, is_alone: bool) -> str:
    """One part of a result, with its heading where it would make no sense without."""
    is_clear = words.is_only(heading, _GENERAL) and re.search(r"[^\W\d]{2}", cell)
    return cell if is_alone or is_clear or not heading or _is_blank(cell) else f"{heading}: {cell}"


def _choice_columns(found: FoundTable, cells: Cells, own: list[int], has_columns: bool | None) -> list[int]:
    if len(own) < 2 or has_columns is not None:
        return own if has_columns and len(own) > 1 else []
    headings = {at: cells.headings[at] for at in own}
    parts = [at for at in own if words.is_only(headings[at], words.RESULT | words.PART)]
    others = [at for at in own if at not in parts and headings[at]]
    known = [at for at in others if words.words_in(headings[at]) & words.CHOICE or re.search("[0-9]", headings[at])]
    line = found.header or found.first
    # A heading that spans several columns names none of them.
    is_unnamed = len({headings[at] for at in own} - {""}) < 2
    if is_unnamed or (len(others) > 1 and not all(headings.values())):
        if _are_alike(cells, own) or not is_unnamed or (len(own) > 2 and not found.headers):
            cause = f"the rows have {len(own)} cells but no heading for each, so they were joined into one result"
            found.doubt(line, f"{cause}. If they are columns to choose between, use --columns.")
        return []
    has_a_result = any(words.words_in(headings[at]) & words.RESULT for at in parts)
    if len(others) < 2:
        return own if not has_a_result and len(others) == 1 and _are_alike(cells, own) and known else []
    # Figures, dice and blanks are alike whether they are columns to choose between or, say, a gun's statistics.
    worded = [[cell if _is_worded(cell) else "" for cell in row] for row in cells.rows]
    is_sure = len(known) > 1 or _are_alike(cells._replace(rows=worded), others) or bool(cells.over and not has_a_result)
    if has_a_result and len(known) < 2:
        return []
    if not is_sure:
        cause = f"{listing(headings[at] for at in own)} were read as columns, of which each roll uses one"
        found.doubt(line, f"{cause}. If they are parts of one result, use --no-columns.")
        return own
    return [at for at in own if at in others or (at > others[0] and not words.words_in(headings[at]) & words.RESULT)]


def _is_worded(cell: str) -> bool:
    return bool(words.words_in(words.without_dice(cell))) and not _NOTHING.fullmatch(cell)


def _are_alike(cells: Cells, columns: list[int]) -> bool:
    """Whether the columns hold the same results on different rolls, as columns to choose between do."""
    # "1 hit" and "3 hits" count as the same.
    held = [
        {re.sub(r"[0-9]+", "#", row[at].casefold()).rstrip("s.") for row in cells.rows if row[at]} for at in columns
    ]
    is_merged = all(len({row[at] for at in columns}) == 1 for row in cells.rows)
    shared = sum(any(one & other for other in held if other is not one) for one in held)
    return shared * 3 >= len(held) * 2 and not is_merged


def _column_names(found: FoundTable, headings: list[str]) -> list[str]:
    names: list[str] = []
    for number, heading in enumerate(headings, 1):
        name = heading.replace("−", "-")[: limits.NAME_LENGTH - 5].strip() or str(number)
        while column_word(name) in map(column_word, names):
            name = f"{name[: limits.NAME_LENGTH - 10]} ({number})"
            found.doubt(found.headers[-1], f"two columns have the same heading, so one was called {name}.")
        names.append(name)
    return names


def _columns(names: list[str]) -> dict[str, Column]:
    roles = [name.lower().removesuffix("s") for name in names]
    if sorted(roles) == ["bomber", "fighter"]:
        return {name: Column(if_=role) for name, role in zip(names, roles, strict=True)}
    bands = [_column_band(name) for name in names]
    if all(bands) and never_overlap(bands) and not any(re.search("[0-9][:/][0-9]", name) for name in names):
        return {name: Column(band=str(band)) for name, band in zip(names, bands, strict=True)}
    return dict.fromkeys(names, Column())


def _column_band(heading: str) -> Band:
    """The numbers that choose a column, from a heading like "4-6", "+2", "4-6 hexes" or "Near (1-3)"."""
    bracketed = re.search(r"\(([^()]*)\)$", heading)
    counted = re.sub(r' ?(hex(es)?|inch(es)?|in|cm|yds|yards|ft|guns?|["”])$', "", heading, flags=re.IGNORECASE)
    return whole_range(counted.removeprefix("+")) or whole_range(bracketed[1] if bracketed else "")


def _column_chooser(found: FoundTable, cells: Cells) -> str:
    """The word for what picks the column, if the table gives one."""
    last = found.intro[-1] if found.intro else None
    over = cells.over or (last.text if last and last.edge and words.could_be_title(last) else "")
    if dice := words.dice_in(over):
        return f"roll of {over[dice[0].start : dice[0].end].lower().replace(' d', 'd')}"
    by = re.search(r"\(by ([\w ]+)\)", found.title_text)
    over = over or (by[1] if by else "")
    return over.lower() if len(over) <= 30 and not words.is_only(over, words.RESULT) else ""
