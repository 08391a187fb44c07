"""Recognising the text around a table by its words: titles, headers, dice, footnotes and modifiers."""

import re
from typing import NamedTuple

from tracker.importer.datatypes import FoundTable, SourceLine
from tracker.rulebook.tables import Modifier


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ROLL = _set("roll rolls rolled die dice score throw dr face faces % wurf würfel dado dados dé dés jet tirada")
MAYBE_ROLL = _set("range total result number no # sum")
"""Heads the rolls in some tables, and something else in others."""
ANY_ROLL = ROLL | MAYBE_ROLL
COUNTER = _set("number no # id")
LOWER_BOUND, UPPER_BOUND = _set("min from low"), _set("max to high")
RESULT = _set(
    "result results effect effects outcome description damage event events text consequence consequences details "
    "ergebnis wirkung effekt schaden résultat effet resultado efecto daño descripcion descripción"
)
REMARK = _set("remarks remark notes note comments comment ref reference page source chance probability")
PART = _set(
    "name title marker smoke location locations area hit hits critical crit system systems component part section "
    "type repair repairs penalty duration severity rule rules game mechanical flavor flavour narrative action status "
    "compartment extra additional special points affected struck condition summary explanation injury wound cost"
)
"""Heads one part of a result."""
CHOICE = _set(
    "light medium heavy moderate intense near middle far short long close extreme point-blank high low level "
    "front rear side ahead astern beam abeam head-on flank port starboard left right bow stern fore aft above below "
    "fighter fighters bomber bombers small large day night good poor bad fair clear early late green veteran ace "
    "average elite allied axis german british american japanese us single twin multi cannon mg land water sea "
    "hull rigging minor major spring summer autumn fall winter o'clock vs broadside raking gunfire torpedo bomb "
    "calm rough storm stormy cloudy overcast rain fog carrier battleship cruiser destroyer frigate submarine merchant "
    "escort capital biplane triplane monoplane scout jet balloon airship zeppelin rookie novice regular experienced "
    "friendly enemy top bottom nose tail wing wings fuselage armoured armored unarmoured unarmored rocket missile"
)
"""Heads one of several columns, of which a roll uses one."""
TABLE = _set("table chart")
FILLER = _set("and or a of the del")
_SENTENCE = _set("for the on to each every when if per then is are with twice once again at this that you")
_COUNTS = {"a": 1, "one": 1, "single": 1, "two": 2, "pair of": 2, "three": 3, "four": 4}
_SIDES = {"four": 4, "six": 6, "eight": 8, "ten": 10, "twelve": 12, "twenty": 20}
_COUNT = rf"[1-9]|{'|'.join(_COUNTS)}"
_DICE = re.compile(
    r"(?<![\w.])(?:(?P<percent>percentile(?: dice)?|d%|% ?dice)"
    rf"|(?:(?P<count>{_COUNT}|[1-9][0-9])(?: ?[x×] ?| )?)?"
    r"(?:d|(?<=[0-9])w|w(?=6|20|10))(?P<sides>1000?|[0-9]{1,2})s?\b"
    r"(?P<plus> ?[+-] ?[0-9]{1,2}\b(?! ?(?:for|per|if|when|d[0-9])))?"
    rf"|(?:(?P<many>{_COUNT}) )?(?P<sided>[0-9]{{1,2}}|{'|'.join(_SIDES)})[- ]sided(?: die| dice)?"
    rf"|(?P<only>{_COUNT})(?: (?:die|dice)\b(?! roll)|(?<=[0-9])d\b))",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"#\w|[*†‡©¹²³]|\(?[a-z]\) |\[\w\]|[a-z]{1,3}[0-9#]? = |(foot)?notes?\b|n\.?b\b|source\b|copyright\b", re.IGNORECASE
)
_ASIDE = re.compile(r"(\w+ ){0,3}((foot)?notes?|modifiers?|drms?|key|legend|references)\W*", re.IGNORECASE)
_LEADS_ON = re.compile(r"(left|right|port|starboard|no|top|upper|lower|near|direct)", re.IGNORECASE)
_UNFINISHED = re.compile(
    r"([,:;(–&/-]|\b(a|an|the|of|on|or|and|to|by|at|in|for|with|than|is|takes?|loses?|rolls?|adds?|see|row))$"
)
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


class DiceMention(NamedTuple):
    """Dice as a text names them. "Two dice" have 0 sides."""

    number: int
    sides: int
    plus: int
    start: int
    end: int


