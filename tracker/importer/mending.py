"""A last try for text in which copying has lost the breaks between rows, or after their ranges."""

import re
from itertools import pairwise

from attrs import evolve

from tracker.importer.lines import SourceLine
from tracker.importer.misfits import BREAK, GLUED, is_run_together
from tracker.importer.ranges import follows, leading_ranges, lowest
from tracker.model.bands import Band

_LONGEST_START = 40
_SHOUTED = re.compile(r"(?:(?<=[a-z.])|(?<=[+-][0-9])) (?=[A-Z]{5,} )")
"""Where the next heading starts."""


def mended(lines: list[SourceLine]) -> tuple[list[SourceLine], str]:
    """And the doubt that goes with that, or nothing if there was nothing to mend."""
    glued = [line for line in lines if GLUED.match(line.text)]
    if len(glued) > 2:
        doubt = glued[0].says("the ranges run into their results, and were divided from them at the first capital.")
        return [_spaced(line) for line in lines], doubt
    joined = [line for line in lines if is_run_together(line)]
    if not joined:
        return lines, ""
    pieces = [piece for line in joined for piece in _pieces(line)]
    first = next((line for line in joined if len(_pieces(line)) > 2), joined[0])
    return pieces, first.says("the rows were run together on one line, and were divided where a range starts.")


def _spaced(line: SourceLine) -> SourceLine:
    glued = None if line.edge else GLUED.match(line.text)
    return evolve(line, cells=(f"{glued[0]} {line.text[glued.end() :]}",), spaced="") if glued else line


def _pieces(line: SourceLine) -> list[SourceLine]:
    texts = [text for piece in BREAK.split(line.text) if piece for text in _divided(piece)]
    if len(texts) > 2 and texts[-2] and not any(". " in text for text in texts[1:-1]) and ". " in texts[-1]:
        # The other rows are one sentence each, so what follows the last is prose.
        last, prose = texts.pop().split(". ", 1)
        texts += [f"{last}.", "", prose]
    return [SourceLine(line.number, (text,), line.place) for text in (*texts, "")]


def _divided(text: str) -> list[str]:
    """Before each range that follows on from the last, and has a capital or an = after it."""
    starts, last = [0], Band()
    for number in re.finditer(r"(?<!\S)[0-9]", text):
        for band, rest in leading_ranges(text[number.start() : number.start() + _LONGEST_START])[:1]:
            is_marked = rest[:1].isupper() or bool(re.match(r"[0-9 ,or–-]+=", text[number.start() :]))
            is_next = follows(last, band) if last else lowest(band) <= 2 or not number.start()
            if is_next and (is_marked or not number.start()):
                starts.append(number.start())
                last = band
    pieces = (re.sub(r"(,|,? and| -) $", "", text[start:end]).strip() for start, end in pairwise([*starts, len(text)]))
    texts = list(filter(None, pieces))
    if len(texts) > 1 and (heading := _SHOUTED.search(texts[-1])):
        return [*texts[:-1], texts[-1][: heading.start()], "", texts[-1][heading.end() :]]
    return texts
