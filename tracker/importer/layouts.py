"""Tables in unusual layouts, rearranged so that each line is one range and its results."""

import re
from collections.abc import Callable
from itertools import groupby, pairwise, zip_longest

from attrs import evolve

from tracker.importer import words
from tracker.importer.datatypes import SourceLine
from tracker.importer.ranges import (
    GLUED_RANGE,
    ROW_BREAK,
    are_single,
    follows,
    glued_rows,
    is_chain,
    is_run_together,
    leading_ranges,
    never_overlap,
    spans_dice,
    whole_range,
)
from tracker.model import limits
from tracker.model.bands import OPEN, Band, union

_WIDEST, _LONGEST_CELL = 30, 40
_RANGE_LAST = re.compile(r"(\D.{0,60}?)[ .:=…]+(\(?[0-9][0-9 ,+–-]*%?\)?)")
_LONGEST_START = 40
_CAPITAL_HEADING = re.compile(r"(?:(?<=[a-z.])|(?<=[+-][0-9])) (?=[A-Z]{5,} )")
"""The space before a heading in capitals."""


# Tables that were copied with one cell to a line.


def unstack(lines: list[SourceLine]) -> list[SourceLine]:
    """Puts cells that stand one to a line back into rows. `lines` must still have its empty lines."""
    done: list[SourceLine] = []
    starts = [at for at, line in enumerate(lines[:-1]) if line.is_wide and any(map(whole_range, line.cells))]
    if sum(_is_lone_cell(lines[at + 1]) for at in starts) >= max(len(starts) * 0.6, 3):
        # Most rows start on one line and go on with one cell to a line.
        lines = _with_lone_cells_joined(lines, lambda last: last[-2].is_wide and last[-2].edge == "closed")
    lines = _with_lone_cells_joined(lines, _fills_a_short_row)
    for is_row, group in groupby(lines, lambda line: len(line.cells) > 1 and bool(line.text)):
        stretch = list(group)
        done += stretch if is_row else _unstacked(stretch)
    return done


def _is_lone_cell(line: SourceLine) -> bool:
    return line.edge == "closed" and len(line.cells) == 1 and bool(line.text) and "|" in line.spaced


def _with_lone_cells_joined(lines: list[SourceLine], belongs: Callable[[list[SourceLine]], bool]) -> list[SourceLine]:
    """Adds a lone cell to the row above it, where `belongs` holds of the last three lines down to that cell."""
    done: list[SourceLine] = []
    for line in lines:
        if done and _is_lone_cell(line) and belongs([*done[-2:], line]):
            done[-1] = evolve(done[-1], cells=(*done[-1].cells, line.text))
        else:
            done.append(line)
    return done


def _fills_a_short_row(lines: list[SourceLine]) -> bool:
    if len(lines) < 3:
        return False
    full, row, cell = lines
    is_one_short = all((*full.cells, *row.cells)) and len(full.cells) - 1 == len(row.cells) > 2
    return row.edge == "closed" and is_one_short and not words.names_a_table(cell.text)


def _unstacked(stretch: list[SourceLine]) -> list[SourceLine]:
    ranged = [at for at, line in enumerate(stretch) if whole_range(line.text)]
    has_bars = sum(any(line.spaced.rstrip().endswith("|") for line in stretch[at : at + 2]) for at in ranged) > 1
    lines = _joined_at_bars(stretch) if has_bars else stretch
    places = [at for at, line in enumerate(lines) if line.text]
    cells, at = [lines[place] for place in places], 0
    done, copied = list[SourceLine](), 0
    while at < len(cells):
        rows = _stacked_across(cells, at) or _rolls_down(cells, at, has_bars)
        if not rows:
            at += 1
            continue
        done += lines[copied : places[at]]
        for row in rows:
            # A row may have two names, side by side.
            names = len(row) - len(rows[0]) + 1
            texts = (" / ".join(cell.text for cell in row[:names]), *(cell.text for cell in row[names:]))
            done.append(evolve(row[0], cells=texts, edge="closed", kind=""))
        at += sum(map(len, rows))
        copied = places[at - 1] + 1
    return done + lines[copied:]


