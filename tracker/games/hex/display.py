"""What a hex game says about itself: bombs, crashes and the way home, for a handout and a write-up."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import ClassVar

from tracker.games.hex.actions.crash import LONGEST_SLIDE
from tracker.model.standing import Honours
from tracker.model.state import Aircraft, State
from tracker.model.text import in_words
from tracker.rulebook.schema import Rulebook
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

    def figures(self, flown: Sequence[Aircraft] | None = None) -> list[tuple[str, str]]:
        book, listed = self.rules.book, []
        roles = {"bomber"} if flown is None else {each.sheet.role for each in flown if not each.sheet.is_ground}
        if book.bombing_table and "bomber" in roles:
            roll = f"roll “{book.tables[book.bombing_table].title or book.bombing_table}”"
            listed.append(("Bombing", f"A bomber has one load, for a target or a battery: {roll} for the hits on it."))
        if book.crashes and roles:
            slide, into = (book.tables[name].title or name for name in (book.crashes.table, book.crashes.into))
            text = (
                f"It slides up to {LONGEST_SLIDE} hexes: roll “{slide}”. With a working pilot it may be a controlled "
                "landing. If it lasts the slide it has crash-landed, and still counts as lost. "
                f"One that hits a battery destroys it; for a target, roll “{into}”."
            )
            listed.append(("Coming down", text))
        return listed

    @staticmethod
    def call_text(book: Rulebook, call: str, types: Collection[str]) -> str:
        return "the attacker rolls his firing dice again, and the damage so far stands" if call == "fire-again" else ""


DISPLAY = HexDisplay
