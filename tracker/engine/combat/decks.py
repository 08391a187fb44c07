"""Decks of damage cards: which cards are left, drawing one, and shuffling."""

from collections import Counter
from collections.abc import Hashable

from attrs import evolve

from tracker.engine.needs import Need
from tracker.engine.play import Play
from tracker.model.log import Entry
from tracker.model.state import State
from tracker.model.text import counted, sentence_case
from tracker.rulebook.schema import Rulebook


def cards_left(book: Rulebook, state: State, name: str) -> int:
    return book.decks[name].size - len(state.drawn.get(name, ()))


def shuffle(play: Play, name: str) -> None:
    play.update(drawn={deck: cards for deck, cards in play.state.drawn.items() if deck != name})
    book = play.rules.book
    said = f"{sentence_case(book.decks[name].title or name)} is shuffled: {counted(book.decks[name].size, 'card')}"
    play.write(Entry(said, None, play.depth, cover=said))


def shuffle_for_a_turn(play: Play) -> None:
    for name in play.state.drawn:
        if play.rules.book.decks[name].shuffle == "each-turn":
            shuffle(play, name)


def draw_card(play: Play, name: str, number: int, *, point: Hashable = None) -> str:
    """The name of a card, which is now out of the deck and with that aircraft.

    A viewer's state has no name for another side's secret cards. Any card that he has not seen is then as likely as
    any other, so his odds are exact with only the known ones taken out.
    """
    deck = play.rules.book.decks[name]
    if not cards_left(play.rules.book, play.state, name):
        shuffle(play, name)
    out, title = play.state.drawn.get(name, ()), deck.title or name
    gone = Counter(card for card, _ in out)
    weights = tuple(card.count - gone[each] for each, card in deck.cards.items())
    need = Need(number, f"{name} card", table=name, options=tuple(deck.cards), weights=weights, point=point)
    answer, aircraft = play.ask(need._replace(wording=f"card from {title}")), play[number]
    if deck.shuffle != "each-draw":
        play.update(drawn={**play.state.drawn, name: (*out, (answer.value, aircraft.damage_key))})
    play.put(evolve(aircraft, cards=(*aircraft.cards, (name, answer.value))))
    drawing = f"draws a card from {title}"
    text = f"{drawing}: {deck.cards[answer.value].text}"
    play.write(Entry(text, number, play.depth, by_app=(answer.by_app,), cover=drawing))
    return answer.value
