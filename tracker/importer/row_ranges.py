"""Finding the range of rolls that each line starts with, and numbering lists that were published without any."""

import re
from collections.abc import Iterator

from attrs import evolve

from tracker.importer import words
from tracker.importer.datatypes import SourceLine
from tracker.importer.dice import SINGLE_DICE, readings_of
from tracker.importer.layouts import put_ranges_first, turn_upright
from tracker.importer.ranges import (
    are_single,
    follows,
    glued_rows,
    is_chain,
    leading_ranges,
    range_from_date,
    whole_range,
)
from tracker.model import limits
from tracker.model.bands import Band, band_of
from tracker.model.text import quoted, spans
from tracker.rulebook.tables import Table

_FROM_DATE = "{} was recovered from the date {}. If that is wrong, type it again as text."
_CITATION = re.compile(r"(.*?[0-9+]) ?(\*+|[†‡]|\([a-z]\)|\[\w{1,2}\])")
_MODIFIER = re.compile(r"[-−–+][0-9#]+:? (if|for|per|when|to|vs)\b", re.IGNORECASE)


def find_row_ranges(lines: list[SourceLine]) -> list[SourceLine]:
    lines = [_as_text_if_a_modifier(line) for line in _without_plus_signs(put_ranges_first(lines))]
    marked = [line for block in _blocks(lines) for line in _ranges_in_cells(turn_upright(block))]
    return _ranges_in_text(_with_bracketed_bands([_faulted_if_mangled(line) for line in marked]))


def _faulted_if_mangled(line: SourceLine) -> SourceLine:
    if line.band or not line.is_wide or not re.fullmatch(r"[0-9][0-9 ./:,%–-]*", cell := line.cell(line.roll_at)):
        return line
    remedy = "A spreadsheet may have turned it into a date or a decimal: type it again as text, like 1-3."
    return evolve(line, fault=line.message(f"{quoted(cell)} is not a range. {remedy}"))


def _blocks(lines: list[SourceLine]) -> Iterator[list[SourceLine]]:
    """The lines in groups of at most one grid each."""
    block: list[SourceLine] = []
    has_rows = False
    for line in lines:
        is_header = line.is_wide and (line.kind == "header" or words.is_header(line)) and not whole_range(line.cell(0))
        has_ranges = line.is_wide and any(map(_cell_range, line.cells))
        is_apart = has_rows and line.follows_gap and (not line.is_wide or len(line.cells) != len(block[-1].cells))
        is_introduced = has_rows and not block[-1].edge and block[-1].text.endswith(":")
        starts_a_grid = is_header or (is_introduced and line.is_wide and not has_ranges)
        if line.kind == "heading" or is_apart or (has_rows and starts_a_grid):
            yield block
            block, has_rows = [], False
        block.append(line)
        has_rows = has_rows or (has_ranges and not is_header)
    yield block


def _cell_range(cell: str) -> Band:
    cited = _CITATION.fullmatch(cell)
    return range_from_date(cell) or whole_range(cited[1] if cited else cell)


def _ranges_in_cells(block: list[SourceLine]) -> list[SourceLine]:
    grid = [line for line in block if line.is_wide or (len(line.filled) > 1 and whole_range(line.filled[0]))]
    if not grid:
        return block
    headers = [line for line in grid[:4] if not _cell_range(line.filled[0]) or line.kind == "header"]
    headers = [line for line in headers if not _cell_range(line.cell(0))]
    if bounds := _bounds(headers):
        return [_from_bounds(line, *bounds) for line in block]
    at = _roll_column(grid, headers)
    labelled = [band for band, label in (_labelled(line.cell(0)) for line in grid) if band and label]
    if at is None or (at and is_chain(labelled)):
        return _from_labels(block, grid)
    return [_from_cell(line, at) if len(line.cells) > 1 else line for line in block]


def _roll_column(grid: list[SourceLine], headers: list[SourceLine]) -> int | None:
    width = max(len(line.cells) for line in grid)
    counts = [sum(bool(_cell_range(line.cell(at))) for line in grid) for at in range(width)]
    ranged = [at for at in range(width) if counts[at] and counts[at] * 2 >= max(counts) - 2]
    named = [at for at in ranged if any(words.heads_rolls(line.cell(at)) for line in headers)]
    counters = [at for at in ranged if any(words.is_only(line.cell(at), words.COUNTER) for line in headers)]
    chains = [at for at in ranged if is_chain([band for line in grid if (band := _cell_range(line.cell(at)))])]
    if 0 in ranged and (0 in named or not named or (0 not in counters and not set(named) & set(chains))):
        return 0
    for at in (*named, *ranged):
        if at in named or counts[at] * 2 >= len(grid):
            return at
    return None


