"""An aircraft's card: all that anyone is shown of it. The panes, the web page, `show` and the printouts draw it."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from tracker.engine.rules import Rules
from tracker.engine.status import FIRED, JAMMED
from tracker.model.altitude import HIGHEST
from tracker.model.grouping import grouped
from tracker.model.state import Aircraft, Condition, State
from tracker.model.text import counted, listing
from tracker.rulebook.schema import ConditionRule, fitted_guns
from tracker.rulebook.tables import CARDS, CREW, ENGINES, HITS, SPEED
from tracker.views.display import display_of, so_many

_MOVES = {"no-turn": "turn", "no-climb": "climb", "no-dive": "dive"}
"""Each move, under the condition that bars it."""
_WORST_FIRST = ("bad", "warn", "good", "dim")


class Sign(NamedTuple):
    """One character for something that is wrong with an aircraft."""

    symbol: str
    meaning: str
    tone: str = "warn"


ENGINE = Sign("e", "engine out")
GUNS = Sign("~", "guns out")
MOVEMENT = Sign("m", "moves limited")
MAN_DOWN = Sign("†", "crew down")
PINNED = Sign("!", "pinned")
SCRATCHED = Sign("'", "marks, wounds", "dim")
SHEET_SIGNS = (ENGINE, GUNS, MOVEMENT, MAN_DOWN, SCRATCHED)
"""The signs that come from a record sheet and not from a condition."""


def condition_signs(rules: Rules, conditions: Mapping[str, ConditionRule]) -> dict[str, Sign]:
    """Of those that have a symbol."""
    marked = ((name, rule) for name, rule in conditions.items() if rule.symbol)
    return {name: Sign(rule.symbol, rule.text or name, rules.tone_of(name)) for name, rule in marked}


class Trouble(NamedTuple):
    """A condition, in words and with how long it has left."""

    text: str
    with_advice: str
    tone: str
    since: str
    """For a hazard with no set end, such as "BURNING since turn 3"."""


class Track(NamedTuple):
    """A row of boxes: a mark, a named part or a counter."""

    name: str
    label: str
    crossed: int
    boxes: int
    text: str = ""
    is_secret: bool = False
    """The viewer cannot see it, so it is given as uncrossed."""

    @property
    def left(self) -> int:
        return self.boxes - self.crossed


class Man(NamedTuple):
    seat: str
    hits: int
    boxes: int
    state: str
    came_from: str
    ratings: dict[str, int]
    """All of the game's, as they stand for him."""
    name: str
    title: str
    """His seat, with his name if he has one."""


class GunState(NamedTuple):
    """The fields are the keys of a gun in `show --json`."""

    name: str
    seat: str
    """Empty where no man fires it."""
    dice: str
    """Empty if each burst has to be given its dice."""
    reach: int | None
    can_fire: bool
    why_not: str
    has_fired: bool
    """This turn."""
    ammunition: int | None
    """The bursts left, if they are counted."""
    stand_in: bool

    @property
    def status(self) -> str:
        return {"": "ready", FIRED: "fired", JAMMED: "jammed"}.get(self.why_not, "silent")

    @property
    def figures(self) -> str:
        """For example: 3d10, reach 10, 4 left"""
        said = [self.dice or "no dice"]
        if self.reach:
            said.append(f"reach {self.reach}")
        if self.ammunition is not None:
            said.append(f"{self.ammunition} left")
        return ", ".join(said)


