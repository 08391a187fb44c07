"""Reading the text around a table: its footnotes, and what it says to add to the roll."""

import re

from tracker.importer import words
from tracker.importer.datatypes import FoundTable, SourceLine
from tracker.rulebook.tables import Modifier

_RAISED = str.maketrans("¹²³⁴⁵⁶⁷⁸⁹", "123456789")
_FOOTNOTE_START = re.compile(
    r"(?:note )?(?:[(\[](\w{1,2})[)\]]:?|#([A-Z])\b[ :-]*|([a-zA-Z]|[0-9]{1,2})[.):] |(\*+|[†‡§¹²³⁴⁵⁶⁷⁸⁹]))\s*", re.I
)
_CITED = re.compile(
    r"[(\[](\w{1,2}(?:, ?\w{1,2})*)[)\]]|#([A-Z])\b|(\*+|[†‡§¹²³⁴⁵⁶⁷⁸⁹])|\b[Nn]ote (\w{1,2})\b",
)
_MOST_QUESTIONS = 3
NEAR = 6
"""How many lines above or under a table may be about it."""
_AMOUNT = r"(?:[0-9]|one|two|three)\b"
_SIGNED = rf"(?:(?<![\w)])[+−–-]|(?<=[0-9]) ?[+−–-]|\b(?:adds?|plus|subtracts?|deduct|less|minus) [+−–-]?){_AMOUNT}"
_THE_ROLL = r"(?:(?:the|this|your|its) (?:die |dice )?(?:roll|score|total|die|dice)|(?:die|dice) roll)\b"
_ROLL_IS = r"\b(?:die|dice) rolls? (?:is |are )?[+−–-][0-9]"
_MENTIONS_MODIFIER = re.compile(
    rf"(?<!no )\bmodif(?:ier|ied|y)|\bdrms?\b|\bmods?:|{_SIGNED} (?:if|for|per|when)\b"
    rf"|^[+−–-]{_AMOUNT}(?::| -)? \w"
    rf"|\b(?:off|from|to) {_THE_ROLL}|{_ROLL_IS}"
    r"|\b(?:add|adding|subtract|subtracting|deduct) (?!them|together|up|more)",
    re.IGNORECASE,
)
_OF_THIS_ROLL = re.compile(
    rf"{_AMOUNT} (?:off|from|to) {_THE_ROLL}|\bmodified (?:die |dice )?(?:roll|score)|\bdrms?\b|\bmod(?:ifier)?s?:"
    rf"|^[\w ]{{0,20}}modifiers$|^roll\b[^.]*(?:\badd|\bsubtract|{_SIGNED} (?:if|for|per))|^{_SIGNED}|{_ROLL_IS}",
    re.IGNORECASE,
)
_RULE = re.compile(
    rf"(?P<amount>{_SIGNED})(?: (?:to|from) {_THE_ROLL})? (?P<why>(?:if|for|per|when) (?:[^,;.()]|\(s\))+)",
    re.IGNORECASE,
)
_WHY_FIRST = re.compile(rf"\b(if [^,;.()]+), ({_SIGNED} (?:to|from) {_THE_ROLL})(?=\.|$)", re.IGNORECASE)
_ENGINES = re.compile(r"(for each|for every|per) (engine (out|lost|stopped)|(dead|lost|stopped) engine)", re.I)
_NAMED = re.compile(r" ?(\+|plus|[−–-] |minus) ?(?:the )?([^\W\d][\w' ]{1,30}?) ?(?:$|[).,:;])", re.IGNORECASE)


def footnotes(lines: list[SourceLine]) -> dict[str, list[SourceLine]]:
    """The lines of each footnote, by its mark."""
    found: dict[str, list[SourceLine]] = {}
    current: list[SourceLine] = []
    for line in lines:
        start = _FOOTNOTE_START.match(re.sub(r"(?i)^(foot)?notes?: *", "", line.text))
        if start and (mark := _mark(start)) not in found:
            current = found[mark] = [line]
        elif current and not start and not line.follows_gap and _continues_footnote(current[-1], line):
            current.append(line)
        else:
            current = []
    return found


def _continues_footnote(previous: SourceLine, line: SourceLine) -> bool:
    return not line.edge and not words.is_note(line) and (line.text[0].islower() or not previous.text.endswith("."))


def _mark(found: re.Match[str]) -> str:
    return next(filter(None, found.groups())).translate(_RAISED).lower()


