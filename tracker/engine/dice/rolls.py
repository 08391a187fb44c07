"""Asking for dice and logging them: one roll with its total, or a handful that are each thrown against a number."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache, partial
from math import ceil
from operator import attrgetter
from typing import NamedTuple

from tracker.engine import conditions
from tracker.engine.dice.modifiers import Term
from tracker.engine.needs import COUNT_MARK, HALVED, SCATTER_MARK, THROUGH_MARK, Need, Shortcut
from tracker.engine.play import Play
from tracker.model.dice import Dice
from tracker.model.log import Answer, Entry
from tracker.rulebook.schema import EveryRoll

D3, D6, CLOCK = Dice(1, 3), Dice(1, 6), Dice(1, 12)
_BY_APP = attrgetter("by_app")


def immaterial(_total: int) -> Hashable:
    """The outcome of a roll that only moves a model, so that odds need not branch on it."""
    return 0


class Worked(NamedTuple):
    total: int
    working: tuple[str, ...]
    ended: list[str]
    """The roller's conditions that a face has ended."""


def roll(
    play: Play,
    number: int | None,
    dice: Dice,
    key: str,
    *,
    wording: str = "",
    terms: Sequence[Term] = (),
    outcome: Callable[[int], Hashable] = int,
    by_faces: Callable[[tuple[int, ...], int], Hashable] | None = None,
    read: Callable[[Sequence[int]], int] | None = None,
    can_end: bool = False,
    roller: int | None = None,
    table: str = "",
    detail: str = "",
    point: Hashable = None,
    shortcut: Shortcut | None = None,
) -> int:
    """The total of the dice, with `terms` and with whatever the roller's conditions put on every roll.

    Dice that are `read` in another way are no total: his conditions leave them alone, and are ended by them only if
    they `can_end`. For odds, `by_faces` stands in for `outcome` where the faces matter as well as the total.
    If the player says the `shortcut` instead, nothing is logged and the total is 0.
    """
    roller, is_total = number if roller is None else roller, not (read or dice.in_order)
    lasting = lasting_on(play, roller)
    if not is_total:
        # Format 1's `roll_penalty` was never ended by such dice, and its games must replay as they were played.
        endable = [name for name in lasting if can_end and not play.rules.book.conditions[name].roll_penalty]
        lasting = {name: EveryRoll(ends_on=lasting[name].ends_on) for name in endable}

    def outcome_of(faces: tuple[int, ...]) -> Hashable:
        worked = work(play, faces, lasting, read or dice.total, terms)
        result = by_faces(faces, worked.total) if by_faces else outcome(worked.total)
        return result if result is None else (result, *worked.ended)

    need = Need(
        number,
        key,
        dice.sides,
        (1, dice.number),
        table,
        detail,
        outcome=outcome_of,
        together=dice.sides_of_each,
        point=point,
        wording=wording,
        shortcuts=(shortcut,) if shortcut else (),
    )
    answers = [play.ask(need)]
    if not answers[0].sides:
        return 0
    if need.together[1:]:
        places = [(each.sides, (at + 1, each.number)) for each in dice.handfuls for at in range(each.number)]
        later = need._replace(outcome=None, together=(), shortcuts=())
        answers += [play.ask(later._replace(sides=sides, place=place)) for sides, place in places[1:]]
    worked = work(play, [face_of(answer) for answer in answers], lasting, read or dice.total, terms)
    is_read_one_by_one = read and dice.number > 1 and not worked.working
    log(play, need, answers, dice, total=None if is_read_one_by_one else worked.total, working=worked.working)
    end_conditions(play, roller, worked.ended)
    return worked.total


def passes(play: Play, number: int, needed: int, purpose: str, success: str, failure: str) -> bool:
    """One d6 against the least that succeeds."""
    passed = roll(play, number, D6, purpose, outcome=lambda total: total >= needed, detail=f"{needed}+") >= needed
    play.annotate(success if passed else failure)
    return passed


def saves(play: Play, number: int, needed: int, purpose: str, success: str, failure: str) -> bool:
    """The same, for a roll that its own player makes whoever is attacking."""
    with play.rolled_by([number]):
        return passes(play, number, needed, purpose, success, failure)


