"""Who is in the game."""

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import Annotated, Any, ClassVar, Self

from attrs import evolve

from tracker.engine import conditions
from tracker.engine.actions.marks import Clear
from tracker.engine.command import Command, Offer, Section, after_start, under_way
from tracker.engine.grammar import Name, Stands, Targets, Text, Words
from tracker.engine.play import Play
from tracker.engine.questions import ALL_KEY, Hand, Option, Question, Step, confirmation, yes
from tracker.engine.squadron import manned
from tracker.model import limits
from tracker.model.altitude import read_altitude
from tracker.model.bands import read_spans
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, Condition, Sheet, State
from tracker.model.structure import strictly, unstructure
from tracker.model.text import bounded, match_name, name_key, quoted, spans, spelt_as
from tracker.rulebook.scenario import RosterRow


def join(play: Play, aircraft: Aircraft) -> None:
    if aircraft.number in play.state.aircraft:
        raise Refusal(f"Stand {aircraft.number} is taken by {play[aircraft.number].title}.")
    if len(play.state.aircraft) >= limits.AIRCRAFT:
        raise Refusal(f"A game holds at most {limits.AIRCRAFT:,} aircraft.")
    play.put(aircraft)


def join_from_roster(play: Play, row: RosterRow, sheet: Sheet) -> None:
    """With all that a rules file or a spreadsheet says of it."""
    rules, state = play.rules, play.state
    if row.figures:
        sheet = strictly(Sheet, unstructure(sheet) | row.figures)
    if row.boxes is not None or row.speed is not None:
        if not sheet.boxes:
            raise Refusal("Aircraft in this game have no boxes or speed. Leave those columns empty.")
        speed = sheet.speed if row.speed is None else row.speed
        sheet = evolve(sheet, boxes=row.boxes or sheet.boxes, speed=speed, stand_in=False)
    aircraft = rules.enlist(state, row.number, row.type, sheet, row.group)
    aircraft = evolve(
        aircraft,
        name=row.name,
        side=spelt_as(row.side, [*rules.book.sides, *state.sides]) or aircraft.side,
        player_id=player_called(play, row.player),
        altitude=read_altitude(row.altitude) if row.altitude and not sheet.is_ground else aircraft.altitude,
        ratings=row.ratings or {},
        crew=tuple(
            evolve(
                man, ratings=(row.crew_ratings or {}).get(man.seat, {}), name=(row.crew_names or {}).get(man.seat, "")
            )
            for man in aircraft.crew
        ),
    )
    if row.enters > max(state.turn, 1):
        # It runs out like any other timed condition, just before that turn's rolls.
        aircraft = evolve(aircraft, conditions={rules.book.enters_gives: Condition(0, until=row.enters - 1)})
    join(play, aircraft)


class Add(Command):
    usage = "add 81[-84] TYPE [NAME]"
    summary = "Add aircraft; 'add unit flight 3' adds a standard unit"
    is_bookkeeping = free_text = reads_players = True
    stands: tuple[int, ...] = ()
    type: str = ""
    name: str = ""
    unit: str = ""

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        if words.take("unit"):
            return cls(unit=words.text("A unit's name"))
        word = words.word("a stand number")
        numbers = read_spans(word, limits.AIRCRAFT)
        if not numbers or not all(1 <= number <= limits.STAND_NUMBER for number in numbers):
            raise Refusal(f"{quoted(word)} is not a stand number from 1 to {limits.STAND_NUMBER}, or a run like 81-84.")
        return cls(tuple(numbers), known.get("type") or words.word("the type"), words.text("A name"))

    def __str__(self) -> str:
        if self.unit:
            return f"add unit {self.unit}"
        return f"add {Stands(self.stands)} {self.type} {self.name}".rstrip()

    def run(self, play: Play) -> None:
        rules = play.rules
        if self.stands:
            type_name = match_name(self.type, "type", rules.types(play.state))
            rows = [RosterRow("", number, type_name, self.name) for number in self.stands]
        else:
            unit = match_name(self.unit, "unit", rules.book.roster)
            rows = rules.book.roster[unit].rows(unit)
        if not rows:
            raise Refusal(f"{self.unit} has no aircraft in this game's roster.")
        for row in rows:
            join_from_roster(play, row, rules.sheet_of(play.state, row.type))
        numbers = [row.number for row in rows]
        from_base = [number for number in numbers if _bring_from_base(play, number)]
        what = f"{play[numbers[0]].label} {self.name}".strip()
        if len(numbers) == 1:
            play.say(numbers[0], f"joins: {what}")
        else:
            play.say(None, f"{spans(numbers)} join: {what}")
        if from_base:
            play.say(None, f"From the squadron's base, with crew and damage: {spans(from_base)}")

    @classmethod
    def choices(cls, hand: Hand, describe: Callable[[Sheet], str], then: Callable[[str], Step]) -> list[Option]:
        """For a game's own `ask`: each type, and each of its units that is not in the game."""
        types, units = hand.rules.types(hand.state).items(), hand.rules.book.roster.items()
        absent = [
            (name, unit) for name, unit in units if unit.stands and hand.state.aircraft.keys().isdisjoint(unit.stands)
        ]
        return [
            *(Option("", sheet.label or name, then(name), describe(sheet)) for name, sheet in types),
            *(Option("", name, cls(unit=name), f"{unit.type}, {spans(unit.stands)}") for name, unit in absent),
        ]

    @classmethod
    def typed(cls, state: State, type_name: str, text: str) -> Self:
        """The text is stand numbers, a name, or both."""
        return cls.completing(type=type_name)(text if text[:1].isdigit() else f"{free_stand(state)} {text}")


