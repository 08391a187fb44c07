"""The state of a game, with its aircraft and their record sheets. It is never changed in place, nor are its dicts.

A game file leaves out values that equal the defaults here, so a default may never change.
"""

from collections.abc import Sequence
from typing import Any, Literal

from attrs import field, frozen

from tracker.model.bands import by_band
from tracker.model.campaign import Campaign, Debriefing, Duty, Feat
from tracker.model.errors import Refusal
from tracker.model.grouping import grouped
from tracker.model.text import listing, name_key, quoted

FRONT = "front"
"""The gun that fires when none is named. It is the pilot's unless it says otherwise."""


@frozen(kw_only=True)
class Gun:
    seat: str = ""
    """Who fires it, if that is not the seat of its own name."""
    dice: str | dict[str, str] = field(default="", hash=False)
    """The same at any range, or for each band of ranges. Without them, each burst has to be given its dice."""
    reach: int = 0
    """In hexes. Left out, it is the most that its dice can show."""
    ammunition: str = ""
    """The counter that each burst spends one of."""
    attack: str = "gunnery"
    rating: str = ""
    """It rolls as many of its dice as this rating."""

    def seat_as(self, name: str) -> str:
        return self.seat or ("pilot" if name == FRONT else name)

    def dice_at(self, distance: int) -> str:
        """Outside every band, as when the referee allows a shot anyway, they are those of the furthest."""
        return by_band(self.dice, distance) if isinstance(self.dice, dict) else self.dice


@frozen(kw_only=True)
class Sheet:
    """The figures of a type of aircraft."""

    label: str = ""
    role: Literal["fighter", "bomber", "target", "battery"] = "fighter"
    engines: int = 0
    speed: int = 0
    boxes: int = 0
    crew: tuple[str, ...] = ()
    crew_boxes: int = 3
    guns: dict[str, Gun] = field(factory=dict, hash=False)
    gunners: tuple[str, ...] = ()
    """Seats that have guns which `guns` does not describe. It was all that format 1 knew of them."""
    engine_order: tuple[int, ...] = ()
    counters: dict[str, int] = field(factory=dict, hash=False)
    parts: dict[str, int] = field(factory=dict, hash=False)
    """Its own boxes for these, in place of the rulebook's."""
    ratings: dict[str, int] = field(factory=dict, hash=False)
    stand_in: bool = False
    ruling: str = ""

    @property
    def is_ground(self) -> bool:
        """A stand that is no aircraft: it has boxes, and neither flies nor rolls."""
        return self.role in ("target", "battery")


PILOT_SEATS = ("pilot", "copilot")


@frozen
class Crewman:
    seat: str
    hits: int = 0
    panicked: bool = False
    came_from: str = ""
    ratings: dict[str, int] = field(factory=dict, hash=False)
    name: str = ""
    id: str = ""
    """Empty while it follows from where he joined: see `State.airman_id`."""
    missions: int = 0
    record: tuple[Feat, ...] = field(default=(), hash=False)
    """With `missions`, his career before this game. Its own kills are folded from its events."""

    @property
    def title(self) -> str:
        return f"{self.seat} {self.name}".rstrip()

    @property
    def kills(self) -> int:
        return sum(each.kind == "kill" for each in self.record)

    @property
    def is_ace(self) -> bool:
        return any(each.kind == "ace" for each in self.record)

    @property
    def is_notable(self) -> bool:
        """There is something to know him by."""
        return bool(self.name or self.kills)


@frozen
class Jam:
    """The turns for which a condition silences one gun, or every gun if it is not known which."""

    gun: str = ""
    begins: int = 0
    until: int | None = None

    def stops(self, gun: str, turn: int) -> bool:
        return self.gun in ("", gun) and self.begins <= turn and (self.until is None or turn <= self.until)


@frozen
class Condition:
    """Stored in turn `since`; true from turn `begins` to the end of turn `until`, or until it is cleared."""

    since: int
    begins: int = 0
    until: int | None = None
    jams: tuple[Jam, ...] = ()


@frozen(kw_only=True)
class Loss:
    """An aircraft shot down or crashed."""

    victim: int
    turn: int
    cause: str = ""
    """Gunfire, flak, or the condition that ended it, such as burning. Empty if it is not known."""
    by: int | None = None
    """Who gets the credit."""


