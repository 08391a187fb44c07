"""From the plain words of a row to the effects that they may mean. The referee accepts them, or does not.

A clause counts only if the whole of it is a known phrase, so "no fire" and "fire on a 6" are never read as "fire".
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from attrs import evolve

from tracker.model.text import in_words, squashed
from tracker.rulebook.schema import Rulebook, each_turn
from tracker.rulebook.tables import Effect

Effects = tuple[Effect, ...]

_NUMBERS = {in_words(count): count for count in range(1, 13)} | {"a": 1, "an": 1, "another": 1, "twice": 2}
_COUNT = rf"\+?([1-9]?d[1-9][0-9]?(?:\+[1-9])?|[0-9]{{1,2}}|{'|'.join(_NUMBERS)})"
_HITS = r"(?:(?:extra|more|additional) )?(?:hits?|damage(?: points?)?|points? of damage|box(?:es)?)"
_SUBJECT = re.compile(r"^(?:(?:the|your) )?(?:(?:plane|aircraft|it) )?(?:(?:is|must) )?")
_HARMS = {"killed": "kill", "dead": "kill", "wounded": "wound", "injured": "wound"}
_HARMS |= dict.fromkeys(("panic", "panics", "panicked"), "panic")

_SENTENCE_END = re.compile(r"(?<=[.!;])\s+|(?<=[^\d\s])\s+[-–—]\s+|\s+[-–—]\s+(?=[^\d\s])")
# A colon before a figure or a yes or no joins a column's heading to its cell, as in "Damage: 2" and "Fire: no".
_CLAUSE_END = re.compile(r"[,()]|:(?!\s*(?:[-+–]|d?[0-9]|(?:yes|no|none)\b))", re.IGNORECASE)
_BEFORE_A_FATE = re.compile(
    r"(?<=[^\W\d])(?<!fighter)(?<!fighters)(?<!bomber)(?<!bombers) ?[-–—:,] "
    rf"(?=(?:destroyed|lost|explodes|hit|(?:knocked )?out|stops|{'|'.join(_HARMS)})\s*(?:$|[.!;,(]))",
    re.IGNORECASE,
)
"""In "Rudder - Destroyed", as from columns of places and results, the fate is that of the place."""
_ROLE = re.compile(r"\(?(?:if (?:it is )?(?:a )?(fighter|bomber)\b[,:]?|(fighter|bomber)s?:)(?: then)?", re.IGNORECASE)
_RANGE = r"[0-9] ?(?:[-–]|to) ?[0-9]|(?<!d)[0-9]\+(?![0-9])"
_CONDITIONAL = re.compile(
    r"\b(?:if|unless|when|otherwise|else|either|except|only|chance|on an? [0-9]+|rolls? .*\b[0-9]*d[0-9]+"
    rf"|(?:each|every|per|next) (?:\w+ )?turn)\b|(?:^|, )or |{_RANGE}",
    re.IGNORECASE,
)
"""What follows one of these may depend on it, so the rest of the row is left to the referee."""
_OPENS_A_LIST = re.compile(
    r"\b(?:no|not|never|cannot|without|may|can|attack\w*|firer|enemy|nearest|other)\b|n[’']t\b", re.IGNORECASE
)
"""The rest of its sentence may be denied too, or be about another aircraft: "no smoke, fire, or loss of speed"."""


class Suggestion(NamedTuple):
    effects: Effects
    """With none, the row does nothing."""
    unread: tuple[str, ...] = ()
    """The row's words that the effects do not cover."""


def suggest(text: str, book: Rulebook, table: str = "") -> Suggestion | None:
    """`table` is the one whose row it is, for "roll again" and "it ends". None if nothing is plain enough."""
    sentences = [each for each in _SENTENCE_END.split(_BEFORE_A_FATE.sub(" ", text)) if each.strip()]
    reader = _Reader(book, table, text, has_cases=any(map(_ROLE.match, sentences)))
    for at, sentence in enumerate(sentences):
        role = _ROLE.match(sentence)
        words = sentence[role.end() :].strip() if role else sentence
        if _CONDITIONAL.search(words) or (role and not words.strip(".!;")):
            reader.unread += sentences[at:]
            break
        reader.read_sentence(words, (role[1] or role[2]).lower() if role else "")
    # "Engine hit - no effect" says two things, and neither can be trusted.
    if reader.says_nothing == bool(reader.effects):
        return None
    return Suggestion(tuple(reader.effects), tuple(each.strip(" .!;") for each in reader.unread))