def _joined_at_bars(stretch: list[SourceLine]) -> list[SourceLine]:
    """Where a bar ends each cell, the lines up to it are that cell."""
    lines, waiting, has_begun = list[SourceLine](), list[SourceLine](), False
    for line in stretch:
        has_begun = has_begun or bool(whole_range(line.text)) or words.is_only(line.text, words.ROLL)
        if line.edge != "closed":
            (waiting if has_begun else lines).append(line)
            continue
        starts_a_row = line.spaced.lstrip().startswith("|") and bool(line.text)
        if waiting and words.heads_rolls(line.text) and words.is_only(waiting[-1].text, words.ROLL):
            # "DIE" over "ROLL" is one cell.
            lines, waiting = lines + waiting[:-1], waiting[-1:]
        elif starts_a_row or whole_range(line.text) or words.heads_rolls(line.text):
            lines, waiting = lines + waiting, []
        parts = [part for part in (*waiting, line) if part.text] or [line]
        lines.append(evolve(parts[0], cells=(" ".join(part.text for part in parts),), edge="", spaced=""))
        waiting, has_begun = [], has_begun or bool(line.text)
    return lines + waiting


def _rolls_down(cells: list[SourceLine], start: int, has_bars: bool) -> list[list[SourceLine]]:
    """The rows that stacked cells make, if a header or a first range is at `start`."""
    widths = range(2 if has_bars else 3, _WIDEST)
    if words.heads_rolls(cells[start].text):
        widths = range(widths.start, _room_for_a_header(cells, start))
        shapes = [(width, count + 1) for width in widths if (count := _count_rows(cells, start + width, width)) > 1]
    elif has_bars and whole_range(cells[start].text):
        before = [whole_range(cell.text) for cell in cells[max(start - _WIDEST, 0) : start]]
        alone = [width for width in widths if not any(before[-width:])]
        shapes = [(width, count) for width in alone if (count := _count_rows(cells, start, width)) > 2]
    else:
        shapes = []
    width, count = max(shapes, key=lambda shape: shape[1], default=(0, 0))
    return [cells[start + row * width : start + (row + 1) * width] for row in range(count)]


def _room_for_a_header(cells: list[SourceLine], start: int) -> int:
    """The bound on the width of a header at `start`. A title that names dice ends at the real header."""
    for width, cell in enumerate(cells[start + 1 : start + _WIDEST], 2):
        if cell.text != cells[start].text and words.is_only(cell.text, words.ROLL) and not words.dice_in(cell.text):
            return width
    return _WIDEST