def _bring_from_base(play: Play, number: int) -> bool:
    """If the squadron has one of that stand and type there, that is the one that has joined."""
    state, new = play.state, play[number]
    carried = state.base.fitting(new)
    if carried:
        play.state = manned(state, [number], state.base)
        labels = {name: getattr(new, name) or getattr(carried, name) for name in ("name", "player_id", "side", "group")}
        play.put(evolve(play[number], **labels))
    return carried is not None


def free_stand(state: State) -> int:
    return max(state.aircraft, default=0) + 1


def _name_question(
    hand: Hand, what: str, now: set[str], known: Iterable[str], typed: Callable[[str], Step]
) -> Question:
    examples = [("So far:", listed)] if (listed := ", ".join(known)) else []
    return Question(f"{what} of {hand.title}", (), typed, examples, now.pop() if len(now) == 1 else "", text="name")


class Label(Command):
    """Sets the field of an aircraft that has the command's own word for its name."""

    phrase: ClassVar[str]
    is_bookkeeping = True
    free_text = True
    targets: Targets
    text: Name = ""

    def run(self, play: Play) -> None:
        text = self.spelling(play.state)
        fields: dict[str, Any] = {self.word(): text}
        for aircraft in self.targets.passing(play):
            play.put(evolve(aircraft, **fields))
            play.say(aircraft.number, f"{self.phrase} {text}" if text else f"has no {self.word()} now")

    def spelling(self, state: State) -> str:
        return self.text


class NameAs(Label):
    usage, summary, phrase = "name 25 TEXT", "Name an aircraft", "is named"
    offers = (Offer("r", "Name the aircraft", section=Section.ROSTER, takes_prose=True, words="rename"),)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        return _name_question(hand, "Name", {hand.aircraft.name}, (), cls.completing(targets=hand.selection))


def player_called(play: Play, name: str) -> str:
    """The id of the player of that name, who joins the game if he is new."""
    if (known := play.state.player_named(name)) or not name_key(name):
        return known
    # An id follows from his first name, so that an entry which is undone and typed again means the same player.
    id_ = name_key(name)
    while id_ in play.state.players:
        id_ += "+"
    play.update(players={**play.state.players, id_: name})
    return id_


