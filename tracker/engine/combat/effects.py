"""Rolling on a table and applying the effects that a rules file lists."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from attrs import evolve

from tracker.engine import conditions
from tracker.engine.combat import columns, damage
from tracker.engine.dice import modifiers
from tracker.engine.dice.modifiers import Term, each_of, holds
from tracker.engine.dice.rolls import roll
from tracker.engine.play import Cause, Play, Row
from tracker.model import limits
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.events import Code
from tracker.model.text import counted
from tracker.rulebook.tables import Effect, Table


class Chain(NamedTuple):
    column: tuple[str, str] = ("", "")
    """What chooses the column, and the name or number that was given for it."""
    plus: tuple[str, int] = ("", 0)
    """A table, and what the referee adds to every roll on it."""
    seat: str = ""
    """The man that it is all about."""
    waiting: tuple[Hashable, ...] = ()
    """For odds: what is still to come, so that the first of three rolls can be told from the last."""
    is_whole: bool = False
    """For odds: `waiting` stands for all that is to come, so two ways to one state here go on alike."""

    def links(self, play: Play, effect: Effect, seats: list[str], who: tuple[int, int], is_last: bool) -> list["Chain"]:
        """One for each time that the effect applies. `who` is whose effect it is, and whom it falls on."""
        waiting, is_whole = self.waiting, is_last and (self.is_whole or play.is_last_step)
        if len(seats) > 1 and not is_whole:
            # Whatever follows the repeats was settled by the answers that led to them.
            waiting, is_whole = (tuple(play.answers),), True
        start, links = NO_CHAIN if who[0] != who[1] else self, []
        for at, seat in enumerate(seats):
            rest = tuple(seats[at + 1 :])
            after = (*waiting, (id(effect), who, start.column, start.plus, start.seat, rest)) if rest else waiting
            links.append(Chain(start.column, start.plus, seat or start.seat, after, is_whole))
        return links


NO_CHAIN = Chain()


def roll_table(play: Play, name: str, number: int, cause: Cause, *, column: str = "", plus: int = 0) -> None:
    """`column` is a name or a number. It is asked for if it is needed and not given."""
    table = play.rules.book.tables[name]
    if column and not table.columns:
        raise Refusal(f"The table {name} has no columns.")
    chain = Chain((columns.key_of(table, name), column), (name, plus))
    _roll_and_apply(play, name, number, cause, chain, columns.choose(play, name, number, cause, column))


def _roll_and_apply(
    play: Play, name: str, number: int, cause: Cause, chain: Chain, column: str, terms: Sequence[Term] = ()
) -> None:
    result = roll_result(play, name, number, cause, chain=chain, column=column, terms=terms)
    apply_row(play, name, result, number, cause, chain=chain, column=column)


def roll_result(
    play: Play,
    name: str,
    number: int,
    cause: Cause,
    *,
    ignoring: Sequence[int] = (),
    chain: Chain = NO_CHAIN,
    column: str = "",
    terms: Sequence[Term] = (),
) -> int:
    """The total whose row applies."""
    table, column = play.rules.book.tables[name], column or columns.choose(play, name, number, cause)
    terms = [*modifiers.work_out(play, table.modifiers, number, cause), *terms]
    if chain.plus[0] == name and chain.plus[1]:
        terms.append(Term(chain.plus[1], "by the referee"))
    plus, key = sum(term.plus for term in terms), table.purpose or name

    def outcome(total: int) -> str | None:
        result = table.nearest_total(total, total - plus)
        return None if result in ignoring else table.row_at(result)

    while True:
        total = roll(
            play,
            number,
            table.die,
            key,
            wording=f"{key} for {chain.seat}" if chain.seat else "",
            terms=terms,
            outcome=outcome,
            read=None if table.read == "total" else table.result_of,
            can_end=True,
            roller=play.procedure.roller(name, number, cause),
            table=name,
            detail=", ".join(filter(None, (column, f"{plus:+}" if plus else ""))),
            point=(name, number, cause, chain, column, plus) if chain.is_whole or play.is_last_step else None,
        )
        result = table.nearest_total(total, total - plus)
        if result not in ignoring:
            play.annotate(_reading(table, total, result, column, is_worked=bool(terms)))
            return result
        play.annotate("roll again")


def _reading(table: Table, total: int, result: int, column: str, *, is_worked: bool) -> str:
    text, remarks = table.cell_at(result, column).text or "no effect", []
    if table.read != "total" and not is_worked:
        text = f"reads {result}, {text}"
    if column:
        remarks.append(f"{table.column_by or 'column'} {column}")
    if total != result:
        remarks.append(f"no row for {total}, so {result}")
    return f"{text} ({'; '.join(remarks)})" if remarks else text


def apply_row(
    play: Play,
    name: str,
    result: int,
    number: int,
    cause: Cause,
    *,
    chain: Chain = NO_CHAIN,
    column: str = "",
    is_rolled: bool = True,
) -> None:
    cell = play.rules.book.tables[name].cell_at(result, column or columns.choose(play, name, number, cause))
    if cell.marker:
        play.report(number, f"place {cell.marker}")
    if cell.pin:
        text = f"{chain.seat}: {cell.text}" if chain.seat else cell.text
        play.put(evolve(play[number], pinned=(*play[number].pinned, text)[-limits.PINS :]))
        play.report(number, "pinned")
    outer = play.rows
    if is_rolled:
        play.trail.append(cause.event(Code.TABLE, play.state.turn, number, name, cell.text))
        play.rows = (*outer, Row(number, name, cell.text))
    with play.step(indent=True, last=True):
        apply_effects(play, cell.do, number, cause, chain)
    play.rows = outer


def apply_effects(play: Play, effects: Sequence[Effect], number: int, cause: Cause, chain: Chain = NO_CHAIN) -> None:
    """In order, each guard seeing what the effects before it did. Losing the aircraft ends them."""
    was_lost = "lost" in play[number].conditions

    def goes_on(effect: Effect) -> bool:
        return (was_lost or "lost" not in play[number].conditions) and holds(play, effect, number, cause)

    for effect in filter(goes_on, effects):
        with play.step():
            target = _target(play, effect, number, cause)
            if target is None:
                continue
            seats = _repeats(play, effect, target)
        is_last = effect is effects[-1] and effect.roll is not None
        for at, link in enumerate(chain.links(play, effect, seats, (number, target), is_last)):
            if at and not goes_on(effect):
                break
            with play.step(last=is_last):
                _apply(play, effect, target, cause, link)


def _repeats(play: Play, effect: Effect, number: int) -> list[str]:
    """An item for each time that it applies: a seat, if it is for a man or a gun."""
    if effect.each:
        return each_of(play, effect.each, number)
    return [""] * min(_amount(play, number, effect.times or 1, "times"), limits.REPEATS)


def _target(play: Play, effect: Effect, number: int, cause: Cause) -> int | None:
    if not effect.on:
        return number
    others = [other.number for other in play.rules.flying(play.state) if other.number != number]
    if effect.on == "attacker" and (cause.by is not None or not cause.gunfire):
        return cause.by if cause.by in others else None
    key = "attacker" if effect.on == "attacker" else "nearest other aircraft in range"
    return next(iter(play.choose(number, key, (other for other in others if other != cause.by))), None)


def _apply(play: Play, effect: Effect, number: int, cause: Cause, chain: Chain) -> None:
    if effect.roll is not None:
        _roll_onward(play, effect, effect.roll, number, cause, chain)
    elif effect.hits is not None and effect.part:
        damage.hit_part(play, number, effect.part, _amount(play, number, effect.hits, "hits"), cause)
    elif effect.spend is not None:
        damage.spend(play, number, effect.counter, _amount(play, number, effect.spend, effect.counter), cause)
    elif effect.hits is not None:
        count = _amount(play, number, effect.hits, "hits")
        if effect.on:
            play.report(number, f"takes {counted(count, 'hit')}")
        damage.cross_boxes(play, number, count, cause)
    elif effect.crew is not None:
        damage.hit_crew(play, number, effect.crew, effect.seat or chain.seat, cause)
    elif effect.engine is not None:
        damage.hit_engine(play, number, None if effect.engine == "next" else effect.engine, cause)
    elif effect.add is not None:
        _add(play, effect, effect.add, number, cause)
    elif effect.clear is not None:
        conditions.clear(play, number, effect.clear)
    elif effect.note is not None:
        play.report(number, effect.note)
    elif effect.height is not None:
        play.procedure.force_height(play, number, effect.height, cause)
    elif effect.slow is not None:
        damage.slow(play, number, effect.slow, cause)
    elif effect.call is not None:
        play.procedure.calls[effect.call](play, number, cause)


def _roll_onward(play: Play, effect: Effect, name: str, number: int, cause: Cause, chain: Chain) -> None:
    table = play.rules.book.tables[name]
    key, given = columns.key_of(table, name), ""
    if effect.column:
        chain = chain._replace(column=(key, effect.column))
    if chain.column[0] == key and columns.takes(table.columns, chain.column[1]):
        given = chain.column[1]
    column = columns.choose(play, name, number, cause, given)
    if effect.result is not None:
        apply_row(play, name, effect.result, number, cause, chain=chain, column=column, is_rolled=False)
    else:
        terms = [Term(effect.plus, "for this result")] if effect.plus else []
        _roll_and_apply(play, name, number, cause, chain, column, terms)


def _add(play: Play, effect: Effect, name: str, number: int, cause: Cause) -> None:
    turn = play.state.turn
    if effect.during == "next-turn":
        conditions.add(play, number, name, cause, begins=turn + 1, until=turn + 1)
    elif effect.during == "this-turn":
        conditions.add(play, number, name, cause, until=turn)
    elif effect.turns is not None:
        first_move = turn if play.procedure.has_yet_to_move(play, number) else turn + 1
        conditions.add(play, number, name, cause, until=first_move + _amount(play, number, effect.turns, "turns") - 1)
    else:
        conditions.add(play, number, name, cause)


def _amount(play: Play, number: int, amount: int | str, purpose: str) -> int:
    return amount if isinstance(amount, int) else max(roll(play, number, read_dice(amount), purpose), 0)
