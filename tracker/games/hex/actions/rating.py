"""Setting a rating, such as a pilot's skill or a battery's worth."""

from typing import Annotated

from attrs import evolve

from tracker.engine.actions.airmen import crewman
from tracker.engine.command import Command, Offer, Section
from tracker.engine.grammar import After, ReadBy, Targets, Word, Words
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Question, Step
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.text import match_name, whole_number
from tracker.rulebook.schema import usual_rating

_NONE = "none"


def _read_value(words: Words) -> int | str:
    return words.take(_NONE) or words.number("the rating", -limits.RATING, limits.RATING)


class SetRating(Command):
    usage = "rating 25 skill 2|none [for SEAT]"
    summary = "Set a rating of an aircraft, or of one airman; none takes it off again"
    offers = (Offer("Q", "Set a rating, such as skill or a battery's flak", section=Section.ROSTER, takes_prose=True),)
    is_bookkeeping = True

    targets: Targets
    name: Annotated[str, Word("the rating's name")]
    value: Annotated[int | str, ReadBy(_read_value)]
    seat: Annotated[str, After("for", Word("the seat"))] = ""

    def run(self, play: Play) -> None:
        name = match_name(self.name, "rating", play.rules.book.ratings)
        for aircraft in self.targets.passing(play, lambda each: self.seat and crewman(each, self.seat)):
            seat = crewman(aircraft, self.seat).seat if self.seat else ""
            if seat:
                crew = (
                    evolve(man, ratings=self._set(man.ratings, name)) if man.seat == seat else man
                    for man in aircraft.crew
                )
                play.put(evolve(aircraft, crew=tuple(crew)))
            else:
                play.put(evolve(aircraft, ratings=self._set(aircraft.ratings, name)))
            whose = f" for its {seat}" if seat else ""
            play.say(aircraft.number, f"has {name} {play[aircraft.number].rating(name, seat)}{whose}")

    def _set(self, ratings: dict[str, int], name: str) -> dict[str, int]:
        if isinstance(self.value, int):
            return ratings | {name: self.value}
        return {other: value for other, value in ratings.items() if other != name}

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        ratings = hand.rules.book.ratings
        if not ratings:
            raise Refusal("This game's rules have no ratings.")
        usual = usual_rating(ratings, hand.selected[0].sheet)

        def typed(text: str) -> Step:
            is_unnamed = text.split()[:1] == [_NONE] or whole_number(text.partition(" ")[0]) is not None
            return cls.completing(targets=hand.selection)(f"{usual} {text}" if is_unnamed else text)

        others = [(f"{name} 2", "that rating") for name in ratings if name != usual][:1]
        examples = [("2", f"its {usual}"), ("2 for tail", "one man's"), *others, (_NONE, "its type's")]
        return Question(f"Rating of {hand.title}", (), typed, examples)
