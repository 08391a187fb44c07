"""The pages that can be read in the middle of an action: its table, and the keys of the dice prompt."""

from collections.abc import Iterable

from tracker.journal.view import View
from tracker.ui.toolkit.text import Line, Span, wrap

PROMPT_KEYS = (
    ("14 Enter", "The die that was rolled. 0 is 10 on a d10, and 00 is 100."),
    ("4 3 1 Enter", "Several dice on one line, in the order asked. Up to d10s, they need no spaces: 431."),
    ("=2 Enter", "How many of a handful succeeded, where the faces do not matter."),
    ("t1 Enter", "At an attack's first handful: he rolled all of it, saves too, and this many got through."),
    ("5/2 Enter", "A d6 that was rolled for a d3. It is halved, rounding up."),
    ("s Enter", "A direction was settled by a scatter die. Otherwise type a clock face."),
    ("two Enter", "The card that was drawn, by its name or the start of it."),
    ("Space", "The app rolls this die or this handful, or draws this card."),
    ("Tab", "The app rolls all that are left."),
    ("n Enter", "None, or no, when asked for a choice. Name several aircraft as 3,4."),
    ("Backspace", "Step back one answer, and at last cancel."),
    (".", "Park it with its answers, to book something else. The same key takes it up again."),
    ("Esc", "Cancel. A turn's rolls are parked instead, until you ask for them again."),
    ("i", "The table being rolled on."),
)


def heading_lines(text: str) -> list[Line]:
    return [[], [Span(f" {text}", "title")]]


def pair_lines(pairs: Iterable[tuple[str, str]], key_width: int, width: int) -> list[Line]:
    rows = ([Span(f" {key:<{key_width}} ", "key"), Span(text)] for key, text in pairs)
    return [line for row in rows for line in wrap(row, width, key_width + 2)]


def reference_lines(view: View, first: str, width: int) -> list[Line]:
    from tracker.reports import reference

    book, lines = view.rules.book, list[Line]()
    for name in sorted(book.sources, key=lambda name: name != first):
        table, results = book.sources[name], reference.result_lines(book, name)
        lines += heading_lines(book.table_title(name))
        if table.ruling:
            lines += wrap([Span(f" Ruling: {table.ruling}", "accent")], width, 1)
        for topic, text in reference.table_notes(book, name):
            lines += wrap([Span(f" {topic}: ", "bold"), Span(text)], width, 3)
        margin = max(5, *map(len, results))
        for faces, cells in results.items():
            rulings = [book.tables[name].rows[faces].ruling] if name in book.tables else []
            for at, cell in enumerate(cells):
                line = [Span(f" {'' if at else faces:>{margin}} ", "key")]
                if cell.column:
                    line.append(Span(f"{cell.column}: ", "accent"))
                lines += wrap([*line, Span(cell.text, "bold"), Span(f"  {cell.effects}", "dim")], width, margin + 2)
                rulings.append(cell.ruling)
            for ruling in filter(None, dict.fromkeys(rulings)):
                lines += wrap([Span(f"{'':{margin + 2}}Ruling: {ruling}", "accent")], width, margin + 2)
    lines += heading_lines("Switches, rulings and figures")
    for topic, text in (*reference.general_rulings(book, view.rules.switches), *view.display.figures()):
        lines += wrap([Span(f" {topic}: ", "bold"), Span(text)], width, 3)
    return lines
