"""A pilot's go on the screen. He stays in hand while he has something left to do, and the usual key goes on."""

from collections.abc import Callable
from functools import partial

from tracker.engine.combat.gun_letters import letters
from tracker.engine.command import Command
from tracker.engine.offering import option_for
from tracker.engine.questions import Question
from tracker.games.waagh import offers, turns
from tracker.games.waagh.moving import Land, Move
from tracker.games.waagh.own import pilot
from tracker.games.waagh.rounds import rules_on
from tracker.games.waagh.shooting import Shoot, Snake
from tracker.model.text import listing
from tracker.ui.entry.desk import Desk, Ending
from tracker.ui.entry.dice_prompt import end_turn, perform
from tracker.ui.entry.offers import follow, offer, offered_step
from tracker.ui.toolkit.menu import Item, Menu, confirm

_GUN_KEYS = {"front": "f", "rear": "F"}


def after(desk: Desk, command: Command) -> None:
    if not isinstance(command, turns.Start | turns.Next | turns.Pass | Move | Land | Shoot | Snake):
        return
    whose_go = desk.whose_go
    if whose_go is not None:
        desk.selector.choose(whose_go)
    if isinstance(command, Shoot):
        _keep_for_a_gun(desk, command.shooter)
    elif isinstance(command, Move):
        is_taking_off = "taking-off" in desk.state.aircraft[command.pilot].conditions
        if not is_taking_off and _is_offered(desk, command.pilot, "snake"):
            _keep(desk, command.pilot, "snake", "throw a snake: s")


def _keep_for_a_gun(desk: Desk, number: int) -> None:
    for gun, letter in letters(rules_on(desk).settings.guns).items():
        if _is_offered(desk, number, offers.topic_of(gun)):
            keys = _GUN_KEYS.get(gun, f"g, the target and {letter}")
            _keep(desk, number, _kept_as(gun), f"fire his {gun} gun: {keys}")
            return


def _kept_as(gun: str) -> str:
    return "front" if gun == "front" else "rear"


def firing(desk: Desk, gun: str) -> int | None:
    return _acting(desk, _kept_as(gun))


def _is_offered(desk: Desk, number: int, topic: str) -> bool:
    return not option_for(desk.game.rules, desk.state, number, topic).why_not


def _keep(desk: Desk, number: int, topic: str, what: str) -> None:
    name, whose_go = turns.phase(rules_on(desk), desk.state)
    desk.selector.choose(number)
    onward = ""
    if whose_go not in (None, number):
        desk.selector.kept_for = topic
        key = "f" if name == "shooting" else "m"
        onward = f". {'z' if topic == 'front' else f'{key} or z'} goes on to {whose_go}"
    desk.say(f"{number} can still {what}{onward}.", "accent")


def _acting(desk: Desk, topic: str) -> int | None:
    """The pilot in hand, unless he was only kept there for something else."""
    if desk.selector.kept_for not in ("", topic) and desk.whose_go is not None:
        return desk.whose_go
    return desk.selector.number


def _take_in_hand(desk: Desk, topic: str) -> int:
    if desk.selector.kept_for and (number := _acting(desk, topic)) != desk.selector.number:
        desk.selector.choose(number)
    return desk.aircraft.number


def can(topic: str) -> Callable[[Desk], bool]:
    """For the hints."""

    def is_open(desk: Desk) -> bool:
        if topic == "pass" and desk.selector.kept_for:
            return True
        number = desk.selector.number if topic == "snake" else _acting(desk, topic)
        plane = desk.state.aircraft.get(number) if number is not None else None
        return plane is not None and offers.is_open(rules_on(desk), desk.state, plane, topic)

    return is_open


def fire(gun: str, desk: Desk) -> None:
    _take_in_hand(desk, gun)
    offer(gun, desk)


def pass_(desk: Desk) -> None:
    if desk.selector.kept_for:
        _take_in_hand(desk, "pass")
    else:
        offer("pass", desk)


def move(desk: Desk) -> None:
    number = _take_in_hand(desk, "move")
    # Refused, if it must be, before the card is looked at.
    step, plane = offered_step(desk.view, number, "move"), desk.aircraft
    go = partial(_move_at_once, desk, step) if isinstance(step, Command) else partial(_ask_how, desk, number)
    if pilot(plane).noted and desk.whose_go not in (None, number):
        confirm(desk, f"It is {desk.whose_go}'s go. Turn {number}'s card over?", "Move out of turn", go)
    else:
        go()


def _move_at_once(desk: Desk, take_off: Command) -> None:
    spare_keys = [name[0] for name in rules_on(desk).settings.speeds]
    if pilot(desk.aircraft).noted:
        spare_keys += offers.LEVEL_KEYS.values()
    perform(desk, take_off)
    if not desk.modes:
        desk.ending = Ending("m", spare_keys=tuple(spare_keys))


def _ask_how(desk: Desk, number: int) -> None:
    seen = desk.game.look(desk.viewer, number, f"{number}'s noted card is turned over")
    step = offered_step(seen, number, "move")
    if isinstance(step, Question) and any(each.key in offers.LEVEL_KEYS.values() for each in step.open_options):
        items = [
            Item(each.key, each.label, partial(follow, desk, each.then), each.detail) for each in step.open_options
        ]
        desk.open(_Moves(desk, step.title, items))
    else:
        follow(desk, step)


class _Moves(Menu):
    """Basic speed needs no key here, but may be given its usual one."""

    def press(self, key: str) -> None:
        if key != "b":
            super().press(key)


def next_turn(desk: Desk) -> None:
    rules, state, command = rules_on(desk), desk.state, turns.Next()
    late = [plane.number for plane in rules.pilots(state) if rules.owes_a_move(state, plane)]
    if not late or any(each.command == command for each in desk.game.waiting()):
        end_turn(desk, command)
        return
    question = f"{listing(late)} {'have' if len(late) > 1 else 'has'} not moved. Go on?"
    confirm(desk, question, "Skip what is left of this turn", partial(end_turn, desk, command))
