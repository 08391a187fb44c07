"""Columns that only spaces divide."""

import re

from tracker.importer import words
from tracker.importer.lines import Cells, Found, SourceLine
from tracker.importer.markup import plain
from tracker.importer.ranges import whole_range
from tracker.model.text import listing

_LEADS_ON = re.compile(r"(left|right|port|starboard|no|top|upper|lower|near|direct)", re.IGNORECASE)


def joined(parts: list[str]) -> str:
    text = ""
    for part in filter(None, parts):
        is_split_word = bool(re.search(r"[^\W\d]-$", text)) and part[0].islower()
        text += part if is_split_word or not text else f" {part}"
    return text


def pieces_of(line: SourceLine) -> list[tuple[int, str]]:
    """The parts that wide spaces divide, each with where it starts."""
    return [(piece.start(), piece[0]) for piece in re.finditer(r"\S+(?: \S+)*", line.spaced or line.text)]


def by_spaces(found: Found, header: SourceLine | None) -> Cells | None:
    """Columns that are lined up with spaces."""
    rows = [pieces_of(row[0]) for row in found.rows]
    if not all(whole_range(plain(pieces[0][1])) for pieces in rows):
        return None
    heads = pieces_of(header) if header else [(start, "") for start, _ in rows[0]]
    if header and not words.heads_rolls(heads[0][1]) and heads[0][0] > rows[0][0][0] + len(rows[0][0][1]):
        heads.insert(0, (0, ""))
    if len(heads) < 3 or all(len(pieces) < 3 for pieces in rows):
        return None
    if not header and {len(pieces) for pieces in rows} != {len(heads)}:
        return None
    cells = []
    for row, pieces in zip(found.rows, rows, strict=True):
        own = [plain(text) for _, text in pieces[1:]] if len(pieces) == len(heads) else [""] * (len(heads) - 1)
        loose = [] if len(pieces) == len(heads) else pieces[1:]
        for start, text in (*loose, *(piece for line in row[1:] for piece in pieces_of(line))):
            at = min(range(len(own)), key=lambda at: abs(heads[at + 1][0] - start))
            own[at] = joined([own[at], plain(text)])
            runs_on = at + 2 < len(heads) and start + len(text) > heads[at + 2][0] + 1
            if abs(heads[at + 1][0] - start) > 3 or runs_on:
                found.doubt(row[0], "its cells do not line up with the header, so their columns were guessed.")
        cells.append(own)
    return Cells([plain(text) for _, text in heads[1:]], cells, [""] * len(cells), heads[0][1])


def by_words(found: Found, header: SourceLine, texts: list[str]) -> Cells | None:
    """Columns with only one space between them, as text copied from a PDF has."""
    names = [word for word in re.sub(r"\(\W*\)", " ", words.without_dice(header.text)).split() if word != "-"]
    names = re.sub(r" \+(?= |$)", "+", " ".join(names)).split()
    while names and words.is_only(names[0].split("/")[0], words.ROLL | words.MAYBE_ROLL | {"modified"}):
        names.pop(0)
    said = words.words(" ".join(names))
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
    rows = [phrases(text) for text in texts]
    names = _grouped(names, {len(row) for row in rows})
    if is_likely and all(len(row) == len(names) for row in rows):
        found.doubt(header, f"only single spaces divide the columns {listing(names)}, so their cells were guessed.")
        return Cells(names, rows, [""] * len(rows))
    if is_likely or is_even or said & words.CHOICE:
        cause = f"the header seems to name {len(names)} columns, {listing(names)}, which cannot be told apart"
        found.doubt(header, f"{cause}. Each row was read as one result: put a | between the cells to divide them.")
    return None


def _grouped(names: list[str], widths: set[int]) -> list[str]:
    """As in "Light Flak Heavy Flak", over rows that all have two cells."""
    count = min(widths)
    if len(widths) > 1 or count < 2 or len(names) % count:
        return names
    size = len(names) // count
    return [" ".join(names[at : at + size]) for at in range(0, len(names), size)]


def phrases(text: str) -> list[str]:
    """A word in lower case or brackets goes with the one before it, as do "H +1" and "Left Wing"."""
    found: list[str] = []
    for word in text.split():
        counts = bool(found) and found[-1].isdigit() and word.lower() in ("hit", "hits")
        adds = bool(found) and found[-1].isalpha() and bool(re.fullmatch(r"[-−+][0-9]", word))
        if found and (word[0].islower() or word[0] == "(" or counts or adds or _LEADS_ON.fullmatch(found[-1])):
            found[-1] += f" {word}"
        else:
            found.append(word)
    return found
