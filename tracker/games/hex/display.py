"""What a hex game says about itself: bombs and the way home, as a write-up tells them."""

from typing import ClassVar

from tracker.model.state import State
from tracker.model.text import counted, in_words, listing
from tracker.views.display import Display, Narrator, so_many


class HexNarrator(Narrator):
    def account(self, state: State) -> list[str]:
        book, bombers = self.rules.book, [each for each in state.roster if each.sheet.role == "bomber"]
        flying_on = [each for each in bombers if "lost" not in each.conditions]
        counts = {
            "bombed": sum(book.bombing_gives in each.conditions for each in bombers),
            "aborted": sum("aborting" in self.rules.truths(state, each) for each in flying_on),
            "got away": sum(book.exit_gives in each.conditions for each in flying_on),
        }
        parts = [f"{in_words(count)} {deed}" for deed, count in counts.items() if count]
        return [f"Of {so_many(len(bombers), 'bomber')}, {listing(parts)}."] if parts else []

    def honours(self, state: State, player_id: str) -> list[str]:
        gone = self.rules.book.bombing_gives
        bombed = (self.timeline.as_flown_when(each.number, gone) for each in state.roster if gone in each.conditions)
        runs = sum(each.player_id == player_id for each in bombed)
        return [counted(runs, "bomb run")] if runs else []


class HexDisplay(Display):
    narrator: ClassVar[type[Narrator]] = HexNarrator


DISPLAY = HexDisplay
