"""The fields of the scenario page, and how the text of each is read as a value of a rules file."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tracker.model.altitude import altitude_name, read_altitude
from tracker.model.bands import Band, band_of, read_spans
from tracker.model.errors import Refusal
from tracker.model.structure import unstructure
from tracker.model.text import quoted, squashed, whole_number
from tracker.rulebook.library import Document
from tracker.ui.toolkit.grid import Column

_GUARD = "bomber, fighter, a type or a condition; or several, with commas."

HEADING = (
    Column("title", "Title", 38, "What the scenario is called."),
    Column("extends", "Rules", 17, "The game that it is played by:"),
    Column("file", "File", 23, "Its name on the first screen: by default, the title. Another name saves a copy."),
)
BRIEFING = (
    Column("mission", "Briefing", 78, "The story, for the handouts. The scoring and each side's aim are added."),
)
SECTIONS = {
    "roster": (
        Column(
            "type", "Aircraft", 11, "A type, or the start of one. A new one is made from a similar type when you save."
        ),
        Column("numbers", "Stands", 8, "Their stand numbers, like 1-4 or 1,3. x4 takes the next four."),
        Column("side", "Side", 11, "Any name, such as RAF. A new row takes the side of the row above."),
        Column(
            "player",
            "Player",
            9,
            "Who flies them, such as Red. Each new game asks for tonight's name. Empty for nobody.",
        ),
        Column("altitude", "Height", 7, "L1 to L6, M1 to M6 or H1 to H6. Empty if it is not known."),
        Column("enters", "Enters", 7, "The turn in which they come in. Empty for the first."),
        Column(
            "ratings",
            "Ratings",
            9,
            "Like skill 1, which is added to each firing die, or a battery's flak 4. 1 alone will do.",
        ),
        Column("group", "Group", 9, "Their name as a formation. Rows with the same name fly as one."),
        Column("names", "Names", 7, "Of the aircraft, in order of stands, with commas between."),
    ),
    "points": (
        Column("for", "Points for", 13, "A hit is each box crossed on an enemy, and hit-taken each on itself:"),
        Column("worth", "Worth", 8, "The points for each, like 10, 0.5 or -5."),
        Column("if", "Only if it is", 17, f"Of the one that it happens to: {_GUARD} Empty for any."),
        Column("unless", "Unless it is", 17, f"Of the one that it happens to: {_GUARD}"),
    ),
    "victory": (
        Column("turns", "Last turn", 11, "The game ends after this turn. Empty to end it yourself."),
        Column("needs", "Wins at once with", 25, "A side and its points, like RAF 30, or RAF 30, Axis 20."),
        Column(
            "otherwise", "Otherwise wins", 17, "The side that wins at the end. Empty for the one with the most points."
        ),
        Column("kills", "Kills", 11, "Whether all who hit it in its last turn share a kill:"),
        Column("reenter", "Come back", 11, "Whether a player who is shot down may ask for a fresh aircraft:"),
    ),
    "each_turn": (
        Column(
            "table",
            "Rolled each turn",
            18,
            "formation moves groups that nobody flies. Or a new name, or one of these:",
        ),
        Column("for", "For each", 10, "One roll for each:"),
        Column("side", "Of side", 11, "Empty for all sides."),
        Column("if", "Only if", 10, f"Which aircraft: {_GUARD} Empty for all."),
        Column(
            "results",
            "Results",
            29,
            "Of a new table, like 1-4 clear; 5 cloud; 6 2 hits. Plain hits are applied; the rest is read out.",
        ),
    ),
}
NEW_ROWS = {"roster": "some aircraft", "points": "something that scores", "each_turn": "a roll"}
REQUIRED = {"type", "numbers", "worth", "table"}
WORDS = {
    ("points", "for"): ("hit", "kill", "hit-taken", "loss", "exit", "survival"),
    ("victory", "kills"): ("credited", "shared"),
    ("victory", "reenter"): ("yes", "no"),
    ("each_turn", "for"): ("group", "aircraft", "game"),
}
"""The fields that take one of a few words."""


def fitting(text: str, choices: Iterable[str]) -> list[str]:
    """The one that it spells, or else those that it begins, or else those that it is a part of."""
    typed, spelt = squashed(text), {choice: squashed(choice) for choice in choices}
    tests: tuple[Callable[[str, str], bool], ...] = (str.__eq__, str.startswith, str.__contains__)
    found = ([choice for choice, word in spelt.items() if test(word, typed)] for test in tests)
    return next(filter(None, found), []) if typed or not text.strip() else []


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return ", ".join(f"{name} {each}" for name, each in value.items())
    if isinstance(value, list):
        return ("; " if any("," in str(each) for each in value) else ", ").join(map(str, value))
    return "" if value is None else str(value)


def results_text(table: Mapping[str, Any]) -> str:
    rows = table.get("rows")
    return "; ".join(f"{faces} {row.get('text', '')}" for faces, row in rows.items()) if isinstance(rows, dict) else ""


def read_results(name: str, text: str, dice: str = "") -> Document:
    """A table, as the importer reads one. What it cannot apply is only logged, since a pin each turn would pile up."""
    from tracker.importer import understand
    from tracker.importer.datatypes import Options
    from tracker.importer.sources import from_paste

    try:
        understood = understand(from_paste(text.replace(";", "\n")), Options(dice=dice))
        found, *others = understood.offered.values()
        if others or understood.other_doubts:
            raise Refusal("Some of it was left out.")
    except Refusal:
        given = Counter(face for each in text.split(";") for face in read_spans(each.strip().partition(" ")[0], 100))
        faces, twice = band_of(given), band_of(face for face, count in given.items() if count > 1)
        gap = band_of(range(1, faces.highest)) - faces if faces else Band()
        problem = f"There is no result for {gap}. " if gap else f"There are two for {twice}. " * bool(twice)
        advice = "Give every face of the die its result, with semicolons between: 1-4 clear; 5 cloud; 6 2 hits."
        raise Refusal(problem + advice) from None
    rows = {
        faces: {key: each for key, each in unstructure(row).items() if key != "pin"}
        for faces, row in found.table.rows.items()
    }
    return {"title": name, "dice": found.table.dice, "rows": rows}


def _whole(text: str) -> int:
    if (number := whole_number(text)) is None:
        raise Refusal(f"{quoted(text)} is not a whole number.")
    return number


def _worth(text: str) -> int | float:
    if re.fullmatch(r"[+-]?[0-9]{0,9}[.,][0-9]{1,2}", text):
        return float(text.replace(",", "."))
    if (number := whole_number(text)) is None:
        raise Refusal(f"{quoted(text)} is not a number of points, like 10, 0.5 or -5.")
    return number


def _needs(text: str) -> dict[str, int]:
    # Without commas, a side begins after each number.
    parts = text.split(",") if "," in text else re.sub(r"(\D [0-9]+) (?=\D)", r"\1,", text).split(",")
    found = [re.fullmatch(r"(.*?[^\s:=])[\s:=]+([0-9]{1,9})", part.strip()) for part in parts if part.strip()]
    if not all(found):
        raise Refusal("Give a side and then its points, like RAF 30, or RAF 30, Axis 20.")
    return {each[1]: int(each[2]) for each in found if each}


def _yes_or_no(text: str) -> bool:
    if text not in ("yes", "no"):
        raise Refusal(f"{quoted(text)} is not yes or no.")
    return text == "yes"


READERS: dict[str, Callable[[str], Any]] = {
    "altitude": lambda text: altitude_name(read_altitude(text)),
    "enters": _whole,
    "names": lambda text: [name.strip() for name in text.split(";" if ";" in text else ",")],
    "worth": _worth,
    "turns": _whole,
    "needs": _needs,
    "reenter": _yes_or_no,
}
"""By key. Any other field is its own text."""
