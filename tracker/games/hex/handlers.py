"""What the hex games' own keys do."""

from functools import partial
from string import ascii_lowercase

from tracker.engine.actions.common import Clear, MarkAs, Next
from tracker.games.hex.commands import Crew, Engine, Hits, Moved, Swap
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft
from tracker.model.text import counted
from tracker.rulebook.hazards import each_turn
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import end_turn, perform
from tracker.ui.entry.everyday import attacker_named
from tracker.ui.toolkit.menu import Item, Menu, confirm
from tracker.ui.toolkit.prompt import Prompt

_NUMBER_KEYS = "1234567890" + ascii_lowercase


def next_turn(desk: Desk) -> None:
    end_turn(desk, Next())


def moved(desk: Desk) -> None:
    perform(desk, Moved())


def hits(desk: Desk) -> None:
    number, by = desk.aircraft.number, attacker_named(desk)

    def mark(text: str) -> None:
        perform(desk, Hits.completed(text, target=number, by=by))

    label = f"Hits on {number} by {by}" if by else f"Hits on {number}"
    desk.open(Prompt(desk, label, mark, advice=[("-1", "clears a box")]))


def _seats(desk: Desk, aircraft: Aircraft, title: str, then: "partial[None]") -> None:
    items = [
        Item(key, man.seat, partial(then, man.seat), f"{aircraft.state_of(man)}, {counted(man.hits, 'hit')}")
        for key, man in zip(_NUMBER_KEYS, aircraft.crew, strict=False)
    ]
    if not items:
        raise Refusal(f"{aircraft.number} has no crew on its sheet.")
    desk.open(Menu(desk, title, items))


def crew(desk: Desk) -> None:
    _seats(desk, desk.aircraft, f"{desk.aircraft.title}: which crewman?", partial(_crewman, desk, desk.aircraft))


def _crewman(desk: Desk, aircraft: Aircraft, seat: str) -> None:
    def correct(state: str) -> None:
        perform(desk, Crew.completed(state, target=aircraft.number, seat=seat))

    def swap(other: str) -> None:
        perform(desk, Swap(aircraft.number, seat, other))

    wounds = Prompt(desk, f"Boxes crossed on the {seat}", lambda text: correct(f"hits {text}"))
    items = [
        Item("o", "All right", partial(correct, "ok"), "ends panic, or brings a dead man back unhurt"),
        Item("d", "Dead", partial(correct, "dead")),
        Item("p", "Panicked", partial(correct, "panicked")),
        Item("h", "Set his hits", lambda: desk.open(wounds)),
        Item("s", "Change stations", lambda: _seats(desk, aircraft, f"The {seat} changes with", partial(swap))),
    ]
    desk.open(Menu(desk, f"{aircraft.number} {seat}", items))


def engine(desk: Desk) -> None:
    aircraft, items = desk.aircraft, []
    for key, which in zip(_NUMBER_KEYS, range(1, aircraft.sheet.engines + 1), strict=False):
        is_out = which in aircraft.engines_out
        run = partial(perform, desk, Engine(aircraft.number, which, "running" if is_out else "out"))
        items.append(Item(key, f"{'Restart' if is_out else 'Stop'} engine {which}", run))
    if not items:
        raise Refusal(f"{aircraft.number} has no engines.")
    desk.open(Menu(desk, f"{aircraft.title}: engines", items))


def fire(desk: Desk) -> None:
    """A club's fire may have a name of its own: it is the first hazard that does anything."""
    aircraft, rules = desk.aircraft, desk.game.rules
    hazards = sorted(rules.hazards, key=lambda name: not each_turn(rules.book.conditions[name]))
    if not hazards:
        raise Refusal("Nothing burns in this game. k marks any other condition.")
    name = next((each for each in hazards if each in aircraft.conditions), hazards[0])
    text = rules.book.conditions[name].text or name
    if name in aircraft.conditions:
        run = partial(perform, desk, Clear(aircraft.number, name))
        confirm(desk, f"Is {aircraft.title} no longer {text}?", "It is over", run)
    else:
        run = partial(perform, desk, MarkAs(aircraft.number, name))
        confirm(desk, f"Mark {aircraft.title} as {text}?", f"It is {text}", run)
