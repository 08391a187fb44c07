"""The rolls that a scenario makes for itself each turn, such as the move of a formation that nobody flies."""

from tracker.engine.combat import effects
from tracker.engine.dice.modifiers import holds
from tracker.engine.play import NO_CAUSE, Play
from tracker.model.grouping import grouped
from tracker.rulebook.scenario import TurnRoll


def make_turn_rolls(play: Play) -> None:
    for turn_roll in play.rules.book.each_turn.values() if play.state.turn > 1 else ():
        for group, stands in _parties(play, turn_roll):
            members = [each for each in stands if _is_flying(play, each) and holds(play, turn_roll, each, NO_CAUSE)]
            if members and group is None:
                effects.roll_table(play, turn_roll.table, members[0], NO_CAUSE)
            elif members or (stands and turn_roll.for_ == "game"):
                _roll_for_all(play, turn_roll.table, group or "", members, next(iter(members), stands[0]))


def _parties(play: Play, turn_roll: TurnRoll) -> list[tuple[str | None, list[int]]]:
    """Those that share a roll, in order of first stand, each with its group's name. One that rolls alone has None."""
    side = turn_roll.side.casefold()
    aircraft = [each for each in play.state.roster if side in ("", each.side.casefold())]
    if turn_roll.for_ == "game":
        return [("", [each.number for each in aircraft])]
    by_group = turn_roll.for_ == "group"
    parties = grouped((each.group if by_group and each.group else each.number, each.number) for each in aircraft)
    return [(key if isinstance(key, str) else None, stands) for key, stands in parties.items()]


def _roll_for_all(play: Play, table: str, group: str, members: list[int], leader: int) -> None:
    """One roll, whose row falls on each member. Its column and modifiers look at the leader."""
    column = effects.choose_column(play, table, leader, NO_CAUSE)
    result = effects.roll_result(play, table, leader, NO_CAUSE, column=column, group=group)
    for number in members:
        if _is_flying(play, number):
            play.begin_line()
            effects.apply_row(play, table, result, number, NO_CAUSE, column=column, is_shared=True)
    for effect in play.rules.book.tables[table].cell_at(result, column).do:
        if effect.on == "group" and effect.roll:
            with play.step(indent=True):
                _roll_for_all(play, effect.roll, group, members, leader)


def _is_flying(play: Play, number: int) -> bool:
    return play.rules.is_flying(play.state, play[number])