def _from_cell(line: SourceLine, at: int) -> SourceLine:
    cell = line.cell(at)
    if not (band := _cell_range(cell)):
        return evolve(line, roll_at=at)
    rest = [*line.cells[:at], "", *line.cells[at + 1 :]]
    doubt = _FROM_DATE.format(band, cell) if range_from_date(cell) else line.doubt
    return evolve(line, band=band, rest=tuple(rest), roll_at=at, doubt=doubt)


def _bounds(headers: list[SourceLine]) -> tuple[int, int] | None:
    """The columns of a row's lowest and highest rolls, as under Min and Max."""
    for header in headers:
        low, high = (
            [at for at, cell in enumerate(header.cells) if words.is_only(cell, kind, words.ROLL)]
            for kind in (words.LOWER_BOUND, words.UPPER_BOUND)
        )
        if low and high and not any(words.is_only(cell, words.ROLL, words.MAYBE_ROLL) for cell in header.cells):
            return low[0], high[0]
    return None


def _from_bounds(line: SourceLine, low: int, high: int) -> SourceLine:
    if len(line.cells) <= max(low, high):
        return line
    cells = list(line.cells)
    cells[low] = " to ".join(filter(None, (cells[low], cells[high]))) if whole_range(cells[low]) else "Roll"
    del cells[high]
    return _from_cell(evolve(line, cells=tuple(cells)), low - 1 if high < low else low) if line.is_wide else line


def _labelled(cell: str) -> tuple[Band, str]:
    """A range that shares its cell with a name: "WINGS 11-30%", "Wings (3-4)" or "3-4 Wings"."""
    for space in re.finditer(" ", cell[:60]):
        if band := whole_range(cell[space.end() :]):
            return band, cell[: space.start()].rstrip(":")
    return next(iter(leading_ranges(cell)), (Band(), ""))


def _from_labels(block: list[SourceLine], grid: list[SourceLine]) -> list[SourceLine]:
    read = {line: _labelled(line.cell(0)) for line in grid if not words.is_header(line)}
    bands = [band for band, _ in read.values() if band]
    is_named = any(words.is_header(line) for line in grid) or not are_single(bands)
    if not is_chain(bands) or not is_named:
        return block
    return [
        evolve(line, band=read[line][0], rest=(read[line][1], *line.cells[1:])) if line in read else line
        for line in block
    ]


def _with_bracketed_bands(lines: list[SourceLine]) -> list[SourceLine]:
    """Joins a bracketed range to the name above it, as "(2-5)" under "grazed": it ends that title."""
    done: list[SourceLine] = []
    for at, line in enumerate(lines):
        if done and _ends_a_title(line, done[-1], lines[max(at - 8, 0) : at + 9]):
            done[-1] = evolve(done[-1], cells=(f"{done[-1].text} {line.text}",), kind="heading")
        else:
            done.append(line)
    return done


def _ends_a_title(line: SourceLine, above: SourceLine, near: list[SourceLine]) -> bool:
    if line.follows_gap or line.is_wide or not line.text.startswith("(") or not whole_range(line.text):
        return False
    is_a_name = len(above.text) < 40 and not above.text.endswith((".", ":")) and not leading_ranges(above.text)
    return is_a_name and any(not each.text.startswith("(") and leading_ranges(each.text) for each in near)


def _ranges_in_text(lines: list[SourceLine]) -> list[SourceLine]:
    headings = [found[0][0] for line in lines if line.kind == "heading" and (found := leading_ranges(line.text))]
    headings_are_rows = is_chain(headings[:3]) and not are_single(headings)
    done, later = list[SourceLine](), Band()
    for line in reversed(lines):
        if not line.band and not line.is_wide and (line.kind != "heading" or headings_are_rows):
            line = _from_text(line, later)
        later = line.band or later
        done.append(line)
    return done[::-1]


