"""Ctrl+P: every job, found by a referee's own words for it."""

import re
from collections.abc import Iterable, Mapping
from functools import partial

from tracker.engine.command import Offer, under_way
from tracker.engine.questions import Hand
from tracker.model.errors import Refusal
from tracker.ui.entry.desk import Desk
from tracker.ui.entry.desk_keys import command_line
from tracker.ui.entry.game_screen import Keys
from tracker.ui.toolkit.hints import key_label
from tracker.ui.toolkit.menu import Finder, Item
from tracker.ui.toolkit.mode import Page
from tracker.ui.toolkit.text import Span, wrap

_FILLER = {"a", "an", "the", "my", "our", "this", "of", "to", "for", "is", "has"}
_FILLER |= {"i", "we", "who", "how", "do", "can", "want", "make", "change", "give"}
_LEAST_STEM = 4


def _words(text: str) -> list[str]:
    words = re.findall(r"\w+", text.casefold())
    return [word for word in words if word not in _FILLER] or words


def _relevance(item: Item, wanted: list[str]) -> tuple[int, bool, bool]:
    """How many of the words it has, whether they are one of its other names, and whether its label begins so."""
    own = _words(f"{item.label} {item.detail} {item.words}")
    found = sum(
        any(each.startswith(word) or (len(each) >= _LEAST_STEM and word.startswith(each)) for each in own)
        for word in wanted
    )
    phrase = " ".join(wanted)
    is_its_name = phrase in (" ".join(_words(each)) for each in item.words.split(","))
    return found, is_its_name, " ".join(_words(item.label)).startswith(phrase)


class Palette(Finder):
    """A question in a whole sentence finds the jobs that have the most of its words."""

    def __init__(
        self, desk: Desk, jobs: list[Item], lesser: Iterable[Item] = (), otherwise: Item | None = None
    ) -> None:
        """The `lesser` ones come after every job that fits as many of the words."""
        super().__init__(desk, "What do you want to do?", jobs)
        self._lesser, self._last = list(lesser), [otherwise] if otherwise else []

    def _shown(self) -> list[Item]:
        if not (typed := _words(self.editor.text)):
            return self._items + self._lesser
        ranks = {item: _relevance(item, typed) for item in (*self._items, *self._lesser)}
        most = max(1, *(rank[0] for rank in ranks.values()))
        return [
            item
            for items in (self._items, self._lesser)
            for item in sorted(items, key=ranks.__getitem__, reverse=True)
            if ranks[item][0] == most
        ] + self._last

    def page(self, width: int, height: int) -> Page:
        page = super().page(width, height)
        advice = " No job has those words. Try others. For what the rules do not cover, mark hits, or write a note."
        return page._replace(lines=page.lines or wrap([Span(advice, "dim")], width, 1))


def _from_the_first_screen(entries: Iterable[Item]) -> list[Item]:
    """Their keys and headings mean nothing here."""
    return [each._replace(key="", heading="") for each in entries]


def open_at_the_start(desk: Desk, entries: list[Item]) -> None:
    reason = "Start a game or resume one first. Then Ctrl+P finds its handouts, score, write-up and next mission."
    rest = Item("", "Any other job", partial(_refuse, reason), "once a game is open")
    desk.open(Palette(desk, _from_the_first_screen(entries), otherwise=None if desk.has_game else rest))


def _why_not_now(offer: Offer, hand: Hand) -> str:
    """Nothing, for a job that is past or that this game never has."""
    if offer.if_not_now or offer.when is not under_way:
        return offer.if_not_now
    return "The game is over. u takes its end back." if hand.state.turn else "The game has not begun: n starts it."


def _refuse(reason: str) -> None:
    raise Refusal(reason)


def open_palette(desk: Desk, every_key: Keys, offered: Mapping[str, Offer], elsewhere: Iterable[Item]) -> None:
    """A job that cannot be done yet is listed too if it can say why, and so is one whose key this game has taken."""
    jobs, later, hand = list[Item](), list[Item](), desk.hand
    for offer, run in every_key.items():
        item = Item("", offer.title, partial(desk.begin_job, offer.key, run), words=offer.words)
        if not offer.when(hand):
            reason = _why_not_now(offer, hand)
            later += [item._replace(run=partial(_refuse, reason), detail="not now")] if reason else []
        elif offer.key != "ctrl+p":
            jobs.append(item._replace(key=key_label(offer.key) * (offered[offer.key].title == offer.title)))
    commands = (
        Item(":", usage, partial(command_line, desk, f"{usage.split()[0]} "), summary)
        for usage, summary in desk.game.every_command().items()
    )
    desk.open(Palette(desk, [*jobs, *_from_the_first_screen(elsewhere), *later], commands))
