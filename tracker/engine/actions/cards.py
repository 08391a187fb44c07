"""Drawing a card from a deck, and shuffling one."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import Annotated

from tracker.engine.combat import decks, effects
from tracker.engine.combat.attacks import begin_result
from tracker.engine.command import Command, Offer, under_way
from tracker.engine.grammar import Attacker, Target, Word
from tracker.engine.odds.outcomes import harm_of
from tracker.engine.play import Play
from tracker.engine.questions import Hand, Option, Question, Step
from tracker.engine.rules import Rules
from tracker.model.errors import Refusal
from tracker.model.text import counted, match_name, sentence_case

DeckName = Annotated[str, Word("the deck's name")]


def _deck_named(word: str, rules: Rules) -> str:
    if not rules.book.decks:
        raise Refusal("This game has no decks.")
    return match_name(word, "deck", rules.book.decks)


def _deck_options(hand: Hand, commands: Iterable["Draw | Shuffle"]) -> list[Option]:
    """Each deck has a letter of its name. A digit that ends an entry could be taken for a stand's."""
    book, options = hand.rules.book, list[Option]()
    for command in commands:
        taken, left = {each.key for each in options}, decks.cards_left(book, hand.state, command.deck)
        key = next((each for each in command.deck + ascii_lowercase if each.isalpha() and each not in taken), "")
        title = sentence_case(book.decks[command.deck].title or command.deck)
        options.append(Option(key, title, command, f"{counted(left, 'card')} left"))
    return options


class Draw(Command):
    usage = "draw DECK 25 [by 67]"
    summary = "Draw a card from a deck"
    odds_title = "One card from {0.deck} for {0.target}"
    deck: DeckName
    target: Target
    by: Attacker = None

    def run(self, play: Play) -> None:
        name = _deck_named(self.deck, play.rules)
        effects.draw(play, name, self.target, begin_result(play, name, self.target, self.by))

    def trial(self, play: Play) -> set[str]:
        return harm_of(play, self.target, self.run)

    @classmethod
    def offers_in(cls, rules: Rules) -> Sequence[Offer]:
        offer = Offer(
            "#", "Draw a card from a deck, or shuffle one", hint="draw", when=under_way, words="chit, damage card"
        )
        return [offer] if rules.book.decks else []

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        aircraft, names = hand.aircraft, hand.rules.book.decks
        draws = _deck_options(hand, (cls(name, aircraft.number, hand.attacker) for name in names))
        shuffles = Question("Shuffle which deck?", _deck_options(hand, map(Shuffle, names)))
        return Question(f"{aircraft.title} draws from", [*draws, Option("#", "Shuffle a deck", shuffles)])

    @classmethod
    def odds_for(cls, hand: Hand) -> Iterable[Command]:
        """The odds of a critical hit have those of its own deck."""
        book = hand.rules.book
        return [cls(name, hand.aircraft.number) for name in book.decks if name != book.critical_table]


class Shuffle(Command):
    usage = "shuffle DECK"
    summary = "Put all of a deck's cards back"
    deck: DeckName

    def run(self, play: Play) -> None:
        decks.shuffle(play, _deck_named(self.deck, play.rules))
