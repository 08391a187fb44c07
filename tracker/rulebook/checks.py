"""Finding every fault in a rulebook.

The screen launches without this module, so what it loads imports these checks only inside functions.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection
from functools import partial
from itertools import islice, product

from tracker.model import limits
from tracker.model.bands import OPEN, Band, band_of, read_band
from tracker.model.dice import read_dice
from tracker.model.state import Gun, Sheet
from tracker.model.structure import Fault, Where
from tracker.model.text import listing, quoted, suggestion, whole_number
from tracker.rulebook.attacks import GUNNERY, KINDS, MEASURES, RESERVED, Attack, Stage, Trigger
from tracker.rulebook.campaign import CampaignRules
from tracker.rulebook.faults import Faults, bad_dice, out_of_range, unknown
from tracker.rulebook.handout import LISTS, Passage
from tracker.rulebook.library import shipped_campaign
from tracker.rulebook.scenario_checks import ScenarioChecker, rating_faults
from tracker.rulebook.schema import (
    AIRCRAFT_TRUTHS,
    COUNTS,
    MOMENT_TRUTHS,
    ROLES,
    TRACK_STATES,
    ConditionRule,
    Mark,
    Rulebook,
    Switch,
    Track,
)
from tracker.rulebook.secrecy import Secrecy
from tracker.rulebook.tables import (
    VERBS,
    Cell,
    Column,
    Deck,
    Effect,
    Guard,
    Modifier,
    Row,
    Table,
    column_word,
    names_in,
)

RowKey = tuple[str, str]
_NAME = re.compile(r"[^\W_][\w.-]{0,39}")
_ANSWERS = ("roll", "with", "then")
"""Words that mean something else where a card's name is typed."""
_OF_DICE = ("dice", "total", "needs", "on", "at_most", "misses_on", "modifiers", "triggers")
_VERB_OF_OPTION = {
    "part": "hits",
    "counter": "spend",
    "seat": "crew",
    "result": "roll",
    "column": "roll",
    "plus": "roll",
    "turns": "add",
    "during": "add",
}
_AMOUNTS = {
    "hits": (-limits.BOXES, limits.BOXES),
    "spend": (-limits.BOXES, limits.BOXES),
    "turns": (1, limits.BOXES),
    "engine": (1, limits.BOXES),
    "slow": (1, limits.BOXES),
    "times": (1, limits.REPEATS),
    "plus": (-limits.MODIFIER, limits.MODIFIER),
}


def find_faults(book: Rulebook, calls: Collection[str], *, sheets: bool = True) -> list[Fault]:
    """A rulebook's faults. `calls`: what its procedure offers to the verb `call`. `sheets`: it uses boxes and crews."""
    return list(islice(_Checker(book, calls, sheets).faults(), limits.FAULTS_REPORTED * 2))


