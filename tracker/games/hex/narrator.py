"""Bombs and the way home, as a write-up tells them."""

from collections.abc import Sequence

from tracker.model.state import Aircraft, State
from tracker.model.text import counted, listing
from tracker.views.narrator import Narrator, in_words, so_many


class HexNarrator(Narrator):
    def account(self, state: State) -> list[str]:
        book, bombers = self.rules.book, [each for each in state.roster if each.sheet.role == "bomber"]
        flying_on = [each for each in bombers if "lost" not in each.conditions]
        counts = {
            "bombed": len(self._bombed(bombers)),
            "aborted": sum("aborting" in self.rules.truths(state, each) for each in flying_on),
            "got away": sum(book.exit_gives in each.conditions for each in flying_on),
        }
        parts = [f"{in_words(count)} {deed}" for deed, count in counts.items() if count]
        return [f"Of {so_many(len(bombers), 'bomber')}, {listing(parts)}."] if parts else []

    def honours(self, state: State, flown: Sequence[Aircraft]) -> list[str]:
        bombed = self._bombed(flown)
        return [counted(len(bombed), "bomb run")] if bombed else []

    def _bombed(self, aircraft: Sequence[Aircraft]) -> list[Aircraft]:
        return [each for each in aircraft if self.rules.book.bombing_gives in each.conditions]
