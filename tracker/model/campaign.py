"""What a game's state holds of its campaign: the games before it, a man's record, and the debrief.

A game file leaves out values that equal the defaults here, so a default may never change.
"""

from typing import Literal

from attrs import field, frozen

from tracker.model.standing import Standing

Duty = Literal["fit", "resting", "captured", "killed"]
FeatKind = Literal["kill", "ace", "wounded", "home", "captured", "killed", "returned"]
Fate = Literal["home", "captured", "killed"]
"""Of a man whose aircraft is lost."""


@frozen(slots=False, repr=False)
class Feat:
    """One line of a man's record."""

    mission: int
    kind: FeatKind
    text: str = ""
    """What he shot down, or what he was flying in."""


@frozen(slots=False, repr=False)
class EarlierGame:
    """A link in the chain, which tells nothing of the folder that the game is kept in."""

    mission: int
    title: str
    name: str
    """Of its file, by which it is told from a copy."""
    identity: str
    left_at: tuple[int, str]
    """How many lines it had when the next game took its squadron, and the last one's checksum."""


@frozen(slots=False, repr=False, kw_only=True)
class Campaign:
    """As it stood when this game began. A game that follows none is the first mission of a campaign that may come."""

    name: str = ""
    mission: int = 1
    """A game that flies on from a raid is a part of the raid's mission."""
    games: tuple[EarlierGame, ...] = ()
    standings: dict[str, Standing] = field(factory=dict)
    stand_names: dict[str, str] = field(factory=dict)
    """The names that this game's own roster gives to stands, for an aircraft that brings none."""
    recast: tuple[int, ...] = ()
    """The stands whose player was chosen for this game, and not carried on."""

    @property
    def is_flying_on(self) -> bool:
        """This game is the same flight as the one before it."""
        return bool(self.games) and self.games[-1].mission == self.mission


@frozen(slots=False, repr=False)
class Overrule:
    """The referee's change to the squadron. `man` and `aircraft` are ids."""

    kind: Literal["duty", "post", "hits", "stand", "player", "away"]
    man: str = ""
    aircraft: str = ""
    word: str = ""
    """A duty, a seat or a player's id."""
    number: int = 0
    """Missions to miss, boxes crossed or a stand."""


@frozen(slots=False, repr=False, kw_only=True)
class Debriefing:
    """Only the dice and the referee's word. The rest follows from the game, and so from any correction to it."""

    is_done: bool = False
    fates: dict[str, Fate] = field(factory=dict)
    """By the id of each man who has rolled."""
    overrules: tuple[Overrule, ...] = ()
