"""Grids that are not set out as one roll to a row, turned so that they are."""

from functools import reduce
from itertools import pairwise, zip_longest
from operator import or_

from attrs import evolve

from tracker.importer.lines import SourceLine
from tracker.importer.ranges import follows, highest, is_chain, is_one_number, lowest, spans_dice, whole_range
from tracker.importer.words import MAYBE_ROLL, PART, RESULT, ROLL, dice_in, heads_rolls, is_only, words
from tracker.model import limits
from tracker.model.bands import OPEN, Band


def upright(block: list[SourceLine]) -> list[SourceLine]:
    """`block` is one grid, with the lines of text that adjoin it."""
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


def _ranges(cells: tuple[str, ...]) -> list[Band]:
    return [whole_range(cell) for cell in cells if cell.strip("-–— ")]


def _rolls_across(grid: list[SourceLine], before: list[SourceLine]) -> list[SourceLine]:
    """The rolls are the headings."""
    for at, line in enumerate(grid[:3]):
        if _is_only_rolls(line) and grid[at + 1 :] and not any(whole_range(row.cell(0)) for row in grid[at + 1 :]):
            return [*(evolve(each, cells=(each.text,)) for each in grid[:at]), *_transposed(grid[at:])]
        body, bands = grid[at + 1 :], _ranges(line.cells[1:])
        if not body or not is_chain(bands) or whole_range(line.cell(0)):
            continue
        over = grid[at - 1].filled[-1:] if at else [each.text for each in before[-1:] if each.edge]
        is_named_above = any(is_only(text, ROLL, MAYBE_ROLL) for text in over) and not heads_rolls(line.cell(0))
        is_ranged_down = sum(any(char.isdigit() for char in row.cell(0)) for row in body) > 1
        side = [whole_range(row.cell(0)) for row in body]
        is_named_beside = heads_rolls(line.cell(0)) and not is_ranged_down
        if heads_rolls(line.cell(0)) and is_ranged_down and _are_two_dice(bands) and not _are_two_dice(side):
            doubt = "there are numbers both along the top and down the side. Those along the top were taken for rolls."
            return _transposed([evolve(line, doubt=doubt), *body])
        if is_named_above or is_named_beside:
            corner = over[0] if is_named_above else line.cell(0)
            top = evolve(line, cells=(corner, *line.cells[1:]))
            chooser = [evolve(line, cells=("", line.cell(0)))] if is_named_above and line.cell(0) else []
            return [*chooser, *_transposed([top, *body])]
    return []


def _rolls_unheaded(grid: list[SourceLine], before: list[SourceLine]) -> list[SourceLine]:
    """Dice are named, and the only numbers that could be their rolls are the headings."""
    header, *body = grid
    if not any(dice_in(line.text) for line in before[-3:]) or words(header.cell(0)) & (ROLL | MAYBE_ROLL):
        return []
    if not header.cell(0) or whole_range(header.cell(0)) or not spans_dice(_ranges(header.cells[1:])):
        return []
    doubt = "the numbers along the top have no heading, and were taken for the rolls."
    top = evolve(header, cells=("Roll", *header.cells[1:]), doubt=doubt)
    return [evolve(header, cells=("", header.cell(0))), *_transposed([top, *body])]


def _are_two_dice(bands: list[Band]) -> bool:
    return is_chain(bands) and (lowest(bands[0]), highest(bands[-1])) == (2, 12)


def _is_only_rolls(line: SourceLine) -> bool:
    bands = _ranges(line.cells)
    return len(bands) > 2 and bool(line.cell(0)) and is_chain(bands) and lowest(bands[0]) <= 2


def _rolls_inside(grid: list[SourceLine], _before: list[SourceLine]) -> list[SourceLine]:
    """The results are down the side or along the top, and each cell holds the rolls that give one."""
    while len(grid) > 3 and not any(_ranges(grid[1].cells[1:])):
        grid = grid[1:]
    if heads_rolls(grid[0].cell(0)) or any(_ranges(tuple(line.cell(0) for line in grid[1:]))):
        return []
    for header, *body in (grid, _transposed(grid)):
        named = [at for at, heading in enumerate(header.cells) if at and heading]
        columns = [{row.cell(0): band for row in body if (band := whole_range(row.cell(at)))} for at in named]
        if len(named) > 1 and len(body) > 1 and _share_the_dice(columns):
            rolls = [band for column in columns for band in column.values()]
            top = evolve(header, cells=("Roll", *(header.cell(at) for at in named)))
            chooser = [evolve(header, cells=("", header.cell(0)))] if header is not grid[0] and header.cell(0) else []
            return [*chooser, top, *(_row_for(band, columns, body[0]) for band in _pieces(rolls))]
    return []


def _share_the_dice(columns: list[dict[str, Band]]) -> bool:
    """Whether each column deals out the same rolls, each once."""
    if not all(columns) or all(is_one_number(band) for column in columns for band in column.values()):
        return False
    ordered = [sorted(column.values(), key=lowest) for column in columns]
    wholes = {reduce(or_, bands) for bands in ordered}
    is_modest = all(len(whole.closed) <= limits.TABLE_ROWS for whole in wholes)
    return len(wholes) == 1 and is_modest and all(len(bands) == 1 or _never_overlap(bands) for bands in ordered)


def _never_overlap(bands: list[Band]) -> bool:
    return not any(band & other for at, band in enumerate(bands) for other in bands[:at])


def _pieces(bands: list[Band]) -> list[Band]:
    starts = sorted({edge for band in bands for low, high in band.runs for edge in (low, high + 1)})
    whole = reduce(or_, bands)
    return [Band(((low, min(end - 1, OPEN)),)) for low, end in pairwise(starts) if low in whole]


def _row_for(band: Band, columns: list[dict[str, Band]], like: SourceLine) -> SourceLine:
    results = (next(result for result, rolls in column.items() if rolls & band) for column in columns)
    return evolve(like, cells=(str(band), *results), edge="closed", follows_gap=False)


def _halves(grid: list[SourceLine], _before: list[SourceLine]) -> list[SourceLine]:
    """One long table, printed in parts side by side under the same headings."""
    header, *body = grid
    starts = [at for at, heading in enumerate(header.cells) if heading == header.cell(0)]
    if len(starts) < 2 or len(body) < 2 or starts[1] < 2 or not words(header.cell(0)) & (ROLL | MAYBE_ROLL):
        return []
    width = starts[1]
    parts = [evolve(row, cells=row.cells[at : at + width]) for at in starts for row in body if row.cell(at)]
    bands = [whole_range(part.cell(0)) for part in parts]
    is_alike = words(" ".join(header.cells[width:])) <= words(" ".join(header.cells[:width])) | RESULT | PART
    if is_alike and len(parts) > len(body) and all(map(follows, bands, bands[1:])):
        return [evolve(header, cells=header.cells[:width]), *parts]
    return []