def _amount(word: str) -> int | str:
    return _NUMBERS.get(word) or (int(word) if word.isdecimal() else word)


class _Reader:
    """Gathers the effects of one row's clauses, and the clauses that it cannot read."""

    def __init__(self, book: Rulebook, table: str, text: str, *, has_cases: bool) -> None:
        """`has_cases`: some sentence is about fighters alone, or bombers alone."""
        self._book, self._table = book, table
        self._has_cases, self._has_ranges = has_cases, bool(re.search(_RANGE, text))
        self.effects, self.unread, self.says_nothing = list[Effect](), list[str](), False

    def read_sentence(self, sentence: str, role: str) -> None:
        clauses = [each.strip() for each in _CLAUSE_END.split(sentence) if squashed(each)]
        for at, clause in enumerate(clauses):
            parts = re.split(r"(?i) (?:and|&|plus) ", clause)
            while parts and self._take(parts[0], role):
                del parts[0]
            rest = " and ".join(parts)
            if _OPENS_A_LIST.search(clause):
                self.unread += filter(None, [", ".join(filter(None, (rest, *clauses[at + 1 :])))])
                return
            self.unread += filter(None, [rest])

    def _take(self, clause: str, role: str) -> bool:
        words = re.sub(r"^(?:and|then|also) ", "", " ".join(clause.lower().strip(" .!;").split()))
        found = next(self._meanings(words, _SUBJECT.sub("", words)), None)
        if found is None:
            return False
        # In "Fire. If fighter, abort", the fire may be only a heading for the cases, or only the bomber's.
        if self._has_cases and not role and not all(effect.hits for effect in found):
            return False
        effects = [evolve(effect, if_=role) for effect in found]
        # "2 hits, take 2 damage" may mean two or four, and "2 hits. Bombers: 4 hits" four or six.
        for_all = [each for each in self.effects if each.hits and not each.if_]
        if any(each.hits and (each in self.effects or (role and for_all)) for each in effects):
            return False
        self.effects += [effect for effect in effects if effect not in self.effects]
        self.says_nothing |= not (effects or role)
        return True

    def _meanings(self, whole: str, words: str) -> Iterator[Effects]:
        """The likeliest first. `words` is the `whole` clause without a subject such as "the aircraft is"."""
        if re.fullmatch(r"(?:a )?miss(?:ed)?|none|nothing(?: happens)?|no (?:effect|damage|change)", words):
            yield ()
        yield from self._boxes(words)
        yield from self._crew(words)
        yield from self._rolls(words)
        yield from self._movement(words)
        stopped = r"(?:(?:is|are) )?(?:hit|out|stops?|fails?|dead|destroyed|knocked out)"
        if found := re.fullmatch(rf"(?:(an|one|two|1|2) )?engine(?(1)s?|(?: ([1-9]))?) {stopped}", words):
            yield (Effect(engine=int(found[2]) if found[2] else "next", times=2 if found[1] in ("two", "2") else None),)
        # After words that were not understood, a bare "destroyed" may be said of them: "Radio: destroyed".
        for effect in self._conditions(words, is_of_the_aircraft=whole != words or not self.unread):
            if (effect.add or effect.clear) in (*self._book.conditions, *self._book.marks):
                yield (effect,)
        if re.fullmatch(r"(?:fire )?(?:continues|goes on)|still burning", words) and self._own_condition:
            yield ()

    def _boxes(self, words: str) -> Iterator[Effects]:
        parts = {squashed(each): name for name, part in self._book.parts.items() for each in (name, part.wording(name))}
        taken = rf"(?:(?:take|suffer|cross|cross off|lose)s? )?{_COUNT} {_HITS}(?: (?:on|to) (?:the |its )?(.+))?"
        if (found := re.fullmatch(taken, words) or re.fullmatch(rf"{_HITS}: {_COUNT}()", words)) and (
            not found[2] or squashed(found[2]) in parts
        ):
            hits = _amount(found[1])
            yield (Effect(hits=hits, part=parts.get(squashed(found[2] or ""), "")),) if hits else ()
        if (found := re.fullmatch(rf"(.+?)(?: hit|: {_COUNT}(?: {_HITS})?)", words)) and squashed(found[1]) in parts:
            hits = _amount(found[2] or "1")
            yield from [(Effect(hits=hits, part=parts[squashed(found[1])]),)] * bool(hits)

    def _crew(self, words: str) -> Iterator[Effects]:
        found = re.fullmatch(rf"(?:(?:a|one|1) )?(?:random )?(.+?) (?:is )?({'|'.join(_HARMS)})", words)
        if not found:
            return
        seats = {squashed(seat): seat for sheet in self._book.aircraft.values() for seat in sheet.crew}
        # "Gunner" is one type's seat, and any of several on another.
        seats.pop("gunner", None)
        seats |= {f"{word}gunner": seat for word, seat in seats.items()}
        named = [seats.get(squashed(each), "") for each in found[1].split(" or ")]
        harm: Any = _HARMS[found[2]]
        if squashed(found[1]) in ("crewman", "crewmember"):
            yield (Effect(crew=harm),)
        elif all(named):
            yield (Effect(crew=harm, seat=named[0] if len(named) == 1 else tuple(named)),)

    def _rolls(self, words: str) -> Iterator[Effects]:
        again = re.fullmatch(
            r"(?:roll again|re-?roll|roll (twice)(?: more| again)?)(?: on this (?:table|chart))?", words
        )
        # Beside ranges, "roll again" means a roll on those.
        if again and self._table and not self._has_ranges:
            yield (Effect(roll=self._table, times=2 if again[1] else None),)
        if found := re.fullmatch(r"roll (?:again |once )?on (?:the )?(.+?)(?: table| chart)?", words):
            for name, table in self._book.tables.items():
                if squashed(found[1]) in (squashed(name), squashed(table.title)):
                    yield (Effect(roll=name),)
        if found := re.fullmatch(rf"draw {_COUNT}(?: more)?(?: (.+?))? cards?", words):
            decks = [name for name in self._book.decks if squashed(found[2] or name) == squashed(name)]
            if len(decks) == 1 and (times := _amount(found[1])):
                yield (Effect(draw=decks[0], times=None if times == 1 else times),)

    def _movement(self, words: str) -> Iterator[Effects]:
        height = re.fullmatch(r"(dive|drop|lose|climb)s? (\w+) (?:altitude )?levels?", words)
        if height and isinstance(levels := _amount(height[2]), int) and levels:
            yield (Effect(height=levels if height[1] == "climb" else -levels),)
        speed = re.fullmatch(r"(?:speed:? -|speed (?:is )?reduced by |reduce speed by |slows? by )(\w+)", words)
        if speed and isinstance(slow := _amount(speed[1]), int) and slow:
            yield (Effect(slow=slow),)

    def _conditions(self, words: str, *, is_of_the_aircraft: bool) -> Iterator[Effect]:
        if words in ("shot down", "shot down in flames") or (
            is_of_the_aircraft and words in ("destroyed", "lost", "crashes", "breaks up")
        ):
            yield Effect(add="lost")
        if is_of_the_aircraft and words in ("explodes", "exploded", "blows up"):
            yield from (Effect(add="exploded"), Effect(add="lost"))
        if re.fullmatch(r"(?:a |on |catches |engine |fuel )?fire(?: breaks out| starts|: yes)?", words):
            yield Effect(add="burning")
        if re.fullmatch(r"fire (?:is |goes )?(?:out|put out|extinguished)", words):
            yield Effect(clear="burning")
        if words in ("ends", "over", "stops", "recovers", "repaired", "sealed") and self._own_condition:
            yield Effect(clear=self._own_condition)
        named = re.fullmatch(rf"(?:goes |\w+/ ?)?(.+?)(?: hit)?(?: for {_COUNT} turns?)?", words)
        if not named or named[1] in ("lost", "exploded"):
            return
        said, turns = squashed(named[1]), _amount(named[2]) if named[2] else None
        for name, rule in self._book.conditions.items():
            if rule.by_hand and said in (squashed(name), squashed(rule.text)) and said and turns != 0:
                yield Effect(add=name, turns=turns)
        for name, mark in self._book.marks.items():
            if said in (squashed(name), squashed(mark.text), f"{squashed(name)}s") and said and turns is None:
                yield Effect(add=name)

    @property
    def _own_condition(self) -> str:
        return condition_rolling(self._book, self._table)


def condition_rolling(book: Rulebook, table: str) -> str:
    """The one condition that rolls on a table each turn, or nothing."""
    names = [name for name, rule in book.conditions.items() if any(each.roll == table for each in each_turn(rule))]
    return names[0] if len(names) == 1 else ""
