"""The vocabulary of a campaign: what becomes of men and machines between missions. docs/campaigns.md describes it."""

from attrs import field, frozen

from tracker.model.bands import OPEN, read_band
from tracker.model.campaign import Fate
from tracker.rulebook.tables import Guard, Worded


@frozen(kw_only=True, slots=False, repr=False)
class FateModifier(Guard, Worded):
    """The guard looks at the lost aircraft."""

    text: str = ""
    plus: int = 1


@frozen(kw_only=True, slots=False, repr=False)
class CampaignRules:
    dice: str = ""
    """Each living man of a lost aircraft rolls them."""
    modifiers: dict[str, FateModifier] = field(factory=dict)
    killed: str = ""
    captured: str = ""
    """With `killed`, bands of that roll. On any other he gets home."""
    rest_after_loss: int = 0
    rest_per_wound: int = 0
    repair_percent: int = 0
    """How much of a sheet's boxes is cleared between missions, rounded up."""
    ace_kills: int = 0
    """With 0 there are no aces."""
    ace_ratings: dict[str, int] = field(factory=dict)

    def fate_at(self, total: int) -> Fate:
        if total in read_band(self.killed, OPEN):
            return "killed"
        return "captured" if total in read_band(self.captured, OPEN) else "home"