class _Checker:
    """Walks a rulebook. Each method yields the faults of one kind of entry."""

    def __init__(self, book: Rulebook, calls: Collection[str], has_sheets: bool) -> None:
        self.book, self._calls, self.has_sheets = book, calls, has_sheets
        self._track_guards = [
            name + state
            for section, states in TRACK_STATES.items()
            for name in getattr(book, section)
            for state in states
        ]
        choices = [f"{name}={value}" for name, switch in book.switches.items() for value in switch.values]
        self._lasting = {*book.conditions, *book.marks, *book.aircraft, *ROLES, *AIRCRAFT_TRUTHS, *choices}
        self._lasting.update(book.counters, book.parts, self._track_guards)
        self._rolled_with_plus = {effect.roll for effect in book.all_effects() if effect.plus}
        self._seats = sorted({"pilots", *(seat for sheet in book.aircraft.values() for seat in sheet.crew)})

    def faults(self) -> Faults:
        book = self.book
        yield from self._names()
        yield from out_of_range(("glide_floor",), book.glide_floor, 0, limits.SPEED)
        lasting_guard = partial(self._guard, lasting=True)
        yield from ScenarioChecker(book, lasting_guard, self._sheet, has_sheets=self.has_sheets).faults()
        yield from _handout_faults(book)
        for name, switch in book.switches.items():
            yield from self._switch(("switches", name), switch)
        for name, sheet in book.aircraft.items():
            yield from self._sheet(("aircraft", name), sheet)
        for name, mark in book.marks.items():
            yield from self._mark(("marks", name), mark)
        for section in ("counters", "parts"):
            for name, track in getattr(book, section).items():
                yield from self._track(section, name, track)
        for name, rule in book.conditions.items():
            yield from self._condition(("conditions", name), rule)
        if book.campaign:
            yield from self._campaign(book.campaign)
        if book.bombing_table:
            yield from unknown(("bombing_table",), "table", book.bombing_table, book.tables)
        if crashes := book.crashes:
            for name in (crashes.table, crashes.into):
                yield from unknown(("crashes",), "table", name, book.tables)
            yield from self._gives(("crashes",), (crashes.control, crashes.gives, crashes.landing_gives))
        for name, attack in book.attacks.items():
            yield from self._attack(name, attack)
        if len(book.decks) > limits.DECKS:
            yield Fault((), f"has {len(book.decks)} decks. Give it at most {limits.DECKS}.")
            return
        for name, deck in book.decks.items():
            yield from self._deck(name, deck)
        if not self.has_sheets and Secrecy(book).is_on:
            yield Fault((), "has secret damage, which needs a game with record sheets. Take out each 'secret'.")
        if not book.sources or len(book.tables) > limits.TABLES:
            yield Fault((), f"has {len(book.tables)} tables. Give it 1 to {limits.TABLES}, like [tables.critical].")
            return
        if sum(len(table.rows) for table in book.tables.values()) > limits.ROWS_IN_ALL:
            yield Fault((), f"has more than the limit of {limits.ROWS_IN_ALL:,} rows in all. Split it.")
            return
        yield from unknown(("critical",), "table", book.critical_table, book.sources)
        for name, table in book.tables.items():
            yield from self._table(name, table)
        for name, row in _endless_tables(book).items():
            where = ("decks", name, "cards", row) if name in book.decks else ("tables", name, "rows", row)
            yield Fault(
                where if row else where[:2],
                "starts a chain that can never end. Let some row finish without another roll.",
            )

    def _names(self) -> Faults:
        book = self.book
        taken = dict.fromkeys((*ROLES, *AIRCRAFT_TRUTHS, *MOMENT_TRUTHS), "the built-in facts")
        taken |= dict.fromkeys(self._track_guards, "the guards of the counters and parts")
        for part in ("aircraft", "marks", "conditions", "counters", "parts", "switches", "ratings"):
            for name in getattr(book, part):
                if not _NAME.fullmatch(name) or name != name.lower() or name.isdigit():
                    yield Fault((part, name), "needs a name in lower case with no spaces, like 'fuel-leak'.")
                elif part not in ("switches", "ratings") and taken.setdefault(name, part) != part:
                    yield Fault((part, name), f"has the same name as one of {taken[name]}. Rename it.")
        for name in ("lost", "removed"):
            if name not in book.conditions:
                yield Fault(("conditions", name), "is needed by every game. Do not drop it.")

    def _campaign(self, campaign: CampaignRules) -> Faults:
        """The stand-ins name conditions and a rating that not every game has, which is no fault."""
        where, shipped = ("campaign",), shipped_campaign()
        yield from bad_dice((*where, "dice"), campaign.dice)
        for name, modifier in campaign.modifiers.items():
            at, usual = (*where, "modifiers", name), shipped.modifiers.get(name, Guard())
            if (modifier.if_, modifier.unless) != (usual.if_, usual.unless):
                yield from self._guard(at, modifier, lasting=True)
            yield from out_of_range((*at, "plus"), modifier.plus, -limits.MODIFIER, limits.MODIFIER)
        for key in ("killed", "captured"):
            if band := getattr(campaign, key):
                yield from _band_faults((*where, key), band)
        if shared := read_band(campaign.killed, OPEN) & read_band(campaign.captured, OPEN):
            yield Fault((*where, "captured"), f"overlaps 'killed' on {shared}. Give each number to one of them.")
        for key in ("rest_after_loss", "rest_per_wound", "repair_percent", "ace_kills"):
            yield from out_of_range((*where, key), getattr(campaign, key), 0, 100)
        own = dict(campaign.ace_ratings.items() - shipped.ace_ratings.items())
        yield from rating_faults(self.book, (*where, "ace_ratings"), own)

    def _switch(self, where: Where, switch: Switch) -> Faults:
        if bool(switch.values) == bool(switch.range):
            yield Fault(where, "needs either 'values' or 'range'. Give one of them.")
        elif switch.range:
            yield from out_of_range((*where, "default"), switch.default, *switch.range)

    def _sheet(self, where: Where, sheet: Sheet) -> Faults:
        others = [name for name in self.book.aircraft if name != where[-1]]
        if not (sheet.label or sheet.speed or sheet.crew):
            problem = "is a new type with no label, speed or crew. Give it those, or mend its name."
            yield Fault(where, f"{problem} {suggestion(str(where[-1]), others)}")
        for kind, section in (("counter", "counters"), ("part", "parts")):
            for name, boxes in getattr(sheet, section).items():
                yield from unknown(where, kind, name, getattr(self.book, section))
                yield from out_of_range((*where, section, name), boxes, 0, limits.BOXES)
        yield from rating_faults(self.book, (*where, "ratings"), sheet.ratings)
        if not self.has_sheets:
            return
        yield from gun_faults(self.book, where, sheet)
        for figure, (low, high) in limits.SHEET_RANGES.items():
            yield from out_of_range((*where, figure), getattr(sheet, figure), low, high)
        if len(set(sheet.crew)) < len(sheet.crew) or len(sheet.crew) > limits.SEATS:
            yield Fault((*where, "crew"), f"must name at most {limits.SEATS} seats, each once.")
        if any(not _NAME.fullmatch(seat) or seat != seat.lower() for seat in sheet.crew):
            yield Fault((*where, "crew"), "needs names in lower case with no spaces, like 'top-turret'.")

    def _mark(self, where: Where, mark: Mark) -> Faults:
        yield from _by_role_faults((*where, "needs"), mark.needs, mark.needed_by, 1, 20)
        yield from self._gives((*where, "gives"), mark.gives)
        yield from self._effects((*where, "then"), mark.then)

    def _track(self, section: str, name: str, track: Track) -> Faults:
        where = (section, name)
        yield from _by_role_faults((*where, "boxes"), track.boxes, track.boxes_for, 0, limits.BOXES)
        varies = isinstance(track.boxes, dict) or any(name in each.counters for each in self.book.aircraft.values())
        if varies and section == "counters" and name in self.book.side_counters:
            yield Fault(where, "is a side's, so no role or type can have boxes of its own. Give it one number.")
        if not track.boxes and not any(getattr(sheet, section).get(name) for sheet in self.book.aircraft.values()):
            yield Fault((*where, "boxes"), "is missing, so no aircraft has it. Add it, like boxes = 3.", True)
        yield from self._gives((*where, "gives"), track.gives)
        yield from self._effects((*where, "then"), track.then)

    def _gives(self, where: Where, names: Collection[str]) -> Faults:
        for name in names:
            yield from unknown(where, "condition", name, self.book.conditions)
            if name in ("lost", "removed"):
                yield Fault(where, f"cannot give '{name}', which is for good. Write then = [{{ add = \"{name}\" }}].")

    def _condition(self, where: Where, rule: ConditionRule) -> Faults:
        yield from self._gives((*where, "gives"), rule.gives)
        if rule.part_of:
            yield from unknown((*where, "part_of"), "condition", rule.part_of, self.book.conditions)
        for at, guard in enumerate(rule.when):
            yield from self._gives((*where, "when"), [str(where[-1])])
            yield from self._guard((*where, "when", at), guard, lasting=True)
        if rule.secret and (rule.out_of_play or where[-1] == "lost"):
            yield Fault((*where, "secret"), "cannot hide that an aircraft has left the game. Take it out.")
        if len(rule.symbol) > 1:
            yield Fault((*where, "symbol"), "must be a single character.")
        if isinstance(rule.speed, int):
            yield from out_of_range((*where, "speed"), rule.speed, 0, limits.SPEED)
        yield from out_of_range((*where, "roll_penalty"), rule.roll_penalty, 0, limits.DIE_SIDES)
        if rule.firing:
            yield from out_of_range((*where, "firing"), rule.firing.plus, -limits.MODIFIER, limits.MODIFIER)
        if rule.every_roll:
            yield from out_of_range((*where, "every_roll"), rule.every_roll.plus, -limits.MODIFIER, limits.MODIFIER)
        for moment in ("then", "start_of_turn", "after_move", "end_of_turn"):
            yield from self._effects((*where, moment), getattr(rule, moment))

    def _table(self, name: str, table: Table) -> Faults:
        where = ("tables", name)
        if len(table.rows) > limits.TABLE_ROWS:
            yield Fault(where, f"has more than {limits.TABLE_ROWS:,} rows. Split it.")
            return
        yield from self._columns(where, table.columns)
        yield from self._modifiers(where, table.modifiers)
        if table.column_by and not table.columns:
            yield Fault((*where, "column_by"), 'has no columns to choose from. Add them, like columns."near" = {}.')
        for row_name, row in table.rows.items():
            yield from self._row((*where, "rows", row_name), table, row)
        if faults := list(bad_dice((*where, "dice"), table.dice)):
            yield from faults
        elif table.read != "total" and (
            table.die.number != 2 or table.die.others or table.die.sides > 9 or table.die.modifier
        ):
            yield Fault((*where, "read"), 'reads two dice as digits. Give dice such as "2d6".')
        elif len(table.die.totals) > limits.TABLE_ROWS:
            yield Fault((*where, "dice"), f"must give at most {limits.TABLE_ROWS:,} results.")
        else:
            yield from _coverage_faults(where, table, bool(table.modifiers) or name in self._rolled_with_plus)

    def _deck(self, name: str, deck: Deck) -> Faults:
        where = ("decks", name)
        if name in self.book.tables:
            yield Fault(where, "has the same name as a table. Rename it.")
        if not deck.cards or deck.size > limits.CARDS:
            example = 'cards.two = { text = "2 hits", count = 3, do = [{ hits = 2 }] }'
            yield Fault(where, f"needs 1 to {limits.CARDS:,} cards, like {example}.")
            return
        for card_name, card in deck.cards.items():
            at = (*where, "cards", card_name)
            is_padded = card_name.isdecimal() and card_name != str(whole_number(card_name))
            if not _NAME.fullmatch(card_name) or card_name != card_name.lower() or card_name in _ANSWERS or is_padded:
                reserved = listing(_ANSWERS, "or")
                yield Fault(at, f"needs a name in lower case with no spaces, like 'fire' or '2', and not {reserved}.")
            yield from out_of_range((*at, "count"), card.count, 1, limits.CARDS)
            yield from _text_faults(at, card)
            yield from self._effects((*at, "do"), card.do)

    def _row(self, where: Where, table: Table, row: Row) -> Faults:
        bare = [column for column in table.columns if column not in row.in_]
        if row.in_ and bare and not row.text:
            yield Fault(
                where, f"has no cell for {listing(bare)}. Add each, with {{}} for no result, or give it a 'text'."
            )
        elif bare or not row.in_:
            yield from _text_faults(where, row)
        elif row.do or row.marker:
            yield Fault(where, "has a cell for every column, so its own effects never apply. Move them into the cells.")
        yield from self._effects((*where, "do"), row.do)
        for column, cell in row.in_.items():
            at = (*where, "in", column)
            yield from unknown(where, "column", column, table.columns)
            if cell.text or cell.do or cell.pin or cell.marker:
                yield from _text_faults(at, cell)
            yield from self._effects((*at, "do"), cell.do)

    def _attack(self, name: str, attack: Attack) -> Faults:
        where = ("attacks", name)
        yield from self._modifiers(where, attack.modifiers)
        if not 1 <= len(attack.stages) <= limits.STAGES or not (attack.stages[0].pool or attack.is_only_draws):
            first = '{ pool = "to hit", needs = "range" } or { draw = "DECK" }'
            yield Fault(where, f"needs 1 to {limits.STAGES} stages, the first like {first}.")
            return
        if name == "flak" and not (attack.stages[0].dice or attack.is_only_draws):
            yield Fault((*where, "stages", 0), 'has no gun to take its dice from. Add them, like dice = "d20".')
        for at, stage in enumerate(attack.stages):
            yield from self._stage((*where, "stages", at), stage, attack.stages[max(at - 1, 0)])

    def _stage(self, where: Where, stage: Stage, before: Stage) -> Faults:
        if len(stage.kinds) != 1:
            yield Fault(where, f"must have exactly one of {listing(KINDS, 'or')}.")
            return
        if stage.key and not before.key:
            yield Fault(where, "comes after the harm is done. Put it before any 'table', 'draw', 'do' or 'critical'.")
        elif stage.again and before.save:
            yield Fault(where, "has no misses to roll again. Put it straight after its pool.")
        if stage.pool or stage.save:
            yield from self._stage_dice(where, stage)
        elif stray := [key for key in _OF_DICE if getattr(stage, key)]:
            yield Fault(where, f"has '{stray[0]}', which goes only with 'pool' or 'save'. Take it out.")
        if stage.table:
            yield from unknown(where, "table", stage.table, self.book.tables)
        if stage.draw:
            yield from unknown(where, "deck", stage.draw, self.book.decks)
        if stage.times is not None and not stage.draw:
            yield Fault(where, "has 'times', which goes only with 'draw'. Take it out.")
        elif isinstance(stage.times, dict):
            yield from _by_band_faults((*where, "times"), stage.times)
            for cards in stage.times.values():
                yield from out_of_range((*where, "times"), cards, 0, limits.REPEATS)
        elif stage.times is not None:
            yield from out_of_range((*where, "times"), stage.times, 1, limits.REPEATS)
        yield from self._effects((*where, "do"), stage.do)

    def _stage_dice(self, where: Where, stage: Stage) -> Faults:
        if stage.needs is None or stage.needs == {}:
            yield Fault(where, 'does not say what its dice need. Add that, like needs = 4 or needs = "range".', True)
        if stage.needed_rating:
            yield from unknown(
                (*where, "needs"), "measure or rating", stage.needed_rating, [*MEASURES, *self.book.ratings]
            )
        elif stage.on:
            yield Fault(where, "has 'on', which goes only with a rating in 'needs'. Take it out.")
        if stage.needs and isinstance(stage.needs, dict):
            yield from _by_band_faults((*where, "needs"), stage.needs)
        if stage.dice:
            yield from _pool_dice_faults((*where, "dice"), stage.dice)
        if stage.total and (stage.dice or where[-1]):
            yield Fault(where, "has 'total', which adds up a gun's own dice in the first stage. Take it out.")
        if stage.misses_on:
            yield from _band_faults((*where, "misses_on"), stage.misses_on)
        yield from self._modifiers(where, stage.modifiers)
        if stage.save and stage.triggers:
            yield Fault(where, "has 'triggers', which go only with 'pool'. Take them out.")
        for at, trigger in enumerate(stage.triggers):
            yield from self._trigger((*where, "triggers", at), trigger)

    def _trigger(self, where: Where, trigger: Trigger) -> Faults:
        if not (trigger.doubles or trigger.face):
            yield Fault(where, 'does not say what sets it off. Add doubles = true, or a face like face = "1".')
        for key in ("face", "band"):
            if text := getattr(trigger, key):
                yield from _band_faults((*where, key), text)
        yield from self._effects((*where, "do"), trigger.do)

    def _guard(self, where: Where, guard: Guard, *, lasting: bool = False) -> Faults:
        known = self._lasting if lasting else self._lasting.union(MOMENT_TRUTHS)
        for name in guard.tested:
            yield from unknown(where, "guard", name, known if name in known else sorted(known))

    def _modifiers(self, where: Where, modifiers: dict[str, Modifier]) -> Faults:
        if len(modifiers) > limits.MODIFIERS:
            yield Fault(where, f'has more than {limits.MODIFIERS} modifiers. Join some, with ask = "number".')
            return
        for name, modifier in modifiers.items():
            at = (*where, "modifiers", name)
            yield from self._guard(at, modifier)
            yield from self._each(at, modifier.each)
            yield from out_of_range((*at, "plus"), modifier.plus, -limits.MODIFIER, limits.MODIFIER)
            if modifier.seat and modifier.each not in ("man", "casualty", "gun"):
                yield Fault(at, "has 'seat', which goes only with each man, casualty or gun. Take it out.")
            elif modifier.seat:
                yield from unknown(at, "seat", modifier.seat, self._seats)
            if modifier.each and modifier.ask:
                yield Fault(at, "is either counted, with 'each', or asked, with 'ask'. Take one out.")

    def _columns(self, where: Where, columns: dict[str, Column]) -> Faults:
        if len(columns) > limits.COLUMNS:
            yield Fault(where, f"has more than {limits.COLUMNS} columns. Split it.")
            return
        earlier: dict[str, Column] = {}
        for name, column in columns.items():
            at = (*where, "columns", name)
            yield from self._guard(at, column)
            if not name.strip():
                yield Fault(at, 'needs a name, like columns."near".')
            if column.band and not column.numbers:
                yield Fault((*at, "band"), 'is not a range of numbers. Write it like "4", "1-3" or "10+".')
            for other_name, other in earlier.items():
                if column_word(name) == column_word(other_name):
                    yield Fault(at, f"would be typed just like column {quoted(other_name)}. Rename it.")
                elif column.has_guard_of(other) and (shared := column.numbers & other.numbers):
                    yield Fault(at, f"overlaps column {other_name} on {shared}. Give each number to one column.")
            earlier[name] = column

    def _effects(self, where: Where, effects: tuple[Effect, ...]) -> Faults:
        for at, effect in enumerate(effects):
            yield from self._guard((*where, at), effect)
            yield from _verb_faults((*where, at), effect)
            yield from self._effect_names((*where, at), effect)

    def _each(self, where: Where, name: str) -> Faults:
        if name:
            book = self.book
            yield from unknown(
                where, "thing to count", name, [*COUNTS, *book.marks, *book.counters, *book.parts, *book.ratings]
            )

    def _effect_names(self, where: Where, effect: Effect) -> Faults:
        book = self.book
        for name in (effect.add, effect.clear):
            if name is not None:
                yield from unknown(where, "mark or condition", name, [*book.marks, *book.conditions])
        if (effect.turns or effect.during) and (effect.add in book.marks or (effect.turns and effect.during)):
            yield Fault(where, "can time only a condition, with either 'turns' or 'during'. Take one out.")
        for kind, known in (("seat", self._seats), ("part", book.parts), ("counter", book.counters)):
            for name in names_in(getattr(effect, kind)):
                yield from unknown(where, kind, name, known)
        yield from self._each(where, effect.each)
        if effect.call is not None:
            yield from unknown(where, "call", effect.call, self._calls)
        if effect.roll is not None:
            yield from unknown(where, "table", effect.roll, book.tables)
        if effect.draw is not None:
            yield from unknown(where, "deck", effect.draw, book.decks)
        if table := book.tables.get(effect.roll or ""):
            if effect.result is not None and not table.row_at(effect.result):
                yield Fault(where, f"names result {effect.result}, which table {effect.roll} lacks. Pick one it has.")
            if effect.column:
                yield from unknown(where, "column", effect.column, table.columns)