def _from_text(line: SourceLine, later: Band) -> SourceLine:
    """A line of plain text with its range, if it starts with one. `later` is the next range down the page."""
    word, _, rest = line.text.partition(" ")
    if rest and (band := range_from_date(word)) and (follows(band, later) or not later):
        return evolve(line, band=band, rest=(rest,), doubt=_FROM_DATE.format(band, word))
    first, *others = re.split(" {2,}", line.spaced.strip())
    is_set_apart = len(others) > 1 and whole_range(first) and line.text.startswith(first)
    readings = [(whole_range(first), line.text[len(first) :].strip())] if is_set_apart else leading_ranges(line.text)
    if not readings or _MODIFIER.match(line.text):
        return line
    band, rest = readings[0]
    if band & later:
        # In "2 - 3 men wounded" over a row for 3, the 3 counts the men.
        band, rest = next(
            (each for each in readings if follows(each[0], later) and each[1][:1] in "-0123456789"), readings[0]
        )
    if _is_numbered_title(line, band, rest, later):
        return evolve(line, kind="heading") if line.follows_gap and not words.is_header(line) else line
    doubt = ""
    if (band, rest) != readings[0] and re.match(r"[0-9]+ ?[-–] ?[0-9]", line.text) and " - " not in line.text[:6]:
        doubt = f"{quoted(line.text)} was read as the row for {band}, since the next row is {later}."
    kind = "" if line.kind == "heading" else line.kind
    return evolve(line, band=band, rest=(rest,), edge="", kind=kind, doubt=doubt)


def _is_numbered_title(line: SourceLine, band: Band, rest: str, later: Band) -> bool:
    """ "2. Fire (d6)", "1943 Flak Table" and "2 D6 Result" start with a number, but the rows begin under them."""
    if not later or not band.is_one_number or not rest or rest[-1] in ".:":
        return False
    if later.lowest > min(band.lowest, 11) and not (later.lowest == 11 and "d66" in rest.lower()):
        return False
    is_title = line.follows_gap and (words.names_a_table(rest) or band.lowest > limits.DIE_SIDES) and len(rest) < 60
    is_header = words.is_header(line) and bool(re.match(r"[1-3] (d6|d10|dice|die)\b", line.text, re.IGNORECASE))
    return (is_title and not re.search(r"\b(on|see|again)\b", rest)) or is_header


def _without_plus_signs(lines: list[SourceLine]) -> list[SourceLine]:
    """Drops the + from rows that run on from 0 to +1 and +2. Anywhere else those are modifiers."""
    done, last = list[SourceLine](), Band()
    for line in lines:
        first = line.cell(0).removeprefix("+")
        band = whole_range(first) or next((band for band, _ in leading_ranges(first)), Band())
        goes_on = first != line.cell(0) and follows(last, band)
        done.append(evolve(line, cells=(first, *line.cells[1:]), spaced="") if goes_on else line)
        last = band if goes_on or 0 in band else Band()
    return done


def _as_text_if_a_modifier(line: SourceLine) -> SourceLine:
    """Makes plain text of a modifier that is printed in the same grid as the rows."""
    text = " ".join(line.filled)
    is_a_modifier = len(line.filled) == 2 and _MODIFIER.match(text) and not text.lower().split()[1].startswith("to")
    return evolve(line, cells=(text,), edge="") if is_a_modifier else line


def number_lists(lines: list[SourceLine], dice: list[Table]) -> list[SourceLine]:
    """Numbers each list that fits a die. Beside numbered tables, that must be a die that is named for it."""
    sections = list(_sections(lines))
    is_alone = not any(_is_numbered(body) for _, body in sections)
    done: list[SourceLine] = []
    for head, body in sections:
        items, after = _items(body)
        if not head and _is_titled(items):
            head, body, items = body[:1], body[1:], items[1:]
        named = dice or [each for line in head for said in words.dice_in(line.text) for each in readings_of(said)[:1]]
        is_unnumbered = not _is_numbered(body) and len(items) > 1 and not _is_a_grid_or_prose(head, items)
        if is_unnumbered and (fitting := _dice_for_count(named, len(items), is_alone)):
            doubt = ""
            if not (named and is_alone) or any(item.band for item in items):
                doubt = f"these {len(items)} results have no numbers, and were numbered in order as a {fitting.dice}."
            faces = sorted(fitting.results())
            rows = [evolve(item, band=band_of([face])) for item, face in zip(items, faces, strict=True)]
            done += [*head, evolve(rows[0], doubt=doubt), *rows[1:], *after]
        elif is_unnumbered and is_alone and len(sections) == 1 and named and len(items) > 2:
            done += [*head, evolve(body[0], fault=_why_dice_do_not_fit(items, named[0])), *body[1:]]
        else:
            done += [*head, *body]
    return done