def cited_in(text: str) -> list[str]:
    return [mark.strip() for found in _CITED.finditer(text) for mark in _mark(found).split(",")]


def mentions_modifiers(text: str) -> bool:
    return bool(_MENTIONS_MODIFIER.search(text))


def read_modifiers(found: FoundTable, *, is_needed: bool) -> tuple[dict[str, Modifier], bool]:
    """The table's modifiers, and whether the source explains them. `is_needed`: a row is beyond the dice."""
    head = [found.title_text, *(cell for line in found.headers for cell in line.filled)]
    head += [line.text for line in found.intro[-NEAR:]]
    # A footnote that a row cites is about that row.
    cited = {mark for row in found.rows for line in row for mark in cited_in(line.text)}
    marked = [line for mark, note in footnotes(found.notes).items() if mark in cited for line in note]
    foot = [line.text for line in found.notes if line not in marked]
    named = {key: modifier for text in head for key, modifier in _after_the_dice(text).items()}
    spoken = [text for text in (*head, *foot) if mentions_modifiers(text)]
    is_explained = bool(named or spoken) or any(mentions_modifiers(line.text) for line in marked)
    is_explained = is_explained or any("to this roll" in line.text for row in found.rows for line in row)
    # Every roll would ask for it, so text that may be about some other roll is not enough.
    is_meant = any(_is_about_this_roll(text) for text in (*head, *foot[:NEAR]) if text in spoken)
    is_meant = is_meant or bool(re.search(rf"\(.*{_SIGNED}", found.title_text) and found.title_text in spoken)
    if (is_meant or is_needed) and (rules := _rules(spoken)):
        return named | rules, True
    if not named and (is_meant or is_needed):
        return {"modifier": Modifier(text="modifier", ask="number")}, is_explained
    return named, is_explained


def _is_about_this_roll(text: str) -> bool:
    has_dice_and_a_rule = bool(words.dice_in(text) and _RULE.search(text))
    return has_dice_and_a_rule or bool(_OF_THIS_ROLL.search(text))


def _rules(spoken: list[str]) -> dict[str, Modifier]:
    """A modifier for every rule that is stated, or none: a rule that is half understood is worse than a question."""
    stated = [text for text in spoken if not re.fullmatch(r"[\w ]*(modifiers?|drms?):?", text, re.IGNORECASE)]
    if any(re.search(r"[+−–-]#|\band so on\b|\betc\b", text) for text in stated):
        return {}
    rules = [rule for text in stated for rule in _RULE.finditer(_WHY_FIRST.sub(r"\2 \1", text))]
    amounts = sum(len(re.findall(_SIGNED, text, re.IGNORECASE)) or 1 for text in stated)
    if len(rules) != amounts or amounts > _MOST_QUESTIONS:
        return {}
    return dict(_from_rule(rule, at) for at, rule in enumerate(rules, 1))


def _after_the_dice(text: str) -> dict[str, Modifier]:
    """A modifier that is named after the dice, as in "d6 + calibre"."""
    for dice in words.dice_in(text):
        named = _NAMED.match(text, dice.end)
        if named and not words.dice_in(named[2]):
            is_added = named[1].lower() in ("+", "plus")
            # "Damage 2d6 - Fighters" is a title with a dash in it.
            if is_added or named[1].lower() == "minus" or named[2].islower():
                name = named[2].lower()
                return {_key(name): Modifier(text=name, ask="number", plus=1 if is_added else -1)}
    return {}


def _from_rule(rule: re.Match[str], number: int) -> tuple[str, Modifier]:
    amount, why = rule["amount"].lower().strip(), rule["why"].strip()
    size = next((at for at, word in enumerate(("one", "two", "three"), 1) if word in amount), 0) or int(amount[-1])
    plus = size if amount.startswith(("+", "add", "plus")) and not re.search("[−–-]", amount) else -size
    if _ENGINES.fullmatch(why):
        return "engine", Modifier(text="engine out", plus=plus, each="engine-out")
    counted = re.match(r"(?i)(for each|for every|per) ", why)
    text = why[counted.end() :] if counted else why.split(" ", 1)[1]
    return f"{_key(text)}-{number}", Modifier(text=text[:70], plus=plus, ask="number" if counted else "yes-no")


def _key(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", text.lower())[:3])[:30] or "modifier"