def direction(play: Play, number: int) -> str:
    """A clock face, or wherever a scatter die points."""
    scatter = Shortcut(SCATTER_MARK, "direction by scatter die", "a scatter die")
    hour = roll(play, number, CLOCK, "direction", outcome=immaterial, read=sum, detail="clock face", shortcut=scatter)
    return f"towards {hour} o'clock" if hour else "the way that the scatter die points"


def face_of(answer: Answer) -> int:
    value = answer.value
    return ceil(int(value.removesuffix(HALVED)) / 2) if HALVED in value else int(value)


def lasting_on(play: Play, roller: int | None) -> dict[str, EveryRoll]:
    """What the roller's conditions put on every roll."""
    modifiers = play.rules.status.roll_modifiers
    if roller is None or not modifiers:
        return {}
    return {name: each for name, each in modifiers.items() if play.has(roller, name)}


def term_of(play: Play, condition: str, modifier: EveryRoll) -> Term:
    return Term(modifier.plus, play.rules.book.conditions[condition].text or condition)


def work(
    play: Play,
    faces: Sequence[int],
    lasting: dict[str, EveryRoll],
    read: Callable[[Sequence[int]], int],
    terms: Sequence[Term],
) -> Worked:
    total, steps, ended = read(faces), [], []
    for name, modifier in lasting.items():
        if modifier.ends_on in faces:
            ended.append(name)
        elif modifier.plus:
            total += modifier.plus
            steps.append(str(term_of(play, name, modifier)))
            if modifier.at_least is not None and total < modifier.at_least:
                total = modifier.at_least
                steps.append(f"never below {total}")
    for term in terms:
        total += term.plus
        steps.append(str(term))
    return Worked(total, (str(read(faces)), *steps) if steps else (), ended)


def log(
    play: Play,
    need: Need,
    answers: list[Answer],
    dice: Dice,
    *,
    total: int | None = None,
    working: tuple[str, ...] = (),
    text: str = "",
) -> None:
    faces, by_app = tuple(map(face_of, answers)), tuple(map(_BY_APP, answers))
    if dice == D3 and total is not None and answers[0].value.endswith(HALVED):
        rolled = answers[0].value.removesuffix(HALVED)
        dice, faces, working = D6, (int(rolled),), (rolled, "halved", *working[1:])
    entry = Entry(text, need.number, play.depth, "", need.purpose, str(dice), faces, by_app, total, working=working)
    play.last_roll = len(play.entries)
    play.write(entry)


def end_conditions(play: Play, roller: int | None, ended: list[str]) -> None:
    for name in ended:
        assert roller is not None, "only a roller has conditions"
        conditions.clear(play, roller, name)


class Pool(NamedTuple):
    successes: int
    faces: tuple[int, ...] = ()
    """As rolled, before modifiers. There are none if the player only said how many succeeded."""
    good_faces: tuple[int, ...] = ()
    """Those of them that succeeded."""
    is_whole: bool = False
    """The player rolled the rest of the attack too, and `successes` is how many got through all of it."""


def can_be_counted(play: Play, roller: int) -> bool:
    """Not while something about him waits for a natural face."""
    return all(each.ends_on is None for each in lasting_on(play, roller).values())