def _is_titled(items: list[SourceLine]) -> bool:
    """Whether the first line is one too many for any die, and reads like a title."""
    is_one_over = len(items) - 1 in (6, 8, 10, 12, 20)
    return is_one_over and words.is_only(items[0].text, words.RESULT | words.PART)


def _sections(lines: list[SourceLine]) -> Iterator[tuple[list[SourceLine], list[SourceLine]]]:
    """The lines divided at titles, each part as its title and header, and the lines under them."""
    head, body = list[SourceLine](), list[SourceLine]()
    for at, line in enumerate(lines):
        stands_alone = at == 0 and len(lines) > 2 and lines[1].follows_gap and not lines[2].follows_gap
        is_title = not line.band and (stands_alone or (line.follows_gap and words.is_table_title(line)))
        is_header = not body and (line.kind == "header" or words.is_header(line) or _heads_results(line))
        if body and (is_title or line.kind == "heading"):
            yield head, body
            head, body = [], []
        says_how = bool(words.dice_in(line.text)) or bool(words.words_in(line.text) & {"when", "each"})
        says_to_roll = says_how and line.text.lower().startswith(("roll", "throw"))
        if is_title or line.kind == "heading" or is_header or (says_to_roll and not body):
            head.append(line)
        else:
            body.append(line)
    yield head, body


def _heads_results(line: SourceLine) -> bool:
    is_a_result = words.is_only(line.text, frozenset({"damage"}), words.PART)
    return words.is_only(line.text, words.RESULT | words.REMARK, words.PART) and not is_a_result


def _is_numbered(body: list[SourceLine]) -> bool:
    """Whether the lines have their own numbers. A few that start with a count, as "2 crew killed", do not tell."""
    ranged = [line for line in body if line.band]
    is_counted = any(line.edge or len(line.band.closed) > 1 or 1 in line.band for line in ranged)
    is_glued = bool(glued_rows(body))
    return is_glued or len(ranged) * 3 > len(body) or (is_counted and (len(ranged) > 1 or bool(ranged[0].edge)))


def _is_a_grid_or_prose(head: list[SourceLine], items: list[SourceLine]) -> bool:
    """Whether the items are looked up by name or by an unreadable roll, or go on with a sentence from above."""
    runs_on = not items[0].kind and not items[0].follows_gap and items[0].text[0].islower()
    has_own_header = any(line.is_wide and not _heads_results(line) for line in head)
    is_regular = len({len(item.filled) for item in items}) == 1 and len(items[0].filled) > 2
    return has_own_header or is_regular or (runs_on and len({item.text[-1] == "." for item in items}) > 1)


def _items(body: list[SourceLine]) -> tuple[list[SourceLine], list[SourceLine]]:
    """The results, each on one line, and what comes after them."""
    has_bullets, has_cells = any(line.kind == "bullet" for line in body), any(line.edge for line in body)
    is_spaced_out = all(line.follows_gap for line in body[1:3])
    items: list[SourceLine] = []
    for at, line in enumerate(body):
        if has_bullets or has_cells:
            is_new = line.kind == "bullet" if has_bullets else bool(line.edge)
        else:
            is_lower = line.text[0].islower() and not body[0].text[0].islower()
            is_new = not items or not (
                is_lower or line.indent > items[0].indent + 1 or words.is_unfinished(items[-1].text)
            )
        if items and (words.is_note(line) or (line.follows_gap and not (is_new and (is_spaced_out or line.edge)))):
            return items, body[at:]
        if is_new:
            items.append(evolve(line, rest=(line.text,), edge="", spaced=line.spaced[: line.indent] + "."))
        elif items:
            text = f"{items[-1].text} {line.text}"
            items[-1] = evolve(items[-1], cells=(text,), rest=(text,))
    return items, []


def _dice_for_count(named: list[Table], count: int, is_alone: bool) -> Table | None:
    common = [Table(dice=dice) for dice in SINGLE_DICE] if is_alone and count > 3 else []
    return next((table for table in named or common if len(table.results()) == count), None)


def _why_dice_do_not_fit(items: list[SourceLine], dice: Table) -> str:
    missing = sorted(dice.results())[len(items) :]
    cause = f"there is no row for {spans(missing)}" if missing else "there are too many"
    return items[0].message(f"these {len(items)} unnumbered rows do not fit a {dice.dice}: {cause}. Number the rows.")