class Card:
    """Fields are worked out when first read, and must not be altered. The state must have been filtered for secrets."""

    def __init__(self, rules: Rules, state: State, aircraft: Aircraft) -> None:
        self._rules, self._state, self.aircraft, sheet = rules, state, aircraft, aircraft.sheet
        self.number, self.type, self.label, self.name = aircraft.number, aircraft.type, aircraft.label, aircraft.name
        self.title, self.player = aircraft.title, state.player_of(aircraft)
        self.group, self.side = aircraft.group, aircraft.side
        self.hits, self.boxes, self.full_speed = aircraft.hits, sheet.boxes, sheet.speed
        self.engines, self.engines_out = range(1, sheet.engines + 1), aircraft.engines_out
        self.mark_counts, self.pinned = aircraft.marks, aircraft.pinned
        self.is_ground, self.is_stand_in, self.ruling = sheet.is_ground, sheet.stand_in, sheet.ruling
        self.is_lost = "lost" in aircraft.conditions
        self.hides_hits, self.hides_crew, self.hides_engines, self.hides_speed = (
            thing in aircraft.hidden for thing in (HITS, CREW, ENGINES, SPEED)
        )
        """Where the viewer cannot see these, they are given as undamaged."""

    # Its place in the game

    @cached_property
    def in_play(self) -> bool:
        """True also of a wreck that is still on the table."""
        return self._rules.in_play(self._state, self.aircraft)

    @cached_property
    def is_active(self) -> bool:
        return self._rules.is_active(self._state, self.aircraft)

    @property
    def is_flying(self) -> bool:
        return self.is_active and not self.is_ground

    @cached_property
    def has_the_go(self) -> bool:
        return self._rules.whose_go(self._state) == self.number

    @cached_property
    def wins(self) -> bool:
        return self.number in self._rules.winners(self._state)

    @cached_property
    def game_is_over(self) -> bool:
        return self._rules.is_over(self._state)

    @property
    def takes_orders(self) -> bool:
        return not self.game_is_over and (self.is_active or self._rules.may_reenter(self.aircraft))

    @property
    def fate(self) -> str:
        """Why it is out of the game, or nothing."""
        if self.is_lost:
            return "destroyed" if self.is_ground else "lost"
        endings = [each.text for name, each in self.troubles.items() if self._rules.book.conditions[name].out_of_play]
        return "" if self.in_play else endings[-1] if endings else "out of play"

    @property
    def lost_to(self) -> int | None:
        return self.aircraft.losses[-1].by if self.aircraft.losses else None

    @cached_property
    def kills(self) -> list[int]:
        return [loss.victim for loss in self._state.kills_of(self.aircraft)]

    @property
    def kills_text(self) -> str:
        return ", ".join(map(str, self.kills))

    @cached_property
    def tally(self) -> dict[str, int]:
        return display_of(self._rules).tally(self.aircraft)

    # How it flies

    @cached_property
    def altitude(self) -> int | None:
        return display_of(self._rules).altitude_of(self._state, self.aircraft)

    @cached_property
    def height(self) -> str:
        return self._rules.altitude_name(self.altitude) if self.altitude else ""

    @property
    def height_unless_gone(self) -> str:
        """Nothing once it is lost or has left. One that has yet to enter keeps its planned height."""
        has_left = self.aircraft.altitude and not self.in_play and self._rules.book.enters_gives not in self._held
        return "" if self.is_lost or has_left else self.height

    @cached_property
    def speed(self) -> int:
        return self._rules.status.speed(self.aircraft, self._state.turn)

    @property
    def speed_text(self) -> str:
        return f"{self.speed}{'?' * self.hides_speed}"

    @property
    def speed_tone(self) -> str:
        return "" if self.speed == self.full_speed else "warn"

    @cached_property
    def moves(self) -> str:
        """What it may do, for an aircraft that is flying and has a record sheet."""
        if not (self.is_flying and self.boxes):
            return ""
        if "out-of-control" in self._truths:
            return "the dice fly it"
        altitude = self.aircraft.altitude
        at_a_limit = {"climb": altitude == (self.aircraft.ceiling or HIGHEST), "dive": altitude == 1}
        barred = [move for bar, move in _MOVES.items() if bar in self._truths or at_a_limit.get(move)]
        allowed = [move for move in _MOVES.values() if move not in barred]
        if not allowed:
            return "straight and level only"
        return f"may {listing(allowed, 'or')}" + (f", not {listing(barred, 'or')}" if barred else "")

    @property
    def moves_tone(self) -> str:
        is_barred = not self._truths.isdisjoint((*_MOVES, "out-of-control"))
        return "warn" if is_barred or self.speed < self.full_speed else ""

    # Its record sheet

    @property
    def hits_text(self) -> str:
        """For example 3/24. Nothing, if it has no hit boxes."""
        return f"{'?' if self.hides_hits else self.hits}/{self.boxes}" if self.boxes else ""

    @property
    def secret_note(self) -> list[str]:
        """Said with its damage, where that is not all of it."""
        return ["damage secret"] if self.aircraft.hidden - {CARDS} else []

    @property
    def hits_tone(self) -> str:
        return "dim" if not self.hits else "bad" if self.hits * 2 >= self.boxes else "warn"

    @cached_property
    def crew(self) -> list[Man]:
        aircraft, boxes = self.aircraft, self.aircraft.sheet.crew_boxes
        return [
            Man(
                man.seat,
                man.hits,
                boxes,
                aircraft.state_of(man),
                man.came_from,
                self._ratings(man.seat),
                man.name,
                man.title,
            )
            for man in aircraft.crew
        ]

    def _ratings(self, seat: str) -> dict[str, int]:
        return {name: self.aircraft.rating(name, seat) for name in self._rules.book.ratings}

    @property
    def ratings(self) -> dict[str, int]:
        """All of the game's, zeros included."""
        return self._ratings("")

    @cached_property
    def ratings_text(self) -> str:
        """For example "skill 1, tail skill 2". Nothing, while they are all 0."""
        own = [f"{name} {value}" for name, value in self.ratings.items() if value]
        men = [f"{man.seat} {name} {value}" for man in self.aircraft.crew for name, value in man.ratings.items()]
        return ", ".join([*own, *men])

    @cached_property
    def guns(self) -> list[GunState]:
        rules, state, aircraft, found = self._rules, self._state, self.aircraft, []
        stock = rules.book.aircraft.get(self.type)
        stand_ins = fitted_guns(stock, stock) if stock and stock.stand_in else {}
        for name, gun in rules.guns_of(aircraft).items():
            why_not, left = rules.why_silent(state, aircraft, name), None
            if gun.ammunition in rules.book.counters and gun.ammunition not in aircraft.hidden:
                left = rules.status.left(aircraft, gun.ammunition)
            has_fired, reach = aircraft.fired.get(name) == state.turn, rules.reach_of(gun)
            dice, is_stand_in = rules.dice_text(gun), stand_ins.get(name) == gun
            found.append(GunState(name, gun.seat, dice, reach, not why_not, why_not, has_fired, left, is_stand_in))
        return found

    @cached_property
    def silent_guns(self) -> dict[str, list[str]]:
        """The names of the guns that cannot fire now, under each reason."""
        return grouped((gun.why_not, gun.name) for gun in self.guns if not gun.can_fire)

    @cached_property
    def equipment(self) -> list[tuple[str, str]]:
        return display_of(self._rules).equipment(self._state, self.aircraft)

    @cached_property
    def marks(self) -> list[Track]:
        """The marks that it has or that a table can give. Without hit boxes, all of the game's."""
        book, found = self._rules.book, []
        for name, mark in book.marks.items():
            count, needed, label = self.mark_counts.get(name, 0), self._rules.mark_boxes(self.aircraft, name), mark.text
            if count or name in book.marks_in_use or not self.boxes:
                text, is_secret = f"{label or name} {count}/{needed}", name in self.aircraft.hidden
                found.append(Track(name, label or name, count, max(needed, count), text, is_secret))
        return found

    @cached_property
    def parts(self) -> list[Track]:
        book, found = self._rules.book, []
        for name, boxes in book.parts_of(self.aircraft).items():
            part, hits = book.parts[name], min(self.aircraft.part_hits.get(name, 0), boxes)
            text, is_secret = part.hits_text(name, hits, boxes), name in self.aircraft.hidden
            found.append(Track(name, part.wording(name), hits, boxes, text, is_secret))
        return found

    @cached_property
    def counters(self) -> list[Track]:
        book, found = self._rules.book, []
        for name, full in book.counters_of(self.aircraft).items():
            counter, left = book.counters[name], self._rules.counter_left(self._state, self.aircraft, name)
            whose = "side's " if counter.of == "side" and self.side else ""
            text = counter.left_text(name, left, full) + " on its side" * bool(whose)
            found.append(
                Track(name, whose + counter.wording(name), full - left, full, text, name in self.aircraft.hidden)
            )
        return found

    @cached_property
    def cards_text(self) -> str:
        """What it has drawn, such as "2 hits (x2), Rudder jammed". Those that the viewer cannot see are counted."""
        decks, drawn = self._rules.book.decks, self.aircraft.cards
        texts = Counter(decks[deck].cards[name].text for deck, name in drawn if name)
        said = [f"{text} (x{count})" if count > 1 else text for text, count in texts.items()]
        unseen = len(drawn) - texts.total()
        return ", ".join([*said, f"{unseen} face down"] if unseen else said)

    @property
    def tick_boxes(self) -> list[Track]:
        """One box for each condition that a player keeps on paper: the hazards that roll each turn, and the bombs."""
        book, labels = self._rules.book, {}
        for name in self._rules.hazards:
            rule = book.conditions[name]
            if rule.start_of_turn or rule.end_of_turn or name in self._held:
                labels[name] = rule.text or name
        if self.aircraft.sheet.role == "bomber" and book.bombing_gives in book.conditions:
            labels[book.bombing_gives] = "bombs"
        return [Track(name, label, int(name in self._held), 1) for name, label in labels.items()]

    @cached_property
    def damage(self) -> list[str]:
        """All that is crossed off, in words."""
        said = [f"{self.hits_text} hits"] if self.hits else []
        if self.engines_out:
            said.append(f"engine {listing(self.engines_out)} out")
        said += [mark.text for name in self.mark_counts for mark in self.marks if mark.name == name]
        for man in self.crew:
            if man.state != "ok":
                said.append(f"{man.title} {man.state}")
            if man.state != "dead" and man.hits:
                said.append(f"{man.title} wounded {man.hits}/{man.boxes}")
        own = (each for each in self.counters if not (self.side and each.name in self._rules.book.side_counters))
        return said + [each.text for each in (*self.parts, *own) if each.crossed]

    # Its conditions

    @cached_property
    def _held(self) -> Mapping[str, ConditionRule]:
        return self._rules.status.conditions(self.aircraft, self._state.turn)

    @cached_property
    def _truths(self) -> frozenset[str]:
        return self._rules.truths(self._state, self.aircraft)

    @cached_property
    def flags(self) -> list[str]:
        return self._rules.flags(self._state, self.aircraft)

    @cached_property
    def hazards(self) -> list[str]:
        """The names of the conditions that may yet destroy it."""
        return self._rules.hazards_on(self._state, self.aircraft)

    @cached_property
    def troubles(self) -> dict[str, Trouble]:
        """The conditions worth saying that hold or are due. Of a wreck, only what made it one or outlasts it."""
        return {
            name: self._trouble(name, rule)
            for name, rule in self._rules.book.conditions.items()
            if (name in self._held or name in self.aircraft.conditions) and rule.wording(name)
            if not self.is_lost or rule.on_wrecks or rule.out_of_play or rule.part_of == "lost"
        }

    def _trouble(self, name: str, rule: ConditionRule) -> Trouble:
        stored, turn, text, since = self.aircraft.conditions.get(name), self._state.turn, rule.wording(name), ""
        if stored and stored.since and stored.until is None and name in self.hazards:
            since = f"{text.upper()} since turn {stored.since}"
        if stored and (jammed := _jammed_guns(stored, turn)):
            text = f"{listing(jammed)} {'gun' if len(jammed) == 1 else 'guns'} jammed"
        time_left = _time_left(stored, turn)
        if name == self._rules.book.enters_gives and (enters := self._rules.book.turn_of_entry(self.aircraft)):
            time_left = f"turn {enters}"
        advice = self._rules.advice(self._rules.book, name) if self.in_play or (stored and stored.until) else ()
        return Trouble(
            _remarked(text, time_left), _remarked(text, time_left, *advice), self._rules.tone_of(name), since
        )

    @cached_property
    def notes(self) -> list[str]:
        return display_of(self._rules).notes(self._state, self.aircraft)

    @cached_property
    def tone(self) -> str:
        """That of its worst condition, or nothing. Out of play, that of the condition which put it out."""
        if not self.in_play:
            return next((rule.tone for rule in self._held.values() if rule.out_of_play and rule.tone), "")
        tones = {self._rules.tone_of(name) for name in self._held}
        return next((tone for tone in ("bad", "warn", "good") if tone in tones), "")

    @property
    def restrictions_tone(self) -> str:
        """Lost speed and silent guns are no conditions, and still a warning."""
        return self.tone or ("warn" if self.in_play else "dim")

    @cached_property
    def signs(self) -> list[Sign]:
        """The worst first. Of an aircraft that is out of the game, only why, and what it has left behind."""
        held = self._held
        signs = condition_signs(self._rules, held)
        if not self.is_active:
            ending = "lost" if self.is_lost else next(name for name, rule in held.items() if rule.out_of_play)
            # A condition that is a part of the ending says more than the ending does.
            ending = next((name for name, rule in held.items() if rule.out_of_play and rule.part_of == ending), ending)
            left_behind = (name for name, rule in held.items() if rule.on_wrecks and name not in ("lost", ending))
            return [signs[name] for name in (ending, *left_behind) if name in signs]
        found = [*signs.values(), *(self._sheet_signs() if self.boxes else ()), *([PINNED] if self.pinned else ())]
        found.sort(key=lambda sign: _WORST_FIRST.index(sign.tone))
        is_marked = self.mark_counts or self.aircraft.part_hits or any(man.hits for man in self.aircraft.crew)
        # A trouble with no symbol of its own must not look like none.
        is_troubled = any(rule.wording(name) and not rule.symbol for name, rule in held.items())
        if self.boxes and (is_marked or is_troubled) and all(sign.tone == "dim" for sign in found):
            found.append(SCRATCHED)
        return found

    def _sheet_signs(self) -> list[Sign]:
        silent = self._rules.status.gun_seats(self.aircraft, self._state.turn, silent=True)
        is_slowed = self.speed < self.full_speed and not self.engines_out
        holds = {
            ENGINE: bool(self.engines_out),
            GUNS: bool(silent),
            MOVEMENT: is_slowed or not self._truths.isdisjoint(_MOVES),
            MAN_DOWN: any(seat not in silent for seat in self._empty_seats),
        }
        return [sign for sign, is_so in holds.items() if is_so]

    @cached_property
    def _empty_seats(self) -> list[str]:
        """The seats of the men who are dead or have panicked."""
        return [man.seat for man in self.aircraft.crew if self.aircraft.state_of(man) != "ok"]

    # In words, to be read aloud

    def _restrictions(self, troubles: list[str]) -> list[str]:
        if not self.is_flying:
            return troubles + self.notes
        speed = [f"speed {self.speed}"] if self.speed != self.full_speed else []
        unmanned = [seat for seat in self._empty_seats if any(gun.seat == seat for gun in self.guns)]
        silent = [f"{listing(unmanned)} guns silent"] if unmanned else []
        return [*speed, *troubles, *silent, *self.notes, *self.pinned]

    @cached_property
    def restrictions(self) -> list[str]:
        """What its player has to allow for."""
        return self._restrictions([each.text for each in self.troubles.values()])

    @cached_property
    def restrictions_with_advice(self) -> list[str]:
        return self._restrictions([each.with_advice for each in self.troubles.values()])

    @cached_property
    def asides(self) -> list[str]:
        """The conditions that restrict nothing, such as having dropped its bombs."""
        return [each.text for each in self.troubles.values() if each.tone == "dim"]

    @cached_property
    def limits(self) -> list[str]:
        """The restrictions without the asides."""
        return [text for text in self.restrictions if text not in self.asides]

    @property
    def harm(self) -> list[str]:
        """What is wrong with it, for those who look on: the limits that are bad news, and engines and men lost."""
        harmless = [*self.notes, *(each.text for each in self.troubles.values() if each.tone == "good")]
        # In words, since it follows a stand number.
        engines = [f"{so_many(len(self.engines_out), 'engine')} out"] if self.engines_out else []
        men = [seat for seat in self._empty_seats if all(gun.seat != seat for gun in self.guns)]
        limits = [text for text in self.limits if text not in harmless]
        return [*engines, *limits, *([f"{listing(men)} down"] if men else [])]

    @property
    def other_limits(self) -> list[str]:
        """What holds besides its speed, `moves` and `silent_guns`, with advice."""
        troubles = [each.with_advice for name, each in self.troubles.items() if not (self.moves and name in _MOVES)]
        return [*(text for text in troubles if text not in self.silent_guns), *self.notes, *self.pinned]

    @property
    def timed_troubles(self) -> list[str]:
        """The conditions with a set end, which matter even when it is out of the game."""
        stored = self.aircraft.conditions.items()
        return [self.troubles[name].text for name, held in stored if held.until and name in self.troubles]

    @property
    def briefing(self) -> list[str]:
        """What its player is told at the start of a turn: nothing once it is out of play, unless it left something."""
        stored, rules = self.aircraft.conditions.items(), self._rules.book.conditions
        has_left_something = any(held.until and rules[name].on_wrecks for name, held in stored)
        return self.restrictions_with_advice if self.in_play or has_left_something else []

    @property
    def summary(self) -> list[str]:
        tally = [f"{name} {value}" for name, value in self.tally.items()]
        damage = [*self.secret_note, *self.damage]
        return list(filter(None, (self.height, self.ratings_text, *tally, *damage, *self.restrictions)))