def gun_faults(book: Rulebook, where: Where, sheet: Sheet) -> Faults:
    yield from out_of_range((*where, "the number of guns"), len(sheet.guns), 0, limits.GUNS)
    for name, gun in sheet.guns.items():
        at = (*where, "guns", name)
        yield from own_gun_faults(at, name, gun)
        if sheet.crew and gun.seat_as(name) not in sheet.crew:
            yield Fault(at, f"has nobody to fire it. Give it a seat: {listing(sheet.crew, 'or')}.")
        yield from unknown(at, "attack", gun.attack, book.attacks or [GUNNERY])
        if gun.rating:
            yield from unknown(at, "rating", gun.rating, book.ratings)
        if gun.ammunition:
            yield from unknown(at, "counter", gun.ammunition, book.counters)
        counter = book.counters.get(gun.ammunition)
        if counter and not sheet.counters.get(gun.ammunition, counter.boxes_for(sheet.role)):
            yield Fault(at, f"could never fire: this type has no {gun.ammunition}. Give it some, under 'counters'.")


def own_gun_faults(where: Where, name: str, gun: Gun) -> Faults:
    """The faults of a gun that can be seen without a rulebook."""
    if not re.fullmatch(r"[^\W\d_][\w-]{0,23}", name) or name != name.lower() or name in RESERVED:
        yield Fault(
            where, f"needs a name in lower case with no spaces, like 'top-turret', and not {listing(RESERVED, 'or')}."
        )
    if isinstance(gun.dice, dict):
        yield from _by_band_faults((*where, "dice"), gun.dice)
    for dice in gun.dice.values() if isinstance(gun.dice, dict) else filter(None, [gun.dice]):
        yield from _pool_dice_faults((*where, "dice"), dice)
    yield from out_of_range((*where, "reach"), gun.reach, 0, limits.RANGE)


