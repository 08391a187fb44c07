"""The keys that correct an aircraft, or change the roster, in any game."""

from collections.abc import Callable
from functools import partial

from tracker.engine.actions.common import Clear, MarkAs, markable
from tracker.engine.actions.roster import Add, Group, NameAs, Remove, SetPlayer, SetSide
from tracker.engine.grammar import Stands
from tracker.model.errors import Refusal
from tracker.model.sheet import Sheet
from tracker.model.text import quoted, spans
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.dice_prompt import perform
from tracker.ui.entry.selection import perform_on_all, selected, stands_of, title_of
from tracker.ui.entry.slips import holds_an_entry
from tracker.ui.toolkit.form import Field, Form
from tracker.ui.toolkit.menu import Finder, Item, confirm
from tracker.ui.toolkit.prompt import Prompt


def remove(desk: Desk) -> None:
    """Only a wreck goes without a question."""
    if desk.selector.several:
        perform_on_all(desk, Remove(stands_of(selected(desk))))
        return
    aircraft = desk.aircraft
    run = partial(perform, desk, Remove(Stands.of(aircraft.number)))
    if "removed" in aircraft.conditions:
        perform(desk, Clear(aircraft.number, "removed"))
    elif "lost" in aircraft.conditions:
        run()
    elif desk.state.turn:
        confirm(desk, f"{aircraft.title} is not lost. Remove its model?", "Remove it", run)
    else:
        confirm(desk, f"Leave {aircraft.title} out of the game?", "Leave it out", run)


def marks(desk: Desk) -> None:
    aircraft, book = desk.aircraft, desk.game.rules.book

    def item(kind: type[Clear | MarkAs], name: str) -> Item:
        detail = f"mark, has {aircraft.marks.get(name, 0)}" if name in book.marks else book.conditions[name].text
        return Item("", f"{kind.word()} {name}", partial(perform, desk, kind(aircraft.number, name)), detail)

    items = [
        Item("", "clear pinned", partial(perform, desk, Clear(aircraft.number, "pin", at)), text)
        for at, text in enumerate(aircraft.pinned, 1)
    ]
    items += [item(Clear, name) for name in (*aircraft.conditions, *aircraft.marks)]
    items += [item(MarkAs, name) for name in markable(desk.game.rules) if name not in aircraft.conditions]
    desk.open(Finder(desk, f"{aircraft.title}: marks and conditions", items))


def choose_type(
    desk: Desk,
    describe: Callable[[Sheet], str],
    then: Callable[[Desk, str], None],
    new_type: Callable[[str], Item] | None = None,
) -> None:
    """Which type to add, or which of the game's units."""
    rules, state, items = desk.game.rules, desk.state, []
    for name, sheet in rules.types(state).items():
        items.append(Item("", sheet.label or name, partial(then, desk, name), describe(sheet)))
    for name, unit in rules.book.roster.items():
        if state.aircraft.keys().isdisjoint(unit.stands):
            items.append(Item("", name, partial(perform, desk, Add(unit=name)), f"{unit.type}, {spans(unit.stands)}"))
    desk.open(Finder(desk, "Add which?", items, new_type))


def free_stand(desk: Desk) -> int:
    return max(desk.state.aircraft, default=0) + 1


def add(desk: Desk, type_name: str, text: str) -> None:
    """The text is stand numbers, a name, or both."""
    command = Add.completed(text if text[:1].isdigit() else f"{free_stand(desk)} {text}", type=type_name)
    perform(desk, command)
    desk.selector.choose(min(command.stands))


def name_check(desk: Desk, before: str) -> Callable[[str], None]:
    """Any text will do for a name, so one that may have swallowed the next entry needs a second Enter."""
    seen = {before}

    def check(text: str) -> None:
        if text not in seen and holds_an_entry(text, desk.state.aircraft):
            seen.add(text)
            raise Refusal(f"{quoted(text)} seems to run on into another entry. If it is right, press Enter again.")

    return check


def rename(desk: Desk) -> None:
    number, name = desk.aircraft.number, desk.aircraft.name
    check = name_check(desk, name)

    def accept(text: str) -> None:
        check(text)
        perform(desk, NameAs.completed(text, targets=Stands.of(number)))

    desk.open(Prompt(desk, f"Name of {number}", accept, text=name, is_prose=True))


def _label(desk: Desk, kind: type[SetPlayer | SetSide], known: list[str]) -> None:
    aircraft, word = selected(desk), kind.word()
    now = {(each.side if word == "side" else desk.state.player_of(each)) for each in aircraft}
    before = now.pop() if len(now) == 1 else ""
    check = name_check(desk, before)

    def accept(text: str) -> None:
        check(text)
        perform_on_all(desk, kind.completed(text, targets=stands_of(aircraft)))

    advice = [("So far:", ", ".join(known))] if known else []
    desk.open(
        Prompt(desk, f"{word.capitalize()} of {title_of(aircraft)}", accept, text=before, advice=advice, is_prose=True)
    )


def side(desk: Desk) -> None:
    _label(desk, SetSide, desk.state.sides)


def player(desk: Desk) -> None:
    if desk.selector.several:
        _label(desk, SetPlayer, sorted(desk.state.players.values()))
        return
    aircraft = desk.aircraft
    fields = {
        kind: Field(kind.word().capitalize(), text, check=name_check(desk, text))
        for kind, text in ((SetPlayer, desk.state.player_of(aircraft)), (Group, aircraft.group))
    }

    def submit() -> None:
        now = desk.state.aircraft[aircraft.number]
        changed = {
            kind: field.value
            for kind, field in fields.items()
            if field.value != (now.group if kind is Group else desk.state.player_of(now))
        }
        for kind, text in changed.items():
            perform(desk, kind.completed(text, targets=Stands.of(aircraft.number)))
        if not changed:
            desk.say("Nothing was changed.", "warn")

    desk.open(Form(desk, aircraft.title, list(fields.values()), "Save", submit))
