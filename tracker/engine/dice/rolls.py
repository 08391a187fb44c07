"""Asking for dice and logging them."""

from collections.abc import Callable, Hashable, Sequence
from math import ceil
from typing import NamedTuple

from tracker.engine import conditions
from tracker.engine.dice.modifiers import Term
from tracker.engine.needs import HALVED, SCATTER_MARK, Need, Shortcut
from tracker.engine.play import Play
from tracker.model.dice import Dice
from tracker.model.log import Answer, Entry
from tracker.rulebook.schema import EveryRoll

D3, D6, CLOCK = Dice(1, 3), Dice(1, 6), Dice(1, 12)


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
    need = Need(number, key, dice.sides, table=table, detail=detail, point=point, wording=wording)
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

    first = need._replace(place=(1, dice.number), outcome=outcome_of, together=dice.number)
    answers = [play.ask(first._replace(shortcuts=(shortcut,)) if shortcut else first)]
    if not answers[0].sides:
        return 0
    answers += [play.ask(need._replace(place=(at, dice.number))) for at in range(2, dice.number + 1)]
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


def direction(play: Play, number: int) -> str:
    """A clock face, or wherever a scatter die points."""
    scatter = Shortcut(SCATTER_MARK, "direction by scatter die", "a scatter die")
    hour = roll(play, number, CLOCK, "direction", outcome=immaterial, read=sum, detail="clock face", shortcut=scatter)
    return f"towards {hour} o'clock" if hour else "the way that the scatter die points"


def face_of(answer: Answer) -> int:
    face = int(answer.value.removesuffix(HALVED))
    return ceil(face / 2) if answer.value.endswith(HALVED) else face


def lasting_on(play: Play, roller: int | None) -> dict[str, EveryRoll]:
    """What the roller's conditions put on every roll."""
    modifiers = play.rules.status.roll_modifiers
    return {name: each for name, each in modifiers.items() if roller is not None and play.has(roller, name)}


def term_of(play: Play, condition: str, modifier: EveryRoll) -> Term:
    return Term(modifier.plus, play.rules.book.conditions[condition].text or condition)


def work(
    play: Play,
    faces: Sequence[int],
    lasting: dict[str, EveryRoll],
    read: Callable[[Sequence[int]], int],
    terms: Sequence[Term],
) -> Worked:
    total, steps, ended = read(faces), list[str](), []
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
    faces, by_app = tuple(map(face_of, answers)), tuple(answer.by_app for answer in answers)
    if dice == D3 and total is not None and answers[0].value.endswith(HALVED):
        rolled = answers[0].value.removesuffix(HALVED)
        dice, faces, working = D6, (int(rolled),), (rolled, "halved", *working[1:])
    entry = Entry(text, need.number, play.depth, "", need.purpose, str(dice), faces, by_app, total, working=working)
    play.last_roll = len(play.entries)
    play.entries.append(entry)


def end_conditions(play: Play, roller: int | None, ended: list[str]) -> None:
    for name in ended:
        assert roller is not None, "only a roller has conditions"
        conditions.clear(play, roller, name)
