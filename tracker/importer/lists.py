"""Lists of results that were published without their numbers."""

from collections.abc import Iterator

from attrs import evolve

from tracker.importer import words
from tracker.importer.dice import SINGLE_DICE, readings_of
from tracker.importer.lines import NotATable, SourceLine
from tracker.importer.misfits import GLUED
from tracker.model.bands import band_of
from tracker.model.text import quoted, spans
from tracker.rulebook.tables import Table


def number_lists(lines: list[SourceLine], dice: list[Table]) -> list[SourceLine]:
    """Among numbered tables, only a list with just as many results as its named dice is one more table."""
    sections = list(_sections(lines))
    is_alone = not any(_is_numbered(body) for _, body in sections)
    done: list[SourceLine] = []
    for head, body in sections:
        items, after = _items(body)
        if not head and _is_titled(items):
            head, body, items = body[:1], body[1:], items[1:]
        named = dice or [each for line in head for said in words.dice_in(line.text) for each in readings_of(said)[:1]]
        if _is_numbered(body) or len(items) < 2 or _is_a_grid(head, items):
            done += [*head, *body]
        elif fitting := _fitting(named, len(items), is_alone):
            doubt = ""
            if not (named and is_alone) or any(item.band for item in items):
                doubt = f"these {len(items)} results have no numbers, and were numbered in order as a {fitting.dice}."
            faces = sorted(fitting.results())
            rows = [evolve(item, band=band_of([face])) for item, face in zip(items, faces, strict=True)]
            done += [*head, evolve(rows[0], doubt=doubt), *rows[1:], *after]
        elif is_alone and len(sections) == 1 and _is_a_list(items, named):
            raise NotATable(_misfit(items, named))
        else:
            done += [*head, *body]
    return done


def _is_titled(items: list[SourceLine]) -> bool:
    """Whether the first line is one too many for any die, and reads like a title."""
    is_one_over = len(items) - 1 in (6, 8, 10, 12, 20)
    return is_one_over and words.is_only(items[0].text, words.RESULT | words.PART)


def _sections(lines: list[SourceLine]) -> Iterator[tuple[list[SourceLine], list[SourceLine]]]:
    """Each as its title and header, and the lines under them."""
    head, body = list[SourceLine](), list[SourceLine]()
    for at, line in enumerate(lines):
        stands_alone = at == 0 and len(lines) > 2 and lines[1].follows_gap and not lines[2].follows_gap
        is_title = stands_alone or (line.follows_gap and words.could_be_title(line) and words.names_a_table(line.text))
        is_title = is_title and not line.band
        is_header = not body and (line.kind == "header" or words.is_header(line) or _heads_results(line))
        if body and (is_title or line.kind == "heading"):
            yield head, body
            head, body = [], []
        says_how = bool(words.dice_in(line.text)) or bool(words.words(line.text) & {"when", "each"})
        says_to_roll = says_how and line.text.lower().startswith(("roll", "throw"))
        if is_title or line.kind == "heading" or is_header or (says_to_roll and not body):
            head.append(line)
        else:
            body.append(line)
    yield head, body


def _heads_results(line: SourceLine) -> bool:
    kind = words.RESULT | words.REMARK
    return words.is_only(line.text, kind, words.PART) and not words.is_only(
        line.text, frozenset({"damage"}), words.PART
    )


def _is_numbered(body: list[SourceLine]) -> bool:
    """A list in which a few results start with a count, as "2 crew killed" does, is not."""
    ranged = [line for line in body if line.band]
    is_counted = any(line.edge or len(line.band.closed) > 1 or 1 in line.band for line in ranged)
    is_glued = sum(bool(GLUED.match(line.text)) for line in body) > 2
    return is_glued or len(ranged) * 3 > len(body) or (is_counted and (len(ranged) > 1 or bool(ranged[0].edge)))


def _is_a_grid(head: list[SourceLine], items: list[SourceLine]) -> bool:
    """Its rows are looked up by name, or by a roll that could not be read."""
    has_own_header = any(line.is_wide and not _heads_results(line) for line in head)
    is_regular = len({len(item.filled) for item in items}) == 1 and len(items[0].filled) > 2
    return has_own_header or is_regular


def _is_a_list(items: list[SourceLine], named: list[Table]) -> bool:
    """And not prose, a grid, or a numbered table that could not be read: those are better refused as what they are."""
    is_prose = any(len(item.text) > 150 and not item.edge for item in items)
    is_a_grid = not named and all(item.is_wide for item in items)
    is_unread = any(map(words.is_header, items)) or sum(item.text[0].isdigit() for item in items) > 2
    return len(items) > 2 and not (is_prose or is_a_grid or is_unread)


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


def _fitting(named: list[Table], count: int, is_alone: bool) -> Table | None:
    common = [Table(dice=dice) for dice in SINGLE_DICE] if is_alone and count > 3 else []
    return next((table for table in named or common if len(table.results()) == count), None)


def _misfit(items: list[SourceLine], named: list[Table]) -> str:
    rows = f"the {len(items)} unnumbered rows from {quoted(items[0].text)} to {quoted(items[-1].text)}"
    if not named:
        return items[0].says(f"{rows} fit no common die. Number the rows, or name the dice with --dice.")
    missing = sorted(named[0].results())[len(items) :]
    cause = f"there is no row for {spans(missing)}" if missing else "there are too many"
    return items[0].says(f"{rows} do not fit a {named[0].dice}: {cause}. Number the rows.")