def _count_rows(cells: list[SourceLine], start: int, width: int) -> int:
    """How many rows of that width have ranges that follow on, or 0 if the ranges go on at another width."""
    if start + width > len(cells):
        return 0
    last, end = whole_range(cells[start].text), start + width
    while end + width <= len(cells) and follows(last, whole_range(cells[end].text)):
        last, end = whole_range(cells[end].text), end + width
    for cell in cells[end : end + _WIDEST // 3]:
        if words.heads_rolls(cell.text):
            break
        if follows(last, whole_range(cell.text)):
            return 0
    return (end - start) // width


def _stacked_across(cells: list[SourceLine], start: int) -> list[list[SourceLine]]:
    """The rows that stacked cells make, if the header is the rolls and each row starts with a name or two."""
    if not words.is_only(cells[start].text, words.ROLL, words.MAYBE_ROLL | {"modified"}):
        return []
    end = _end_of_rolls(cells, start + 1)
    if end == start + 1:
        return []
    body = max((_named_rows(cells, end, names, end - start - 1) for names in (1, 2)), key=len)
    if not body or (len(body) == 1 and not words.is_only(body[0][0].text, words.RESULT | words.PART)):
        return []
    doubt = "the cells are one to a line, so where each row ends was guessed from the rolls."
    return [[evolve(cells[start], doubt=doubt), *cells[start + 1 : end]], *body]


def _end_of_rolls(cells: list[SourceLine], start: int) -> int:
    """Where a run of ranges that covers some dice ends, or `start` if there is none."""
    bands: list[Band] = []
    for cell in cells[start : start + _WIDEST]:
        if not (band := whole_range(cell.text)) or (bands and not follows(bands[-1], band)):
            break
        bands.append(band)
    return start + len(bands) if len(bands) > 2 and spans_dice(bands) else start


def _named_rows(cells: list[SourceLine], start: int, names: int, results: int) -> list[list[SourceLine]]:
    rows: list[list[SourceLine]] = []
    for first in range(start, len(cells) - names - results + 1, names + results):
        row = cells[first : first + names + results]
        if not all(map(_is_a_cell, row)) or (rows and not _is_next_name(row[names - 1].text, rows, names - 1)):
            break
        rows.append(row)
    return rows


def _is_a_cell(line: SourceLine) -> bool:
    return len(line.text) <= _LONGEST_CELL and not words.heads_rolls(line.text) and line.kind != "heading"


def _is_next_name(name: str, above: list[list[SourceLine]], at: int) -> bool:
    if before := whole_range(above[-1][at].text):
        return follows(before, whole_range(name))
    return all(name != cell.text for row in above for cell in row) and not whole_range(name)


# Plain text whose ranges do not start their lines.


def put_ranges_first(lines: list[SourceLine]) -> list[SourceLine]:
    return _with_ranges_first(_spaced_across(_with_results_paired(lines)))


def _with_results_paired(lines: list[SourceLine]) -> list[SourceLine]:
    """Pairs ranges with results, where all the ranges come first and then as many short results."""
    done, at = list[SourceLine](), 0
    while at < len(lines):
        end = _end_of_rolls(lines, at)
        results, after = _short_results(lines, end, end - at)
        if not results:
            done += lines[at : max(end, at + 1)]
            at = max(end, at + 1)
            continue
        rows = [
            evolve(line, cells=(line.text, result), edge="closed", follows_gap=False)
            for line, result in zip(lines[at:end], results, strict=True)
        ]
        doubt = "the ranges come first and their results after them, so they were paired in order."
        done += [evolve(rows[0], doubt=doubt), *rows[1:-1], evolve(rows[-1], number=lines[after - 1].number)]
        at = after
    return done


def _short_results(lines: list[SourceLine], start: int, count: int) -> tuple[list[str], int]:
    """Exactly `count` short results from `start` on, and where they end; or none."""
    results: list[str] = []
    at = start
    while count and at < len(lines) and _is_a_cell(lines[at]) and not lines[at].is_wide:
        line = lines[at]
        if whole_range(line.text) or words.is_note(line) or words.names_a_table(line.text):
            break
        if results and words.is_unfinished(results[-1]):
            results[-1] += f" {line.text}"
        else:
            results.append(line.text)
        at += 1
    return (results, at) if len(results) == count else ([], start)


def _spaced_across(lines: list[SourceLine]) -> list[SourceLine]:
    """Divides into cells a line such as "Roll 1-2 3-5 6", and those under it with a name and as many results."""
    done, width = list[SourceLine](), 0
    for line in lines:
        if width and (cells := _last_cells(line, width)):
            done.append(evolve(line, cells=cells, edge="closed"))
            continue
        if width and not line.follows_gap and not line.edge and len(line.pieces) > 2:
            cause = f"there are {width} rolls above, but fewer results. Put a dash in each empty cell."
            line = evolve(line, fault=line.message(cause))
        header = _rolls_in(line, lines[len(done) + 1 : len(done) + 2])
        width = len(header.cells) - 1 if header else 0
        done.append(header or line)
    return done


def _rolls_in(line: SourceLine, under: list[SourceLine]) -> SourceLine | None:
    found = None if line.edge else re.fullmatch(r"((?:\S+ ){1,3}?)((?:[0-9][0-9,+–-]* ){2,}[0-9][0-9,+–-]*)", line.text)
    if not found or not under or not words.heads_rolls(found[1].strip()):
        return None
    rolls = found[2].split()
    if not spans_dice([whole_range(each) for each in rolls]) or not _last_cells(under[0], len(rolls)):
        return None
    if leading_ranges(under[0].text) and (rolls[0], rolls[-1][:2]) != ("2", "12"):
        return None
    is_set_out = len(under[0].pieces) > len(rolls)
    doubt = "" if is_set_out else "only single spaces divide the cells, so they were counted back from each line's end."
    return evolve(line, cells=(found[1].strip(), *rolls), edge="closed", doubt=doubt)


def _last_cells(line: SourceLine, count: int) -> tuple[str, ...]:
    """The line as a name and `count` cells after it, or nothing."""
    if line.edge or line.kind or line.text.endswith(".") or words.is_note(line):
        return ()
    for parts in ([text for _, text in line.pieces], words.phrases(line.text)):
        if count < len(parts) <= count + 2:
            return (" ".join(parts[:-count]), *parts[-count:])
    return ()


def _with_ranges_first(lines: list[SourceLine]) -> list[SourceLine]:
    """Turns round rows that have the result before the range, as in "Engine 2-4"."""
    done: list[SourceLine] = []
    for is_ranged, group in groupby(lines, lambda line: bool(_range_last(line)[0])):
        stretch = list(group)
        read = [_range_last(line) for line in stretch] if is_ranged else []
        bands = [whole_range(rolls) for rolls, _ in read]
        if spans_dice(bands) and not are_single(bands):
            stretch = [
                evolve(line, cells=(f"{rolls}: {result}",), spaced="")
                for line, (rolls, result) in zip(stretch, read, strict=True)
            ]
        done += stretch
    return done


def _range_last(line: SourceLine) -> tuple[str, str]:
    found = None if line.edge or line.kind == "heading" else _RANGE_LAST.fullmatch(line.text)
    return (found[2].strip("()"), found[1].rstrip(" -")) if found and whole_range(found[2]) else ("", "")


# Grids whose rolls are not down the side.


def turn_upright(block: list[SourceLine]) -> list[SourceLine]:
    """Turns a grid so that its rolls run down the side. `block` is the grid and the text that adjoins it."""
    places = [at for at, line in enumerate(block) if line.is_wide]
    if len(places) < 2:
        return block
    grid = [block[at] for at in places]
    for turn in (_rolls_across, _rolls_inside, _rolls_unheaded, _halves):
        if turned := turn(grid, block[: places[0]]):
            between = [line for line in block[places[0] : places[-1]] if not line.is_wide]
            turned[-1] = evolve(turned[-1], number=grid[-1].number)
            return [*block[: places[0]], *turned, *between, *block[places[-1] + 1 :]]
    return block


def _transposed(grid: list[SourceLine]) -> list[SourceLine]:
    columns = zip_longest(*(line.cells for line in grid), fillvalue="")
    like = evolve(grid[0], kind="", edge="closed", follows_gap=False, doubt="")
    lines = [evolve(like, cells=cells) for cells in columns if any(cells)]
    return [evolve(line, doubt=grid[0].doubt) if at == 1 else line for at, line in enumerate(lines)]


def _turned_under(corner: str, header: SourceLine, body: list[SourceLine]) -> list[SourceLine]:
    """The grid turned, with `corner` over its rolls. What stood in that corner now stands over the columns."""
    over = [evolve(header, cells=("", header.cell(0)))] if header.cell(0) else []
    return [*over, *_transposed([evolve(header, cells=(corner, *header.cells[1:])), *body])]


def _cell_ranges(cells: tuple[str, ...]) -> list[Band]:
    return [whole_range(cell) for cell in cells if cell.strip("-–— ")]


def _rolls_across(grid: list[SourceLine], before: list[SourceLine]) -> list[SourceLine]:
    """Turns a grid whose headings are the rolls."""
    for at, line in enumerate(grid[:3]):
        if _is_only_rolls(line) and grid[at + 1 :] and not any(whole_range(row.cell(0)) for row in grid[at + 1 :]):
            return [*(evolve(each, cells=(each.text,)) for each in grid[:at]), *_transposed(grid[at:])]
        body, bands = grid[at + 1 :], _cell_ranges(line.cells[1:])
        if not body or not is_chain(bands) or whole_range(line.cell(0)):
            continue
        over = grid[at - 1].filled[-1:] if at else [each.text for each in before[-1:] if each.edge]
        is_headed = words.heads_rolls(line.cell(0))
        is_named_above = not is_headed and any(words.is_only(text, words.ROLL, words.MAYBE_ROLL) for text in over)
        is_ranged_down = sum(any(char.isdigit() for char in row.cell(0)) for row in body) > 1
        side = [whole_range(row.cell(0)) for row in body]
        if is_headed and is_ranged_down and _are_two_dice(bands) and not _are_two_dice(side):
            doubt = "there are numbers both along the top and down the side. Those along the top were taken for rolls."
            return _transposed([evolve(line, doubt=doubt), *body])
        if is_headed and not is_ranged_down:
            return _transposed(grid[at:])
        if is_named_above:
            return _turned_under(over[0], line, body)
    return []


def _rolls_unheaded(grid: list[SourceLine], before: list[SourceLine]) -> list[SourceLine]:
    """Turns a grid under named dice, where the only numbers that could be their rolls are the headings."""
    header, *body = grid
    if not any(words.dice_in(line.text) for line in before[-3:]) or words.words_in(header.cell(0)) & words.ANY_ROLL:
        return []
    if not header.cell(0) or whole_range(header.cell(0)) or not spans_dice(_cell_ranges(header.cells[1:])):
        return []
    doubt = "the numbers along the top have no heading, and were taken for the rolls."
    return _turned_under("Roll", evolve(header, doubt=doubt), body)


def _are_two_dice(bands: list[Band]) -> bool:
    return is_chain(bands) and (bands[0].lowest, bands[-1].highest) == (2, 12)


def _is_only_rolls(line: SourceLine) -> bool:
    bands = _cell_ranges(line.cells)
    return len(bands) > 2 and bool(line.cell(0)) and is_chain(bands) and bands[0].lowest <= 2


def _rolls_inside(grid: list[SourceLine], _before: list[SourceLine]) -> list[SourceLine]:
    """Turns a grid that has its results down the side or along the top, and their rolls in the cells."""
    while len(grid) > 3 and not any(_cell_ranges(grid[1].cells[1:])):
        grid = grid[1:]
    if words.heads_rolls(grid[0].cell(0)) or any(_cell_ranges(tuple(line.cell(0) for line in grid[1:]))):
        return []
    for header, *body in (grid, _transposed(grid)):
        named = [at for at, heading in enumerate(header.cells) if at and heading]
        columns = [{row.cell(0): band for row in body if (band := whole_range(row.cell(at)))} for at in named]
        if len(named) > 1 and len(body) > 1 and _share_the_dice(columns):
            rolls = [band for column in columns for band in column.values()]
            top = evolve(header, cells=("Roll", *(header.cell(at) for at in named)))
            chooser = [evolve(header, cells=("", header.cell(0)))] if header is not grid[0] and header.cell(0) else []
            rows = []
            for band in _cut_at_every_edge(rolls):
                results = (next(result for result, own in column.items() if own & band) for column in columns)
                rows.append(evolve(body[0], cells=(str(band), *results), edge="closed", follows_gap=False))
            return [*chooser, top, *rows]
    return []


def _share_the_dice(columns: list[dict[str, Band]]) -> bool:
    """Whether each column deals out the same rolls, each once."""
    if not all(columns) or are_single(band for column in columns for band in column.values()):
        return False
    rolls = [list(column.values()) for column in columns]
    wholes = {union(bands) for bands in rolls}
    is_modest = all(len(whole.closed) <= limits.TABLE_ROWS for whole in wholes)
    return len(wholes) == 1 and is_modest and all(map(never_overlap, rolls))


def _cut_at_every_edge(bands: list[Band]) -> list[Band]:
    starts = sorted({edge for band in bands for low, high in band.runs for edge in (low, high + 1)})
    whole = union(bands)
    return [Band(((low, min(end - 1, OPEN)),)) for low, end in pairwise(starts) if low in whole]


def _halves(grid: list[SourceLine], _before: list[SourceLine]) -> list[SourceLine]:
    """Joins the parts of a long table that is printed side by side under the same headings."""
    header, *body = grid
    starts = [at for at, heading in enumerate(header.cells) if heading == header.cell(0)]
    if len(starts) < 2 or len(body) < 2 or starts[1] < 2 or not words.words_in(header.cell(0)) & words.ANY_ROLL:
        return []
    width = starts[1]
    parts = [evolve(row, cells=row.cells[at : at + width]) for at in starts for row in body if row.cell(at)]
    bands = [whole_range(part.cell(0)) for part in parts]
    left, right = (words.words_in(" ".join(half)) for half in (header.cells[:width], header.cells[width:]))
    is_alike = right <= left | words.RESULT | words.PART
    if is_alike and len(parts) > len(body) and is_chain(bands):
        return [evolve(header, cells=header.cells[:width]), *parts]
    return []


# Text that has lost its line breaks, or the spaces after its ranges.


def split_run_together(lines: list[SourceLine], rows: set[int]) -> tuple[list[SourceLine], str]:
    """The lines with their rows divided, and a doubt that says so, if any are. Those numbered in `rows` stay whole."""
    if glued := glued_rows(lines):
        doubt = glued[0].message("the ranges run into their results, and were divided from them at the first capital.")
        return [_unglued(line) for line in lines], doubt
    joined = {line: _split_into_rows(line) for line in lines if line.number not in rows and is_run_together(line)}
    if not joined:
        return lines, ""
    gap = SourceLine(0, ("",))
    pieces = [piece for line in lines for piece in joined.get(line, [line if line.number in rows else gap])]
    first = next((line for line in joined if len(joined[line]) > 2), next(iter(joined)))
    return pieces, first.message("the rows were run together on one line, and were divided where a range starts.")


def _unglued(line: SourceLine) -> SourceLine:
    glued = None if line.edge else GLUED_RANGE.match(line.text)
    return evolve(line, cells=(f"{glued[0]} {line.text[glued.end() :]}",), spaced="") if glued else line


def _split_into_rows(line: SourceLine) -> list[SourceLine]:
    texts = [text for piece in ROW_BREAK.split(line.text) if piece for text in _split_before_ranges(piece)]
    if len(texts) > 2 and texts[-2] and not any(". " in text for text in texts[1:-1]) and ". " in texts[-1]:
        # The other rows are one sentence each, so what follows the last is prose.
        last, prose = texts.pop().split(". ", 1)
        texts += [f"{last}.", "", prose]
    return [SourceLine(line.number, (text,), line.place) for text in (*texts, "")]


def _split_before_ranges(text: str) -> list[str]:
    """Divides the text before each range that follows on from the last and has a capital or = after it."""
    starts, last = [0], Band()
    for number in re.finditer(r"(?<!\S)[0-9]", text):
        for band, rest in leading_ranges(text[number.start() : number.start() + _LONGEST_START])[:1]:
            is_marked = rest[:1].isupper() or bool(re.match(r"[0-9 ,or–-]+=", text[number.start() :]))
            is_next = follows(last, band) if last else band.lowest <= 2 or not number.start()
            if is_next and (is_marked or not number.start()):
                starts.append(number.start())
                last = band
    pieces = (re.sub(r"(,|,? and| -) $", "", text[start:end]).strip() for start, end in pairwise([*starts, len(text)]))
    texts = list(filter(None, pieces))
    if len(texts) > 1 and (heading := _CAPITAL_HEADING.search(texts[-1])):
        return [*texts[:-1], texts[-1][: heading.start()], "", texts[-1][heading.end() :]]
    return texts