class SetPlayer(Command):
    usage, summary = "player 25 TEXT", "Say who flies it, or hand it to someone else"
    offers = (
        Offer(
            "R",
            "Say who flies it",
            section=Section.ROSTER,
            takes_prose=True,
            words="player, assign, new player arrived, player went home",
        ),
    )
    is_bookkeeping = free_text = reads_players = True
    targets: Targets
    text: Name = ""

    def run(self, play: Play) -> None:
        id_ = player_called(play, self.text)
        if id_ and all(each.number in self.targets.numbers for each in play.state.flown_by(id_)):
            # Said of all his aircraft, it also mends how his name is spelt.
            play.update(players={**play.state.players, id_: self.text})
        for aircraft in self.targets.passing(play):
            play.put(evolve(aircraft, player_id=id_))
            play.say(aircraft.number, f"is flown by {play.state.players[id_]}" if id_ else "has no player now")

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        now = {hand.state.player_of(each) for each in hand.selected}
        return _name_question(hand, "Player", now, sorted(hand.state.players.values()), partial(cls._named, hand))

    @classmethod
    def _named(cls, hand: Hand, name: str) -> Step:
        """All of a player's aircraft going to a new name may only mean that he is called something else."""
        state, command = hand.state, cls.completing(targets=hand.selection)(name)
        owner = hand.selected[0].player_id
        if not (owner and name) or state.player_named(name) or state.flown_by(owner) != hand.selected:
            return command
        old = state.players[owner]
        same = Option(
            "s", f"The same: {old} is now called {name}", Rename(f"{old} to {name}"), "he keeps his phone and kills"
        )
        other = Option(ALL_KEY, f"Another player takes over from {old}", command, f"{old} keeps his kills so far")
        return confirmation(f"Is {name} the same person as {old}?", same, other)


class Rename(Command):
    usage, summary = "rename Red to Scarlet", "The same player under another name"
    is_bookkeeping = free_text = reads_players = True
    names: Annotated[str, Text("The player's name, 'to', and his new one", limits.COMMAND_LENGTH)]

    def run(self, play: Play) -> None:
        state, joints = play.state, list(re.finditer(r"(?i)(?<=\S) +to(?= +\S)", self.names))
        if not joints:
            raise Refusal(f"Give his name, 'to', and his new one: the command is '{self.usage}'.")
        # Either name may have a "to" in it.
        joint = next((each for each in reversed(joints) if state.player_named(self.names[: each.start()])), joints[0])
        old, new = self.names[: joint.start()], bounded(self.names[joint.end() :].strip(), limits.NAME_LENGTH, "A name")
        id_ = state.require_player(old)
        if state.player_named(new) not in ("", id_):
            raise Refusal(f"There is a player called {quoted(new)} already. 'player 25 {new}' hands him an aircraft.")
        play.update(players={**state.players, id_: new})
        play.say(None, f"{state.players[id_]} is now called {new}")


class Group(Label):
    usage, summary, phrase = "group 25 TEXT", "Say which group it is in", "is in group"
    offers = (Offer("(", summary, section=Section.ROSTER, takes_prose=True, words="flight, formation, unit"),)

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        now = {each.group for each in hand.selected}
        return _name_question(hand, "Group", now, hand.state.groups, cls.completing(targets=hand.selection))


class SetSide(Label):
    usage, summary, phrase = "side 25 TEXT", "Say which side it is on", "is on the side of"
    offers = (
        Offer("D", "Say which side it is on", section=Section.ROSTER, takes_prose=True, words="side, wrong side, team"),
    )

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        now = {each.side for each in hand.selected}
        return _name_question(hand, "Side", now, hand.state.sides, cls.completing(targets=hand.selection))

    def spelling(self, state: State) -> str:
        """As the side is spelt already, so that "axis" is no third one."""
        return spelt_as(self.text, state.sides)


class Remove(Command):
    usage = "remove 25"
    summary = "Take its model off the table; 'clear 25 removed' puts it back"
    offers = (
        Offer("x", "Remove the model, or put it back", section=Section.ROSTER, when=after_start),
        Offer("x", "Take it off the roster", section=Section.ROSTER, words="remove, delete"),
    )
    is_bookkeeping = True
    targets: Targets

    def run(self, play: Play) -> None:
        for aircraft in self.targets.passing(play, _require_on_the_table):
            conditions.add(play, aircraft.number, "removed")

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """One that is still in the fight is asked about, since a stray x would lose it unseen."""
        remove, first = cls(hand.selection), hand.selected[0]
        if len(hand.stands) == 1 and "removed" in first.conditions:
            return Clear(first.number, "removed")
        if len(hand.stands) > 1 or "lost" in first.conditions or not under_way(hand):
            return remove
        return confirmation(f"{first.title} is not lost. Remove its model?", yes("Remove it", remove))


def _require_on_the_table(aircraft: Aircraft) -> None:
    if "removed" in aircraft.conditions:
        raise Refusal(f"{aircraft.number} is off the table already.")