@frozen(kw_only=True, slots=False)
class Aircraft:
    number: int
    type: str
    sheet: Sheet
    name: str = ""
    group: str = ""
    player_id: str = ""
    """Its one owner: a key of `State.players`."""
    side: str = ""
    ratings: dict[str, int] = field(factory=dict)
    """Those that are its own, and not its type's."""
    hits: int = 0
    altitude: int | None = None
    ceiling: int | None = None
    speed_lost: int = 0
    engines_out: tuple[int, ...] = ()
    crew: tuple[Crewman, ...] = ()
    marks: dict[str, int] = field(factory=dict)
    conditions: dict[str, Condition] = field(factory=dict)
    blame: dict[str, int] = field(factory=dict)
    """The attacker who brought about each condition, stored or derived, and so gets the credit if it is fatal."""
    origins: dict[str, str] = field(factory=dict)
    """What began each condition, where a loss by it is put down to that: flak."""
    pinned: tuple[str, ...] = ()
    spent: dict[str, int] = field(factory=dict)
    """How much of each of its sheet's counters is used up."""
    part_hits: dict[str, int] = field(factory=dict)
    """The boxes crossed on each of its sheet's named parts."""
    fired: dict[str, int] = field(factory=dict)
    """The last turn in which each gun fired."""
    losses: tuple[Loss, ...] = ()
    """One for a wreck. In a game with repairs there can be several."""
    reentries: int = 0
    """How many fresh aircraft have been put on its stand. Their `losses` stay with it."""
    earlier_kills: tuple[Loss, ...] = ()
    """From the game that it flew on from. Their stand numbers are that game's."""
    own: Any = None
    """What only its game keeps, as that game's attrs class."""
    id: str = ""
    """Of its place in the squadron, which a replacement takes over. Empty until it has been carried on or moved."""
    cards: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    """Each deck and card that it has drawn. No rule reads them, so odds do not tell states apart by them."""
    hidden: frozenset[str] = frozenset()
    """Only in a viewer's state: the things on its sheet that are secret from him, and so look undamaged."""

    @property
    def damage_key(self) -> str:
        """Names this airframe's secrets. A fresh aircraft on the same stand has another."""
        return f"damage-{self.number}.{self.reentries}"

    @property
    def engines_running(self) -> int:
        return self.sheet.engines - len(self.engines_out)

    @property
    def label(self) -> str:
        return self.sheet.label or self.type

    @property
    def title(self) -> str:
        return f"{self.number} {self.label} {self.name}".rstrip()

    @property
    def was_left_out(self) -> bool:
        """Its model was taken off unharmed before turn 2, as a spare's is."""
        removed = self.conditions.get("removed")
        return removed is not None and removed.since <= 1 and not (self.hits or self.losses)

    def rating(self, name: str, seat: str = "") -> int:
        """The most particular one that is given: that of the man in the seat, the aircraft's, or its type's."""
        for man in self.crew:
            if man.ratings and man.seat == seat and name in man.ratings:
                return man.ratings[name]
        return self.ratings.get(name, self.sheet.ratings.get(name, 0))

    def state_of(self, man: Crewman) -> Literal["ok", "panicked", "dead"]:
        if man.hits >= self.sheet.crew_boxes:
            return "dead"
        return "panicked" if man.panicked else "ok"


@frozen(slots=False, repr=False)
class Airman:
    """A man as the squadron has him, whether or not he flies."""

    man: Crewman
    post: str
    """The id of his aircraft."""
    duty: Duty = "fit"
    misses: int = 0
    """The missions that he has still to sit out."""
    is_spare: bool = False
    """He has no claim on his seat there."""

    def ratings_in(self, aircraft: Aircraft | None) -> dict[str, int]:
        """As they stand for him in that aircraft, or with none."""
        return (aircraft.sheet.ratings | aircraft.ratings if aircraft else {}) | self.man.ratings


@frozen(slots=False, repr=False)
class Squadron:
    aircraft: tuple[Aircraft, ...] = ()
    """Without their crews."""
    men: Sequence[Airman] = ()
    """The dead stay here for good, so in a long campaign they are many, and are read only when needed."""

    def airman(self, id_: str) -> Airman | None:
        return next((each for each in self.men if each.man.id == id_), None)

    def aircraft_with(self, id_: str) -> Aircraft | None:
        return next((each for each in self.aircraft if each.id == id_), None)

    def fitting(self, stand: Aircraft) -> Aircraft | None:
        """The one with the same stand and type."""
        return next((each for each in self.aircraft if (each.number, each.type) == (stand.number, stand.type)), None)


