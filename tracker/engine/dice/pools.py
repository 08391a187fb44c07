"""A handful of dice, each thrown against the same number."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from tracker.engine.dice import rolls
from tracker.engine.dice.modifiers import Term
from tracker.engine.needs import COUNT_MARK, THROUGH_MARK, Need, Shortcut
from tracker.engine.play import Play
from tracker.model.dice import Dice
from tracker.model.log import Answer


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
    return all(each.ends_on is None for each in rolls.lasting_on(play, roller).values())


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
    lasting = rolls.lasting_on(play, number)
    reasons = [*(rolls.term_of(play, name, each) for name, each in lasting.items() if each.plus), *terms]
    against = f"{needed}+ after {', '.join(map(str, reasons))}" if reasons else f"{needed}+"
    answers, good, ended = list[Answer](), list[int](), list[str]()
    kept = pattern if faces_matter else len
    for at in range(dice.number):
        in_force = {name: each for name, each in lasting.items() if name not in ended}
        working = {face: rolls.work(play, [face], in_force, sum, terms) for face in range(1, dice.sides + 1)}
        succeeding = [face for face, worked in working.items() if worked.total >= needed]
        outcomes: dict[tuple[int, ...], Hashable] = {
            (face,): (face in succeeding and kept([*good, face]), *worked.ended) for face, worked in working.items()
        }
        need = Need(
            number,
            key,
            dice.sides,
            (at + 1, dice.number),
            detail=_what_it_needs(succeeding, dice),
            outcome=outcomes.get,
            point=(key, dice, against, at, kept(good), carry, tuple(ended)) if play.is_last_step else None,
            wording=wording,
        )
        if not at and not faces_matter and can_be_counted(play, number):
            need = need._replace(shortcuts=_shortcuts(need, noun, rest))
        elif in_force:
            names = ", ".join(rolls.term_of(play, name, each).reason for name, each in in_force.items())
            need = need._replace(detail=f"{need.detail}, with {names}")
        answer = play.ask(need)
        if not answer.sides:
            return _counted(play, need, answer, f"{noun} on {against}")
        face = rolls.face_of(answer)
        answers.append(answer)
        ended += working[face].ended
        if face in succeeding:
            good.append(face)
    rolls.log(play, need, answers, Dice(dice.number, dice.sides), text=f"{len(good)} {noun} on {against}")
    rolls.end_conditions(play, number, ended)
    return Pool(len(good), tuple(map(rolls.face_of, answers)), tuple(good))


def _what_it_needs(succeeding: list[int], dice: Dice) -> str:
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
