"""Rolling on a table or drawing a card: choosing a column, and applying the effects that the result lists."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from attrs import evolve

from tracker.engine import conditions
from tracker.engine.combat import counters, damage, decks
from tracker.engine.dice import modifiers
from tracker.engine.dice.modifiers import Term, applies_to, ask_once, each_of, holds
from tracker.engine.dice.rolls import roll
from tracker.engine.needs import Need
from tracker.engine.play import Cause, Play, Row
from tracker.model import limits
from tracker.model.bands import Band
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.events import Code
from tracker.model.text import counted, listing, quoted, whole_number
from tracker.rulebook.tables import Cell, Column, Effect, Table, column_word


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
    chain = Chain((column_key(table, name), column), (name, plus))
    _roll_and_apply(play, name, number, cause, chain, choose_column(play, name, number, cause, column))


def _roll_and_apply(
    play: Play, name: str, number: int, cause: Cause, chain: Chain, column: str, terms: Sequence[Term] = ()
) -> None:
    if play.conclusion and not chain.waiting and (chain.is_whole or play.is_last_step):
        play.onward = lambda other: _roll_and_apply(other, name, number, cause, chain, column, terms)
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
    group: str | None = None,
) -> int:
    """The total whose row applies. With a `group`, or "" for the whole game, the dice are its and no aircraft's."""
    table, column = play.rules.book.tables[name], column or choose_column(play, name, number, cause)
    terms = [*modifiers.work_out(play, table.modifiers, number, cause), *terms]
    if chain.plus[0] == name and chain.plus[1]:
        terms.append(Term(chain.plus[1], "by the referee"))
    plus, key = sum(term.plus for term in terms), f"{group or ''} {table.purpose or name}".lstrip()

    def outcome(total: int) -> str | None:
        result = table.nearest_total(total, total - plus)
        return None if result in ignoring else table.row_at(result)

    attacker = cause.by if play.rules.secrecy.reads_the_attacker(table) else None
    with _if_secret(play, name, number, attacker, cover=f"{key}: rolled in secret"):
        while True:
            total = roll(
                play,
                number if group is None else None,
                table.die,
                key,
                wording=f"{key} for {chain.seat}" if chain.seat else "",
                terms=terms,
                outcome=outcome,
                read=None if table.read == "total" else table.result_of,
                can_end=True,
                roller=play.procedure.roller(name, number, cause) if group is None else None,
                table=name,
                detail=", ".join(filter(None, (column, f"{plus:+}" if plus else ""))),
                point=(name, number, cause, chain, column, plus) if chain.is_whole or play.is_last_step else None,
            )
            result = table.nearest_total(total, total - plus)
            if result not in ignoring:
                play.annotate(_reading(table, total, result, column, is_worked=bool(terms)))
                return result
            play.annotate("roll again")


def _if_secret(play: Play, source: str, *numbers: int | None, cover: str = "") -> AbstractContextManager[None]:
    return play.secretly(*numbers if source in play.rules.secrecy.sources else (), cover=cover)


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
    is_shared: bool = False,
) -> None:
    """Of a row that `is_shared` by a group, the effects that are `on` the group are left to the caller."""
    cell = play.rules.book.tables[name].cell_at(result, column or choose_column(play, name, number, cause))
    if is_shared:
        cell = evolve(cell, do=tuple(effect for effect in cell.do if effect.on != "group"))
    with _if_secret(play, name, number):
        _apply_cell(play, name if is_rolled else "", cell, number, cause, chain)


def draw(play: Play, name: str, number: int, cause: Cause, chain: Chain = NO_CHAIN) -> None:
    point = (name, number, cause, chain) if chain.is_whole or play.is_last_step else None
    with _if_secret(play, name, number):
        card = decks.draw_card(play, name, number, point=point)
        _apply_cell(play, name, play.rules.book.decks[name].cards[card], number, cause, chain)


def _apply_cell(play: Play, name: str, cell: Cell, number: int, cause: Cause, chain: Chain) -> None:
    """`name` is the table or deck that it came up on, if it came by chance."""
    if cell.marker:
        play.report(number, f"place {cell.marker}")
    if cell.pin:
        text = f"{chain.seat}: {cell.text}" if chain.seat else cell.text
        play.put(evolve(play[number], pinned=(*play[number].pinned, text)[-limits.PINS :]))
        play.report(number, "pinned")
    outer = play.rows
    if name:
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
        if not (effect.on or effect.each or effect.times or effect.source):
            # It falls once on this aircraft and leads nowhere, as most do.
            with play.step(), play.concerning(number, effect.changes):
                _apply(play, effect, number, cause, chain)
            continue
        with play.step():
            target = _target(play, effect, number, cause)
            if target is None:
                continue
            seats = _repeats(play, effect, target, cause)
        is_last = effect is effects[-1] and bool(effect.source)
        for at, link in enumerate(chain.links(play, effect, seats, (number, target), is_last)):
            if at and not goes_on(effect):
                break
            with play.step(last=is_last), play.concerning(target, effect.changes):
                _apply(play, effect, target, cause, link)