def _handout_faults(book: Rulebook) -> Faults:
    handout, figures = book.handout, book.figures
    passages: dict[Where, str | Passage] = {("aims", side): aim for side, aim in handout.aims.items()}
    passages |= {(key, at): each for key in LISTS for at, each in enumerate(getattr(handout, key))}
    for where, passage in passages.items():
        for problem in figures.problems(passage):
            yield Fault(("handout", *where), problem)


def _verb_faults(where: Where, effect: Effect) -> Faults:
    if len(effect.verbs) > 1:
        yield Fault(where, f"has {listing(effect.verbs)} together. Put each in its own {{ }}.")
    elif not effect.verbs:
        yield Fault(where, f"does nothing. Give it one of {listing(VERBS[:-1], 'or')}.", is_omission=True)
    for option, verb in _VERB_OF_OPTION.items():
        if getattr(effect, option) not in (None, "") and effect.verbs and verb not in effect.verbs:
            yield Fault(where, f"has '{option}', which goes only with '{verb}'. Take it out.")
    if effect.spend is not None and not effect.counter:
        yield Fault(where, 'does not say what it spends. Add that, like counter = "ammunition".')
    if effect.on == "group" and (effect.roll is None or effect != Effect(roll=effect.roll, on="group")):
        yield Fault(where, "has on = \"group\", which goes only with a plain 'roll'. Take out the rest.")
    if effect.result is not None and effect.plus is not None:
        yield Fault(where, "has 'plus' and 'result', which rolls no dice. Take one out.")
    if effect.times is not None and effect.each:
        yield Fault(where, "is repeated either by 'times' or by 'each'. Take one out.")
    for key, (low, high) in _AMOUNTS.items():
        amount = getattr(effect, key)
        if isinstance(amount, int):
            yield from out_of_range((*where, key), amount, low, high)
        elif isinstance(amount, str) and key != "engine":
            yield from bad_dice((*where, key), amount)