@frozen(kw_only=True, slots=False)
class State:
    turn: int = 0
    aircraft: dict[int, Aircraft] = field(factory=dict)
    owed: tuple[tuple[int, str], ...] = ()
    """After-movement rolls still to make this turn: a stand number and the condition that causes the roll."""
    sheets: dict[str, Sheet] = field(factory=dict)
    """The referee's own figures, by type."""
    players: dict[str, str] = field(factory=dict)
    """The name of each player, by an id that outlives a rename. One who has handed his aircraft on is still here."""
    ended: str | None = None
    """Once the game is over, the referee's words on it, if any."""
    own: Any = None
    secrets: dict[str, Any] = field(factory=dict)
    """What the players may not see yet. A secret is revealed by taking its key out."""
    campaign: Campaign = field(factory=Campaign)
    base: Squadron = field(factory=Squadron)
    """The men and aircraft of the campaign that are not in this game."""
    flown: tuple[Aircraft, ...] = ()
    """Those that flew this mission and have no stand now: replaced wrecks, and a raid's that did not fly on."""
    debriefing: Debriefing = field(factory=Debriefing)
    drawn: dict[str, tuple[tuple[str, str], ...]] = field(factory=dict)
    """By deck, each card drawn since it was shuffled, with the `damage_key` of the aircraft that drew it."""
    side_spent: dict[str, dict[str, int]] = field(factory=dict)
    """By side, how much is used up of each counter that it shares."""

    @property
    def roster(self) -> list[Aircraft]:
        return [self.aircraft[number] for number in sorted(self.aircraft)]

    @property
    def groups(self) -> dict[str, tuple[int, ...]]:
        """The stands of each."""
        groups = grouped((each.group, each.number) for each in self.roster if each.group)
        return {name: tuple(stands) for name, stands in sorted(groups.items())}

    @property
    def sides(self) -> list[str]:
        """In the order of their first stands."""
        return list(dict.fromkeys(aircraft.side for aircraft in self.roster if aircraft.side))

    @property
    def losses(self) -> list[Loss]:
        """Of aircraft. A ground stand's is only on the stand itself."""
        return [loss for aircraft in self.roster if not aircraft.sheet.is_ground for loss in aircraft.losses]

    @property
    def airmen_names(self) -> dict[str, str]:
        """Of the men in this mission who have one, by id."""
        flown = (*self.flown, *self.aircraft.values())
        return {self.airman_id(each, man): man.name for each in flown for man in each.crew if man.name}

    def aircraft_id(self, aircraft: Aircraft) -> str:
        """Unless it has brought one, it is the game of the campaign in which it joined, and its stand."""
        return aircraft.id or f"{len(self.campaign.games) + 1}.{aircraft.number}"

    def airman_id(self, aircraft: Aircraft, man: Crewman) -> str:
        """Unless he has brought one, it is the game, the stand and the seat in which he joined."""
        fresh = f".{aircraft.reentries}" if aircraft.reentries else ""
        return man.id or f"{len(self.campaign.games) + 1}.{aircraft.number}{fresh}.{man.came_from or man.seat}"

    def player_of(self, aircraft: Aircraft) -> str:
        """His name, or nothing."""
        return self.players.get(aircraft.player_id, "")

    def player_named(self, name: str) -> str:
        """His id, however the name is typed, or nothing."""
        return next((id_ for id_, known in self.players.items() if name_key(known) == name_key(name)), "")

    def require_player(self, name: str) -> str:
        if id_ := self.player_named(name):
            return id_
        known = sorted(self.players.values())
        remedy = f"Choose from {listing(known, 'or')}." if known else "No aircraft has been given a player yet."
        raise Refusal(f"There is no player {quoted(name)}. {remedy}")

    def flown_by(self, player_id: str) -> list[Aircraft]:
        return [aircraft for aircraft in self.roster if aircraft.player_id == player_id]

    def kills_of(self, aircraft: Aircraft) -> list[Loss]:
        return [*aircraft.earlier_kills, *(loss for loss in self.losses if loss.by == aircraft.number)]

    def stand(self, number: int) -> Aircraft:
        if number not in self.aircraft:
            raise Refusal(f"There is no aircraft {number}.")
        return self.aircraft[number]
