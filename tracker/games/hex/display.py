"""What a hex game says about itself: bombs and the way home, as a write-up tells them."""

from collections import Counter
from typing import ClassVar

from tracker.model.standing import Honours
from tracker.model.state import State
from tracker.model.text import in_words
from tracker.views.display import Display, Narrator, so_many


class HexNarrator(Narrator):
    def account(self, state: State) -> list[str]:
        book, bombers = self.rules.book, [each for each in state.roster if each.sheet.role == "bomber"]
        deeds, wrecks = Counter[str](), sum(each.reentries for each in bombers)
        for each in bombers:
            truths = self.rules.truths(state, each)
            fates = {"lost": "went down", "aborting": "aborted", book.exit_gives: "got away"}
            deed = ["bombed"] * (book.bombing_gives in truths) + [fates[name] for name in fates if name in truths][:1]
            deeds[" and ".join(deed) if deed != ["bombed"] else "bombed and stayed on the table"] += bool(deed)
        deeds["went down"] += wrecks
        if (+deeds).keys() <= {"went down"}:
            return []
        # Each bomber is in one count at most, so that they can be added up.
        parts = [f"{in_words(count)} {deed}" for deed, count in (+deeds).most_common()]
        return [f"Of {so_many(len(bombers) + wrecks, 'bomber')}, {'; '.join(parts)}."]

    def honours(self, state: State, entrant: str) -> Honours:
        gone = self.rules.book.bombing_gives
        bombed = (self.timeline.as_flown_when(each.number, gone) for each in state.roster if gone in each.conditions)
        runs = sum(each.player_id == entrant for each in bombed)
        return {"bomb run": (runs, 0)} if runs else {}


class HexDisplay(Display):
    narrator: ClassVar[type[Narrator]] = HexNarrator


DISPLAY = HexDisplay
