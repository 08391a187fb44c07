"""Naming the men of a crew, and adding to a man's kills."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, NamedTuple, Self

from attrs import evolve

from tracker.engine.command import Command, Offer, Section
from tracker.engine.grammar import Argument, Flag, Text, Words
from tracker.engine.play import Play
from tracker.engine.questions import Form, FormLine, Hand, Series, Step
from tracker.engine.squadron import squadron_of
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.events import Code, Event
from tracker.model.state import Aircraft, Airman, Crewman, Squadron, State
from tracker.model.text import bounded, match_name, name_key, quoted, suggestion, whole_number

ID_MARK = "@"
"""Before the id of a man or an aircraft that nothing else tells from another."""


def crewman(aircraft: Aircraft, seat: str) -> Crewman:
    """By the name of his seat, or its number."""
    if aircraft.crew and whole_number(seat) is not None:
        return aircraft.crew[Words(seat, "").number("the seat", 1, len(aircraft.crew)) - 1]
    seats = {man.seat: man for man in aircraft.crew}
    return seats[match_name(seat, "seat", seats)]


class Who(NamedTuple):
    """A man as a command names him: by his stand and seat, by his name or a word of it, or by his id."""

    word: str
    number: int | None = None

    @classmethod
    def read(cls, words: Words) -> "Who":
        if whole_number(words.peek()) is None:
            return cls(words.phrase("the man's name, or his stand and seat"))
        number = words.stand()
        return cls(words.word("the seat"), number)

    @classmethod
    def of(cls, state: State, squadron: Squadron, airman: Airman) -> "Who":
        """The plainest words that mean him alone."""
        man = airman.man
        is_plain = re.fullmatch(r'[^\W\d][^"]*', man.name) and man.name.lower() not in ("with", "then")
        if is_plain and _called(squadron, man.name) == [airman]:
            return cls(man.name)
        aircraft, seated = seat_of(state, man.id) or (None, man)
        return cls(seated.seat, aircraft.number) if aircraft else cls(ID_MARK + man.id)

    def __str__(self) -> str:
        if self.number is not None:
            return f"{self.number} {self.word}"
        return f'"{self.word}"' if " " in self.word else self.word

    def among(self, state: State, squadron: Squadron) -> Airman:
        if self.number is not None:
            aircraft = state.stand(self.number)
            found = squadron.airman(state.airman_id(aircraft, crewman(aircraft, self.word)))
            if found is None:
                raise Refusal(f"{self.number} is a ground stand, and its men are not the squadron's.")
            return found
        if found := squadron.airman(self.word.removeprefix(ID_MARK)):
            return found
        named = _called(squadron, self.word)
        if not named:
            names = [each.man.name for each in squadron.men if each.man.name]
            raise Refusal(f"There is no airman {quoted(self.word)}. {suggestion(self.word, names)}")
        if named[1:]:
            ids = ", ".join(f"{ID_MARK}{each.man.id} for {each.man.name}" for each in named)
            raise Refusal(f"{quoted(self.word)} fits several men. Give a stand and a seat, or {ids}.")
        return named[0]


def _called(squadron: Squadron, text: str) -> list[Airman]:
    wanted = name_key(text)
    named = [each for each in squadron.men if each.man.name]
    whole = [each for each in named if name_key(each.man.name) == wanted]
    return whole or [each for each in named if wanted in map(name_key, each.man.name.split())]


def seat_of(state: State, id_: str) -> tuple[Aircraft, Crewman] | None:
    """Where that man is on the table."""
    seats = ((aircraft, man) for aircraft in state.roster for man in aircraft.crew)
    return next(((aircraft, man) for aircraft, man in seats if state.airman_id(aircraft, man) == id_), None)


class _Man(Argument):
    what = "the man"

    def read(self, words: Words) -> Who:
        return Who.read(words)


Man = Annotated[Who, _Man()]


def has_crews(hand: Hand) -> bool:
    return hand.rules.needs_sheets


def _name(text: str) -> str:
    """Without the quotation marks that other commands need round it."""
    return re.sub(r'^"([^"]*)"$', r"\1", text).strip()


class NameAirmen(Command):
    usage = "airman 25 tail NAME[; 25 radio NAME]"
    summary = "Name a man, or mend his name. With none, he has no name again."
    offers = (
        Offer(
            "&",
            "Name its crew, down the seats",
            section=Section.ROSTER,
            when=has_crews,
            takes_prose=True,
            words="pilots, airmen",
        ),
    )
    is_bookkeeping = free_text = True
    names: tuple[tuple[Who, str], ...]

    @classmethod
    def read(cls, words: Words, **known: Any) -> Self:
        parts = re.split(r"; *(?=[0-9]+ \S)", words.text("A command", limits.COMMAND_LENGTH))
        return cls(
            tuple((Who.read(each), _name(each.text("A name"))) for each in (Words(it, cls.usage) for it in parts))
        )

    def __str__(self) -> str:
        return "airman " + "; ".join(f"{who} {name}".rstrip() for who, name in self.names)

    @classmethod
    def of(cls, names: Iterable[tuple[Who, str]]) -> Step:
        """From words that were not typed as a command. They have to read back as the same one."""
        command = cls(tuple((who, _name(bounded(name, limits.NAME_LENGTH, "A name"))) for who, name in names))
        if not command.names:
            return Series([])
        text = bounded(str(command), limits.COMMAND_LENGTH, "The names of one entry").removeprefix("airman")
        if len(cls.read(Words(text, cls.usage)).names) != len(command.names):
            raise Refusal("A name cannot have a semicolon and then a number in it.")
        return command

    def run(self, play: Play) -> None:
        squadron = squadron_of(play.rules, play.state, {})
        names = {who.among(play.state, squadron).man.id: name for who, name in self.names}
        others = [each.man.name for each in squadron.men if each.man.name and each.man.id not in names]
        taken, state = set(map(name_key, others)), play.state

        def renamed(number: int | None, id_: str, man: Crewman) -> Crewman:
            if id_ not in names:
                return man
            name = names[id_]
            said = f"is {'now ' * bool(man.name)}{name}" if name else "has no name now"
            play.say(number, f"{man.title if number else man.name or 'A man at base'} {said}")
            if name_key(name) in taken:
                play.say(number, f"Another man is called {name} too. 'post' moves a man to a seat", kind="note")
            taken.update([name_key(name)] if name else ())
            return evolve(man, name=name)

        def with_names(aircraft: Aircraft, number: int | None) -> Aircraft:
            crew = tuple(renamed(number, state.airman_id(aircraft, man), man) for man in aircraft.crew)
            return aircraft if crew == aircraft.crew else evolve(aircraft, crew=crew)

        for aircraft in state.roster:
            if (named := with_names(aircraft, aircraft.number)) is not aircraft:
                play.put(named)
        men = tuple(evolve(each, man=renamed(None, each.man.id, each.man)) for each in state.base.men)
        play.update(flown=tuple(with_names(each, None) for each in state.flown), base=evolve(state.base, men=men))

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        seats = [(aircraft.number, man) for aircraft in hand.selected for man in aircraft.crew]
        if not seats:
            raise Refusal(f"{hand.title} has no crew on its sheet.")

        def submit(texts: Sequence[str]) -> Step:
            typed = zip(seats, texts, strict=True)
            return cls.of((Who(man.seat, number), text) for (number, man), text in typed if text != man.name)

        advice = "Enter goes down a seat, and nobody needs a name. For a spreadsheet of them: Esc, U and then &."
        lines = [FormLine(f"{number} {man.seat}", man.name, advice, is_name=True) for number, man in seats]
        return Form(f"The crew of {hand.title}", lines, submit, "Save")


class Claim(Command):
    usage = "claim Ames|25 tail [withdrawn] [TEXT]"
    summary = "Add a kill that the table saw to a man's record, or take his latest away"
    is_bookkeeping = free_text = True
    who: Man
    is_withdrawn: Annotated[bool, Flag("withdrawn")] = False
    victim: Annotated[str, Text("What he shot down")] = ""

    def run(self, play: Play) -> None:
        state = play.state
        squadron = squadron_of(play.rules, state, {})
        airman = self.who.among(state, squadron)
        aircraft, man = seat_of(state, airman.man.id) or (None, airman.man)
        player_id = post.player_id if (post := aircraft or squadron.aircraft_with(airman.post)) else ""
        number, amount = aircraft.number if aircraft else None, -1 if self.is_withdrawn else 1
        # This game's kills are folded from its events, which a command does not see.
        said = "loses his latest kill, if he has one" if self.is_withdrawn else "is given a kill"
        play.say(number, f"{man.title} {said}{self.victim and f': {self.victim}'}")
        play.trail.append(
            Event(Code.CLAIM, state.turn, number, player_id, amount=amount, text=self.victim, airman=airman.man.id)
        )