def _remarked(text: str, *remarks: str) -> str:
    return f"{text} ({'; '.join(filter(None, remarks))})" if any(remarks) else text


def _jammed_guns(stored: Condition, turn: int) -> list[str]:
    """Their names, or none if it is not known which they are."""
    names = list(dict.fromkeys(jam.gun for jam in stored.jams if jam.until is None or jam.until >= turn))
    return names if all(names) else []


def _time_left(stored: Condition | None, turn: int) -> str:
    if stored is None or stored.until is None:
        return ""
    if stored.begins > turn:
        return "next turn"
    return "this turn" if stored.until <= turn else counted(stored.until - turn, "more turn")


class _Cache:
    latest: tuple[State | None, object, dict[int, Card]] = (None, None, {})
    """A state, its `card_context` and its cards. They are replaced together, because exports run in a thread."""


@lru_cache(maxsize=32)
def _cache_for(rules: Rules, visible_secrets: tuple[str, ...], masked: tuple[int, ...]) -> _Cache:
    """Viewers who see different secrets have a cache each, or each would empty the other's."""
    return _Cache()


def cards_of(rules: Rules, state: State) -> dict[int, Card]:
    """Every card by stand, in the game's order. While an aircraft and its context are unchanged it keeps its Card,
    so a drawing can be cached with the card as its key."""
    masked = (number for number, each in state.aircraft.items() if each.hidden) if rules.secrecy.is_on else ()
    cache = _cache_for(rules, tuple(state.secrets), tuple(masked))
    earlier_state, earlier_context, cards = cache.latest
    if state != earlier_state:
        context = display_of(rules).card_context(state)
        kept, cards = cards if context == earlier_context else {}, {}
        for aircraft in rules.line_up(state):
            card = kept.get(aircraft.number)
            cards[aircraft.number] = card if card and card.aircraft is aircraft else Card(rules, state, aircraft)
        cache.latest = state, context, cards
    return cards


def by_player(cards: Iterable[Card]) -> dict[str, list[Card]]:
    """By player, or by group where no player is named."""
    return grouped((card.player or card.group, card) for card in cards)