def _repeats(play: Play, effect: Effect, number: int, cause: Cause) -> list[str]:
    """An item for each time that it applies: a seat, if it is for a man or a gun."""
    if effect.each:
        seats = each_of(play, effect.each, number, cause)
        # What is done for each casualty is not done to him.
        return [""] * len(seats) if effect.each == "casualty" else seats
    return [""] * min(_amount(play, number, effect.times or 1, "times"), limits.REPEATS)


def _target(play: Play, effect: Effect, number: int, cause: Cause) -> int | None:
    if effect.on in (None, "group"):
        return number
    others = [other.number for other in play.rules.flying(play.state) if other.number != number]
    if effect.on == "attacker" and (cause.by is not None or not cause.gunfire):
        return cause.by if cause.by in others else None
    key = "attacker" if effect.on == "attacker" else "nearest other aircraft in range"
    return next(iter(play.choose(number, key, (other for other in others if other != cause.by))), None)


def _apply(play: Play, effect: Effect, number: int, cause: Cause, chain: Chain) -> None:
    if effect.roll is not None:
        _roll_onward(play, effect, effect.roll, number, cause, chain)
    elif effect.draw is not None:
        draw(play, effect.draw, number, cause, chain)
    elif effect.hits is not None and effect.part:
        damage.hit_part(play, number, effect.part, _amount(play, number, effect.hits, "hits"), cause)
    elif effect.spend is not None:
        counters.spend(play, number, effect.counter, _amount(play, number, effect.spend, effect.counter), cause)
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
    key, given = column_key(table, name), ""
    if effect.column:
        chain = chain._replace(column=(key, effect.column))
    if table.columns and chain.column[0] == key and _has_column(table.columns, chain.column[1]):
        given = chain.column[1]
    column = choose_column(play, name, number, cause, given)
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


_LONGEST_TITLE = 30


def column_key(table: Table, name: str) -> str:
    return table.column_by or f"{name} column"


def choose_column(play: Play, table_name: str, number: int, cause: Cause, given: str = "") -> str:
    """`given` is a name or a number. Asks only if it has to."""
    table = play.rules.book.tables[table_name]
    if not (columns := table.columns):
        return ""
    title = table.title or table_name
    if name := _named(columns, given):
        return name
    possible = _possible(play, columns, number, cause)
    if not given:
        first = next(iter(possible))
        if not possible[first].band and len(possible) == 1:
            return first
        need = _question(possible, column_key(table, table_name), number)
        given = ask_once(play, need._replace(wording=table.column_by or f"column of {_shortened(title)}"))
        if not all(column.band for column in possible.values()):
            return _named(possible, given)
    if name := _banded(possible, given):
        return name
    choices = [f"{name} ({each.band})" if each.band not in ("", name) else name for name, each in possible.items()]
    missing = f"for {table.column_by} {quoted(given)}" if table.column_by else f"{quoted(given)} in {title}"
    raise Refusal(f"There is no column {missing}. Choose from {listing(choices, 'or')}.")


def _shortened(title: str) -> str:
    """The prompt needs room for its answer."""
    title = title.partition(" (")[0].rstrip(":")
    return title if len(title) <= _LONGEST_TITLE else f"{title[: _LONGEST_TITLE - 1].rstrip()}…"


def _has_column(columns: Mapping[str, Column], given: str) -> bool:
    return bool(_named(columns, given) or _banded(columns, given))


def _named(columns: Mapping[str, Column], given: str) -> str:
    """By its whole name, or by a start that is no number and fits no other."""
    words, word = {column_word(name): name for name in columns}, column_word(given)
    if word in words or not word or whole_number(word) is not None:
        return words.get(word, "")
    started = [name for each, name in words.items() if each.startswith(word)]
    return started[0] if len(started) == 1 else ""


def _banded(columns: Mapping[str, Column], given: str) -> str:
    value = whole_number(given)
    return next((name for name, column in columns.items() if value is not None and value in column.numbers), "")


def _possible(play: Play, columns: Mapping[str, Column], number: int, cause: Cause) -> dict[str, Column]:
    """Those whose guards hold; failing them, those that have none; failing them, any."""
    guarded = {name: column for name, column in columns.items() if column.is_guarded}
    held = {name: column for name, column in guarded.items() if applies_to(play, column, number, cause) is not None}
    if held:
        first = next(iter(held.values()))
        return {name: column for name, column in held.items() if column.has_guard_of(first)}
    return {name: column for name, column in columns.items() if name not in guarded} or dict(columns)


def _question(columns: Mapping[str, Column], key: str, number: int) -> Need:
    if not all(column.band for column in columns.values()):
        words = tuple(map(column_word, columns))
        initials = {word[:1] for word in words if word[:1].isalpha()}
        if len(initials) < len(words):
            return Need(number, key, options=words)
        return Need(number, key, detail="a first letter will do", options=words, takes_initial=True)
    numbers = Band()
    for column in columns.values():
        numbers |= column.numbers
    low, high = max(numbers.runs[0][0], -limits.BAND), min(numbers.runs[-1][1], limits.BAND)
    assumed = next(iter(columns.values())).numbers.ends[0]
    bands = ", ".join(column.band for column in columns.values())
    return Need(number, key, detail=bands, options=(str(assumed),), numbers=range(low, high + 1))