def _text_faults(where: Where, cell: Cell) -> Faults:
    if not 0 < len(cell.text) <= limits.TEXT_LENGTH:
        yield Fault(where, f"needs a 'text' of 1 to {limits.TEXT_LENGTH:,} characters.", is_omission=not cell.text)


def _coverage_faults(where: Where, table: Table, is_modified: bool) -> Faults:
    results, covered, earlier = band_of(table.results()), Band(), dict[str, Band]()
    for name, band in table.bands.items():
        at = (*where, "rows", name)
        if not band:
            yield Fault(at, 'is not a range of faces. Write it like rows.4, rows.1-3, rows."2,5" or rows."13+".')
        if not is_modified and (off_the_dice := band_of(table.written(band)) - results):
            remedy = "Change the row or dice, or give the table a modifier."
            yield Fault(at, f"has {off_the_dice}, which a {table.dice} cannot roll. {remedy}")
        if shared := band & covered:
            others = listing(other for other, numbers in earlier.items() if numbers & shared)
            yield Fault(at, f"overlaps row {others} on {shared}. Give each face to one row.")
        earlier[name] = band
        covered |= band
    if gap := results - covered:
        yield Fault(where, f"has a gap: no row for {gap}. Add a row or widen one.")


def _endless_tables(book: Rulebook) -> dict[str, str]:
    """Each table with a row that is sure to roll for ever, and that row ("" when every row does)."""
    found: dict[str, str] = {}
    for role, gunfire in product(ROLES, (True, False)):
        known = {name: name == role for name in ROLES} | {"gunfire": gunfire}
        endless = _endless_rows(book, known)
        counts = Counter(table for table, _ in endless)
        for table, row in endless:
            found.setdefault(table, "" if counts[table] == len(book.results_of(table)) else row)
    return found