def dice_in(text: str) -> list[DiceMention]:
    found = []
    for each in _DICE.finditer(text):
        count = (each["count"] or each["many"] or each["only"] or "1").lower()
        sides = "100" if each["percent"] else (each["sides"] or each["sided"] or "0").lower()
        plus = int((each["plus"] or "0").replace(" ", ""))
        found.append(DiceMention(_COUNTS.get(count) or int(count), _SIDES.get(sides) or int(sides), plus, *each.span()))
    return found


def without_dice(text: str, instead: str = " ") -> str:
    return _DICE.sub(instead, text)


def words_in(text: str) -> set[str]:
    return set(
        re.findall(r"[^\W\d]+(?:['-][^\W\d]+)?|#|(?<![0-9])%", without_dice(text, " die ").lower().replace("’", "'"))
    )


def is_only(text: str, kind: frozenset[str], besides: frozenset[str] = FILLER) -> bool:
    """Whether the text has a word of `kind`, and no others but those of `besides`."""
    found = words_in(text)
    return bool(found & kind) and found <= kind | besides


def heads_rolls(cell: str) -> bool:
    found = words_in(cell)
    return bool(found & ROLL) and len(found) <= 5 and not cell.endswith(".") and not found & (_SENTENCE - {"to"})


def names_a_table(text: str) -> bool:
    return bool(dice_in(text) or words_in(text) & {"table", "tables", "chart", "tabelle", "tabla"})


def is_header(line: SourceLine) -> bool:
    """Whether a line's words, whatever its place, are those of a table's header."""
    if line.band or line.kind in ("heading", "bullet") or line.text.endswith("."):
        return False
    if line.is_wide:
        return heads_rolls(line.filled[0]) or any(is_only(cell, ROLL, MAYBE_ROLL) for cell in line.filled)
    found, first = words_in(line.text), without_dice(line.text, "die ").split()[0]
    if words_in(first) & ROLL and not found & (_SENTENCE | TABLE) and not line.text.endswith(":"):
        return not line.text[0].islower() or bool(dice_in(line.text[:5]))
    return bool(found & ROLL) and found <= ANY_ROLL | RESULT | PART | FILLER and not line.text.endswith(")")


def is_note(line: SourceLine) -> bool:
    return bool(_NOTE.match(line.text)) or is_notes_heading(line)


def is_notes_heading(line: SourceLine) -> bool:
    """Whether a line heads the notes or modifiers of the table above."""
    return bool(_ASIDE.fullmatch(line.text))


def could_be_title(line: SourceLine) -> bool:
    text = re.sub(r"(?<=Table|Chart)\.$", "", line.text) if len(line.text.split()) < 5 else line.text
    text = text.removesuffix(":")
    if line.band or line.kind == "bullet" or is_note(line) or len(text) > 100 or is_header(line):
        return False
    if line.is_wide and not (len(line.filled) == 2 and names_a_table(text)):
        return False
    is_sentence = text.endswith((".", ",", ";")) or bool(re.match(r"(roll|throw|add|subtract|use|if)\b", text, re.I))
    is_sentence = is_sentence or bool(re.search(r"[a-z]{4}\. [A-Z]", text))
    is_short = len(text.split()) <= (14 if names_a_table(text) else 7)
    return is_short and not is_sentence and text[:1].isalnum() and not text[:1].islower()


def is_table_title(line: SourceLine) -> bool:
    return could_be_title(line) and names_a_table(line.text)


def is_unfinished(text: str) -> bool:
    """Whether the text breaks off in mid-sentence. A lone dash does not, nor does "to all rolls"."""
    is_whole = re.search(r"(^|[0-9:=.] | [-–] )[-–]$|\b(all|its|their|die|dice) rolls$", text)
    return bool(_UNFINISHED.search(text)) and not is_whole


def phrases(text: str) -> list[str]:
    """The text divided at spaces, but not before lower case or a bracket, nor within "H +1" or "Left Wing"."""
    found: list[str] = []
    for word in text.split():
        counts = bool(found) and found[-1].isdigit() and word.lower() in ("hit", "hits")
        adds = bool(found) and found[-1].isalpha() and bool(re.fullmatch(r"[-−+][0-9]", word))
        if found and (word[0].islower() or word[0] == "(" or counts or adds or _LEADS_ON.fullmatch(found[-1])):
            found[-1] += f" {word}"
        else:
            found.append(word)
    return found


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
    return not line.edge and not is_note(line) and (line.text[0].islower() or not previous.text.endswith("."))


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
    has_dice_and_a_rule = bool(dice_in(text) and _RULE.search(text))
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
    for dice in dice_in(text):
        named = _NAMED.match(text, dice.end)
        if named and not dice_in(named[2]):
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
