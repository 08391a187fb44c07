"""Telling columns to choose between from the parts of one result, and both from remarks."""

import re
from typing import NamedTuple

from tracker.importer import words
from tracker.importer.lines import Cells, Found
from tracker.importer.ranges import whole_range
from tracker.model import limits
from tracker.model.bands import Band
from tracker.model.errors import Refusal
from tracker.model.text import listing
from tracker.rulebook.tables import Column, column_word

_GENERAL = words.RESULT | words.REMARK | {"name", "marker", "smoke", "location", "area", "hit", "critical", "title"}


class Results(NamedTuple):
    columns: dict[str, Column]
    column_by: str
    texts: list[list[str]]
    """For each row, one for each column, or just one."""
    remarks: list[str]


def is_blank(text: str) -> bool:
    return not text.strip("-–—−·. ")


def read_results(found: Found, cells: Cells, has_columns: bool | None) -> Results:
    everything = range(len(cells.headings))
    counters = [at for at in everything if _only_counts(cells, at)]
    remarks = [at for at in everything if words.is_only(cells.headings[at], words.REMARK)]
    own = [at for at in everything if at not in (*counters, *remarks)]
    if not any(row[at] for row in cells.rows for at in own):
        own, remarks = remarks, []
    choices = _choices(found, cells, own, has_columns)
    parts = [at for at in own if at not in choices]
    texts = []
    for row, label in zip(cells.rows, cells.labels, strict=True):
        shared = [label, *(_part(cells.headings[at], row[at], is_alone=len(own) == 1) for at in parts)]
        if choices:
            texts.append(["" if is_blank(row[at]) else _sentence([*shared, row[at]]) for at in choices])
        else:
            texts.append([_sentence(shared) or next((row[at] for at in own if row[at]), "")])
    notes = [" ".join(row[at] for at in remarks if not is_blank(row[at])) for row in cells.rows]
    if len(choices) > limits.COLUMNS:
        raise Refusal(found.first.says(f"the table has more than the limit of {limits.COLUMNS} columns. Split it."))
    names = _names(found, [cells.headings[at] for at in choices])
    return Results(_columns(names), _chooser(found, cells) if names else "", texts, notes)


def _only_counts(cells: Cells, at: int) -> bool:
    counts = [str(number) for number in range(1, len(cells.rows) + 1)]
    return words.is_only(cells.headings[at], words.COUNTER) and [row[at] for row in cells.rows] == counts


def _sentence(parts: list[str]) -> str:
    return " - ".join(dict.fromkeys(part for part in parts if not is_blank(part)))


def _part(heading: str, cell: str, *, is_alone: bool) -> str:
    """With its heading, where it would make no sense without."""
    is_clear = words.is_only(heading, _GENERAL) and re.search(r"[^\W\d]{2}", cell)
    return cell if is_alone or is_clear or not heading or is_blank(cell) else f"{heading}: {cell}"


def _choices(found: Found, cells: Cells, own: list[int], has_columns: bool | None) -> list[int]:
    if len(own) < 2 or has_columns is not None:
        return own if has_columns and len(own) > 1 else []
    headings = {at: cells.headings[at] for at in own}
    parts = [at for at in own if words.is_only(headings[at], words.RESULT | words.PART)]
    others = [at for at in own if at not in parts and headings[at]]
    known = [at for at in others if words.words(headings[at]) & words.CHOICE or re.search("[0-9]", headings[at])]
    line = found.headers[-1] if found.headers else found.first
    # A heading that spans several columns names none of them.
    is_unnamed = len({headings[at] for at in own} - {""}) < 2
    if is_unnamed or (len(others) > 1 and not all(headings.values())):
        if _are_alike(cells, own) or not is_unnamed or (len(own) > 2 and not found.headers):
            cause = f"the rows have {len(own)} cells but no heading for each, so they were joined into one result"
            found.doubt(line, f"{cause}. If they are columns to choose between, use --columns.")
        return []
    has_a_result = any(words.words(headings[at]) & words.RESULT for at in parts)
    if len(others) < 2:
        return own if not has_a_result and len(others) == 1 and _are_alike(cells, own) and known else []
    # Figures are alike whether they are columns to choose between or, say, hits on hull, crew and guns.
    are_words = any(words.words(row[at]) for row in cells.rows for at in others)
    is_sure = len(known) > 1 or (are_words and _are_alike(cells, others)) or bool(cells.over and not has_a_result)
    if has_a_result and len(known) < 2:
        return []
    if not is_sure:
        cause = f"{listing(headings[at] for at in own)} were read as columns, of which each roll uses one"
        found.doubt(line, f"{cause}. If they are parts of one result, use --no-columns.")
        return own
    return [at for at in own if at in others or (at > others[0] and not words.words(headings[at]) & words.RESULT)]


def _are_alike(cells: Cells, columns: list[int]) -> bool:
    """Columns to choose between hold the same results, on different rolls."""
    held = [{_kind_of(row[at]) for row in cells.rows if row[at]} for at in columns]
    is_merged = all(len({row[at] for at in columns}) == 1 for row in cells.rows)
    shared = sum(any(one & other for other in held if other is not one) for one in held)
    return shared * 3 >= len(held) * 2 and not is_merged


def _kind_of(result: str) -> str:
    """The same for "1 hit" and "3 hits"."""
    return re.sub(r"[0-9]+", "#", result.casefold()).rstrip("s.")


def _names(found: Found, headings: list[str]) -> list[str]:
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
    bands = [_band(name) for name in names]
    is_apart = not any(band & other for at, band in enumerate(bands) for other in bands[:at])
    if all(bands) and is_apart and not any(re.search("[0-9][:/][0-9]", name) for name in names):
        return {name: Column(band=str(band)) for name, band in zip(names, bands, strict=True)}
    return dict.fromkeys(names, Column())


def _band(heading: str) -> Band:
    """From "4-6", "+2", "4-6 hexes" or "Near (1-3)"."""
    bracketed = re.search(r"\(([^()]*)\)$", heading)
    counted = re.sub(r' ?(hex(es)?|inch(es)?|in|cm|yds|yards|ft|guns?|["”])$', "", heading, flags=re.IGNORECASE)
    return whole_range(counted.removeprefix("+")) or whole_range(bracketed[1] if bracketed else "")


def _chooser(found: Found, cells: Cells) -> str:
    """The word for what picks the column, if the table gives one."""
    last = found.intro[-1] if found.intro else None
    over = cells.over or (last.text if last and last.edge and words.could_be_title(last) else "")
    if dice := words.dice_in(over):
        return f"roll of {over[dice[0].start : dice[0].end].lower().replace(' d', 'd')}"
    by = re.search(r"\(by ([\w ]+)\)", found.title_text)
    over = over or (by[1] if by else "")
    return over.lower() if len(over) <= 30 and not words.is_only(over, words.RESULT) else ""