def _endless_rows(book: Rulebook, known: dict[str, bool]) -> list[RowKey]:
    """Strike out the rows that can end, until only those that lead to each other are left."""

    def row_of(effect: Effect) -> str:
        table = book.tables.get(effect.source)
        return (table.row_at(effect.result) or "none") if table and effect.result is not None else ""

    def sure_rolls(cell: Cell) -> list[RowKey]:
        """The row that each leads to, or "" for any row of its table."""
        return [
            (each.source, row_of(each))
            for each in cell.do
            if each.source in book.sources and not (each.on or each.each or isinstance(each.times, str))
            if all(known.get(name) for name in each.required) and not any(known.get(name, True) for name in each.barred)
        ]

    left = {
        (name, row): [sure_rolls(cell) for cell in table.cells(row)]
        for name, table in book.tables.items()
        for row in table.rows
    }
    left |= {(name, card): [sure_rolls(deck.cards[card])] for name, deck in book.decks.items() for card in deck.cards}
    sizes = Counter(table for table, _ in left)
    # A chain too deep to play counts as endless.
    for _ in range(limits.CHAIN_DEPTH):
        counts = Counter(table for table, _ in left)
        endless = {*left, *((table, "") for table, count in counts.items() if count == sizes[table])}
        left = {key: cells for key, cells in left.items() if not any(map(endless.isdisjoint, cells))}
    return list(left)


def _by_role_faults(where: Where, given: object, for_role: Callable[[str], int], low: int, high: int) -> Faults:
    """The faults of a number that may be given once, or for each role."""
    for role in given if isinstance(given, dict) else ():
        yield from unknown(where, "role", role, ROLES)
    for amount in set(map(for_role, ROLES)):
        yield from out_of_range(where, amount, low, high)


def _band_faults(where: Where, text: str) -> Faults:
    if not read_band(text, OPEN):
        yield Fault(where, f'has "{text}", which is not a range of numbers. Write it like "4", "1-3" or "10+".')


def _by_band_faults(where: Where, bands: Collection[str]) -> Faults:
    covered = Band()
    if not bands:
        yield Fault(where, 'has no bands. Write them like { "1-3" = …, "4-6" = … }.')
    for band in bands:
        yield from _band_faults(where, band)
        if shared := covered & read_band(band, OPEN):
            yield Fault(where, f"gives two numbers for {shared}. Give each range to one band.")
        covered |= read_band(band, OPEN)


def _pool_dice_faults(where: Where, text: str) -> Faults:
    if faults := list(bad_dice(where, text)):
        yield from faults
    elif read_dice(text).in_order:
        yield Fault(where, 'cannot be a d66. Give dice such as "2d6".')
