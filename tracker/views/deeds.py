"""The hits on one stand and its way out, as they count for points and charts."""

from attrs import define

from tracker.model.events import Code, Event
from tracker.views.timeline import Timeline


@define
class Hit:
    event: Event
    crossed: int
    """Its boxes that are still crossed."""
    scoring: int
    """Those that the referee has not taken back."""


class Deeds:
    """What has been done to one stand, without what was taken back by hand."""

    def __init__(self, timeline: Timeline, number: int) -> None:
        self.hits: list[Hit] = []
        self.exit: Event | None = None
        self.attacks_before: dict[int, list[Event]] = {}
        """By the action of each loss: the hits and critical hits of that turn."""
        book, standing, criticals = timeline.rules.book, list[Hit](), list[Event]()
        for event in timeline.play[number]:
            if event.code is Code.HIT and event.amount > 0:
                standing.append(Hit(event, event.amount, event.amount))
                self.hits.append(standing[-1])
            elif event.code is Code.HIT:
                _clear(standing, -event.amount, is_by_hand=not (event.text or event.condition))
            elif event.code is Code.TABLE and event.name == book.critical_table:
                criticals.append(event)
            elif event.code is Code.LOSS:
                attacks = [*(hit.event for hit in standing if hit.scoring), *criticals]
                self.attacks_before[event.action] = [each for each in attacks if each.turn == event.turn]
            elif event.code is Code.REENTRY:
                standing, criticals = [], []
            elif event.code is Code.EXIT:
                self.exit = event
            elif event.code is Code.ENDED and event.name == book.exit_gives:
                self.exit = None


def _clear(standing: list[Hit], boxes: int, *, is_by_hand: bool) -> None:
    """The latest boxes go first. A repair that the rules make leaves their points where they are."""
    for hit in reversed(standing):
        cleared = min(boxes, hit.crossed)
        hit.crossed, boxes = hit.crossed - cleared, boxes - cleared
        hit.scoring -= cleared if is_by_hand else 0