def roll_pool(
    play: Play,
    number: int,
    dice: Dice,
    needed: int,
    key: str,
    noun: str,
    *,
    wording: str = "",
    terms: Sequence[Term] = (),
    faces_matter: bool = False,
    pattern: Callable[[Sequence[int]], Hashable] = lambda faces: tuple(sorted(faces)),
    rest: str = "",
    carry: Hashable = (),
) -> Pool:
    """Each die succeeds if it comes to `needed` with the terms, and with what the roller's conditions put on it.

    Unless `faces_matter`, the player can say how many succeeded. If `rest` describes the stages that follow, he can
    say how many got through them all. For odds, `carry` is what the caller keeps of earlier dice, and where
    faces matter, successes with the same `pattern` go on alike.
    """
    if not dice.number:
        return Pool(0)
    if dice.modifier:
        terms = (Term(dice.modifier, "on each die"), *terms)
    lasting = lasting_on(play, number)
    reasons = [*(term_of(play, name, it) for name, it in lasting.items() if it.plus), *terms] if lasting else terms
    against = f"{needed}+ after {', '.join(map(str, reasons))}" if reasons else f"{needed}+"
    answers: list[Answer] = []
    good: tuple[int, ...] = ()
    ended: list[str] = []
    kept, in_force = pattern if faces_matter else len, lasting
    die = _Die.of(play, dice.sides, needed, in_force, terms)
    for at in range(dice.number):
        need = Need(
            number,
            key,
            dice.sides,
            (at + 1, dice.number),
            detail=_what_it_needs(die.succeeding, dice),
            outcome=partial(die.outcome, kept, good),
            point=(key, dice, against, at, kept(good), carry, tuple(ended)) if play.is_last_step else None,
            wording=wording,
            part=play.part,
        )
        if not at and not faces_matter and can_be_counted(play, number):
            need = need._replace(shortcuts=_shortcuts(need, noun, rest))
        elif in_force:
            names = ", ".join(term_of(play, name, each).reason for name, each in in_force.items())
            need = need._replace(detail=f"{need.detail}, with {names}")
        answer = play.ask(need)
        if not answer.sides:
            return _counted(play, need, answer, f"{noun} on {against}")
        face = face_of(answer)
        answers.append(answer)
        if face in die.succeeding:
            good += (face,)
        if face in die.ending:
            ended += die.ending[face]
            in_force = {name: each for name, each in lasting.items() if name not in ended}
            die = _Die.of(play, dice.sides, needed, in_force, terms)
    log(play, need, answers, Dice(dice.number, dice.sides), text=f"{len(good)} {noun} on {against}")
    end_conditions(play, number, ended)
    return Pool(len(good), play.entries[play.last_roll].faces, good)


class _Die(NamedTuple):
    """What each face does, of one die of a pool."""

    succeeding: Sequence[int]
    ending: dict[int, list[str]]
    """The roller's conditions that a face ends."""

    @classmethod
    def of(cls, play: Play, sides: int, needed: int, lasting: dict[str, EveryRoll], terms: Sequence[Term]) -> "_Die":
        if not lasting:
            return _plain_die(sides, needed - sum(term.plus for term in terms) if terms else needed)
        working = {face: work(play, [face], lasting, sum, terms) for face in range(1, sides + 1)}
        succeeding = [face for face, worked in working.items() if worked.total >= needed]
        return cls(succeeding, {face: worked.ended for face, worked in working.items() if worked.ended})

    def outcome(
        self, kept: Callable[[Sequence[int]], Hashable], good: tuple[int, ...], faces: tuple[int, ...]
    ) -> Hashable:
        """For odds, after the `good` dice before it."""
        return faces[0] in self.succeeding and kept(good + faces), *self.ending.get(faces[0], ())


@lru_cache(maxsize=256)
def _plain_die(sides: int, needed: int) -> _Die:
    return _Die(range(max(needed, 1), sides + 1), {})


def _what_it_needs(succeeding: Sequence[int], dice: Dice) -> str:
    if not succeeding:
        return "no face will do"
    return f"{succeeding[0]}+ each" if dice.number > 1 else f"{succeeding[0]}+"


def _shortcuts(need: Need, noun: str, rest: str) -> tuple[Shortcut, ...]:
    """Their keys hold the terms of the throw, so that a count is asked for again if a correction changes those."""
    count = need.place[1]
    key = f"{need.key} ({Dice(count, need.sides)}, {need.detail})"
    stage = Shortcut(COUNT_MARK, key, noun, count)
    return (stage, Shortcut(THROUGH_MARK, f"{key}, then {rest}", "got through", count)) if rest else (stage,)


def _counted(play: Play, need: Need, answer: Answer, result: str) -> Pool:
    is_whole, count = answer.value.startswith(THROUGH_MARK), int(answer.value[1:])
    thrown = f"{need.purpose} {Dice(need.place[1], need.sides)}"
    if is_whole:
        play.say(need.number, f"{thrown} and what follows, counted at the table: {count} got through")
    else:
        play.say(need.number, f"{thrown}, counted at the table: {count} {result}")
    return Pool(count, is_whole=is_whole)
