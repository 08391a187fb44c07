"""A game's tables, attacks and rulings in plain words, for the screen and to be played from paper."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby
from types import MappingProxyType
from typing import Any, NamedTuple

from attrs import evolve

from tracker.engine.rules import rules_class, stand_in_campaign
from tracker.model.text import counted, listing, points_text, sentence_case
from tracker.rulebook.attacks import ALL_GUNS, FLAK, GUN_THAT_FIRED, Stage, Trigger
from tracker.rulebook.campaign import CampaignRules
from tracker.rulebook.games import part_of
from tracker.rulebook.schema import ROLES, ConditionRule, Rulebook
from tracker.rulebook.secrecy import Secrecy
from tracker.rulebook.tables import CREW, ENGINES, HITS, PINS, SPEED, Cell, Column, Effect, Guard, Modifier, names_in

_FACTS = {
    "fighter": "{it} is a fighter",
    "bomber": "{it} is a bomber",
    "single-engine": "{it} is single-engined",
    "engine-out": "{it} has an engine out",
    "three-engines-left": "{it} is down to three engines",
    "two-engines-left": "{it} is down to two engines",
    "down-to-one-engine": "{it} is down to one engine or none",
    "all-engines-out": "{it} has no engine running",
    "no-living-pilot": "{it} has no pilot alive",
    "no-working-pilot": "{it} has no pilot able to fly",
    "two-living-pilots": "{it} has both pilots alive",
    "two-working-pilots": "{it} has both pilots able to fly",
    "altitude=ceiling": "{it} is at its ceiling",
    "lowest-level": "{it} is at the lowest level",
    "high-band": "{it} is in the high band",
    "at-glide-floor": "{it} is at its slowest glide",
    "gunfire": "the hit came from gunfire",
}
_COUNTS = {
    "man": "living man",
    "gun": "gun that can fire",
    "casualty": "man dead or panicked",
    "engine": "running engine",
    "engine-out": "engine out",
    "hit": "box crossed",
}
_SHEET = {HITS: "hits", CREW: "wounds", ENGINES: "engines", SPEED: "speed", PINS: "pinned results"}
_SHUFFLED = {
    "when-empty": "when a card is needed and none is left",
    "each-turn": "at the start of each turn, and when none is left",
    "each-draw": "after each card, which goes straight back",
}
_WHOM = {
    "group": "once for the group",
    "attacker": "on the attacker",
    "bystander": "on the nearest other aircraft in range, friend or foe",
}
_TIMES = {1: "once", 2: "twice"}
_SPEEDS = {"half": "half speed, rounded up", "by-engines": "speed times the share of engines running, rounded up"}
_MOMENTS = {
    "then": "",
    "start_of_turn": "at the start of each turn, ",
    "after_move": "after each turn's movement, ",
    "end_of_turn": "at the end of each later turn, ",
}

Known = Mapping[str, bool]
"""The guards whose answer is settled for the reader, so that he need not be told of them."""
_UNKNOWN: Known = MappingProxyType({})


class Ruling(NamedTuple):
    topic: str
    text: str


class RowLine(NamedTuple):
    column: str
    text: str
    effects: str
    ruling: str


# Rulings and tables


def general_rulings(book: Rulebook, switches: dict[str, str]) -> list[Ruling]:
    """The switches given, and the rulings that belong to no table."""
    rulings = [Ruling(f"{name} = {value}", book.switches[name].text) for name, value in switches.items()]
    scenario = {"Points": scoring(book), "Victory": victory(book), "Each turn": turn_rolls(book)}
    scenario["Secret damage"] = secret_damage(book)
    rulings += [Ruling(topic, " ".join(sentences)) for topic, sentences in scenario.items() if sentences]
    rulings += [Ruling(sentence_case(name.replace("-", " ")), text) for name, text in book.rulings.items()]
    if book.campaign:
        is_stand_in = book.campaign == stand_in_campaign()
        rulings.append(Ruling("Campaigns" + " (stand-in rules)" * is_stand_in, _campaign_text(book.campaign)))
    for part in (book.aircraft, book.marks, book.parts, book.counters, book.ratings, book.conditions):
        rulings += [
            Ruling(sentence_case(name.replace("-", " ")), rule.ruling) for name, rule in part.items() if rule.ruling
        ]
    known = settled_by(book, switches)
    return rulings + sheet_notes(book, known) + [attack_note(book, name, known) for name in book.attacks]


def secret_damage(book: Rulebook) -> list[str]:
    """What is kept secret, and until when."""
    secrecy = Secrecy(book)
    if not secrecy.is_on:
        return []
    things = [words for thing, words in _SHEET.items() if thing in secrecy.things]
    things += ["marks"] if secrecy.things & book.marks_in_use.keys() else []
    things += [_thing_text(book, name) for name in (*book.parts, *book.counters) if name in secrecy.things]
    things += [
        f"whether it is marked “{_thing_text(book, name)}”" for name, rule in book.conditions.items() if rule.secret
    ]
    things += [
        f"its results from “{each.title or name}”" for name, each in book.sources.items() if name in secrecy.sources
    ]
    kept = listing(things).removeprefix("its ")
    told = [f"Until an aircraft is lost or the game ends, only its own side knows its {kept}."]
    told.append("Everyone knows that it was hit, how many cards it drew, and any other condition.")
    if HITS in secrecy.things and any(each.for_ in ("hit", "hit-taken") for each in book.points.values()):
        told.append("Points for its boxes count once they are known.")
    return told


def _campaign_text(rules: CampaignRules) -> str:
    modifiers = "".join(
        f", {each.plus:+} {each.wording(name)}" + (f" unless {listing(each.barred, 'or')}" if each.barred else "")
        for name, each in rules.modifiers.items()
    )
    bands = "".join(
        f"{band} {fate}, " for fate, band in (("killed", rules.killed), ("captured", rules.captured)) if band
    )
    told = [
        f"At the debrief each living man of a lost aircraft rolls {rules.dice}{modifiers}: {bands}"
        f"{'and otherwise ' * bool(bands)}he gets home and misses {counted(rules.rest_after_loss, 'mission')}.",
        f"Each box of a wound costs {counted(rules.rest_per_wound, 'mission')} besides, and a new man stands in.",
        f"A lost aircraft is replaced. Any other is mended, with up to {rules.repair_percent}% of its boxes cleared.",
        "A kill is the man's whose gun fired, or else the pilot's.",
    ]
    if rules.ace_kills:
        ratings = "".join(f", with {name} {value}" for name, value in rules.ace_ratings.items())
        told.append(f"From the mission after he has {counted(rules.ace_kills, 'kill')} he is an ace{ratings}.")
    return " ".join(told)


def table_json(book: Rulebook, name: str) -> dict[str, Any]:
    table = book.tables[name]
    results = {str(total): [cell.text for cell in table.cells(row)] for total, row in table.row_names.items()}
    return {"name": name, "dice": table.dice, "columns": list(table.columns), "results": results}


def deck_json(book: Rulebook, name: str) -> dict[str, Any]:
    cards = book.decks[name].cards.items()
    return {"name": name, "cards": {each: {"text": card.text, "count": card.count} for each, card in cards}}


def row_rulings(book: Rulebook) -> list[Ruling]:
    rulings = []
    for name, table in book.tables.items():
        title = table.title or name
        rulings.append(Ruling(title, table.ruling))
        for faces, row in table.rows.items():
            rulings.append(Ruling(f"{title}, row {faces}", row.ruling))
            rulings += [Ruling(f"{title}, row {faces}, {column}", cell.ruling) for column, cell in row.in_.items()]
    for name, deck in book.decks.items():
        rulings.append(Ruling(deck.title or name, deck.ruling))
        rulings += [Ruling(f"{deck.title or name}, card {each}", card.ruling) for each, card in deck.cards.items()]
    return [ruling for ruling in rulings if ruling.text]


def rulings_in_force(book: Rulebook, switches: dict[str, str]) -> list[Ruling]:
    return general_rulings(book, switches) + row_rulings(book)


def table_notes(book: Rulebook, name: str) -> list[Ruling]:
    """How a table's column is chosen, and what is added to its dice; or when a deck is shuffled."""
    if name in book.decks:
        return [Ruling("Shuffled", _SHUFFLED[book.decks[name].shuffle])]
    table, notes = book.tables[name], []
    if table.columns:
        columns = "; ".join(_column_text(book, *column) for column in table.columns.items())
        notes.append(Ruling(f"Columns by {table.column_by}" if table.column_by else "Columns", columns))
    if table.modifiers:
        notes.append(Ruling("Modifiers", modifiers_text(book, table.modifiers)))
    ruled: dict[str, str] = {column: each.ruling for column, each in table.columns.items()}
    ruled |= {each.wording(modifier): each.ruling for modifier, each in table.modifiers.items()}
    return notes + [Ruling(sentence_case(topic), text) for topic, text in ruled.items() if text]


def sheet_notes(book: Rulebook, known: Known, only: Collection[str] | None = None) -> list[Ruling]:
    """What happens when a part or a counter has no boxes left."""
    notes = []
    for tracks, ending in ((book.parts, "destroyed"), (book.counters, "used up")):
        for name, track in tracks.items():
            gives = (_thing_text(book, given) for given in track.gives)
            text = "; ".join(filter(None, (*gives, effects_text(book, track.then, known=known))))
            if text and (only is None or name in only):
                whose = "A side shares it. For each of its aircraft in play: " if name in book.side_counters else ""
                notes.append(Ruling(sentence_case(f"{track.wording(name)} {ending}"), whose + text))
    return notes


def mark_text(book: Rulebook, name: str) -> str:
    """What enough of a mark does."""
    mark = book.marks[name]
    given = (book.conditions[each].wording(each) for each in mark.gives)
    return " and ".join(filter(None, (*given, effects_text(book, mark.then))))


def lasting_damage(book: Rulebook, switches: Mapping[str, str]) -> list[Ruling]:
    """What each mark and condition does, with the conditions in the order in which they act."""
    notes = []
    for name, mark in book.marks_in_use.items():
        needed = {role: mark.needed_by(role) for role in ROLES}
        by_role = listing((f"{count} on a {role}" for role, count in needed.items()), "or")
        enough = by_role if len({*needed.values()}) > 1 else max(needed.values())
        if text := mark_text(book, name):
            notes.append(Ruling(sentence_case(f"{mark.text or name} marks"), f"With {enough}: {text}."))
    return notes + condition_notes(book, settled_by(book, switches), book.conditions)


def condition_notes(book: Rulebook, known: Known, names: Iterable[str], *, is_brief: bool = False) -> list[Ruling]:
    """Of those that do something. One that only follows from other damage goes by that damage."""
    notes = []
    for name in names:
        rule = book.conditions[name]
        if rule.when and not any(can_hold(guard, known) for guard in rule.when):
            continue
        if rule.when and not rule.by_hand and not rule.symbol:
            topic = _causes(book, rule, known)
            remarks = [rule.wording(name), *_remarks(book, name, known, is_brief)]
            text = "; ".join(filter(None, remarks))
        else:
            topic, text = _thing_text(book, name), condition_text(book, name, known, is_brief=is_brief)
        if text:
            notes.append(Ruling(sentence_case(topic or _thing_text(book, name)), f"{sentence_case(text)}."))
    return notes


def condition_text(book: Rulebook, name: str, known: Known, *, is_brief: bool = False) -> str:
    """When it holds and what it does. In brief, its advice stands for all that needs no roll."""
    rule = book.conditions[name]
    causes = _causes(book, rule, known) if rule.by_hand else ""
    remarks = "; ".join(_remarks(book, name, known, is_brief))
    if causes and remarks:
        return f"{remarks}. This applies {causes.replace(', or if ', '. It also applies if ')}"
    return causes or remarks


def _causes(book: Rulebook, rule: ConditionRule, known: Known) -> str:
    texts = [_guard_text(book, guard, known=known) for guard in rule.when if can_hold(guard, known)]
    # A dead pilot cannot fly either, so the wider cause says both.
    wider, narrower = (f"if {truth_text(book, name)}" for name in ("no-working-pilot", "no-living-pilot"))
    return ", or ".join(text for text in texts if text != narrower or wider not in texts)


def _remarks(book: Rulebook, name: str, known: Known, is_brief: bool) -> list[str]:
    rule = book.conditions[name]
    said = [book.conditions[each].wording(each) for each in rule.gives] + list(rules_class(book).advice(book, name))
    said += ["the referee took its model away"] * (name == "removed")
    said += ["it flew off by an edge"] * (name == book.exit_gives)
    # An aircraft keeps the speed that it had on its last engine.
    if rule.speed is not None and not (rule.speed == "by-engines" and known.get("single-engine")):
        said.append(f"speed at most {rule.speed}" if isinstance(rule.speed, int) else _SPEEDS[rule.speed])
    is_advised = is_brief and bool(rule.advice)
    if not rule.advice:
        silenced = [each for each in rule.silences if each != GUN_THAT_FIRED]
        if silenced:
            said.append("cannot shoot" if ALL_GUNS in silenced else f"the {listing(silenced)} guns cannot fire")
        said += ["the gun that fired cannot shoot"] * (GUN_THAT_FIRED in rule.silences and not silenced)
        said += [_firing_text(rule)] if rule.firing else []
        said += [f"{each.plus:+} on its rolls"] if (each := rule.roll_modifier) else []
    for moment, when in _MOMENTS.items():
        effects = [effect for effect in getattr(rule, moment) if effect.source or not is_advised]
        if is_brief and moment == "then":
            effects = [Effect(add="lost")] if rule.part_of == "lost" else [each for each in effects if not each.clear]
        if text := effects_text(book, effects, known=known):
            text = text.replace("”; roll “", "” and roll “")
            said.append(("each turn, " if is_brief and when else when) + text)
    said += [f"place {rule.marker}"] if rule.marker and not is_brief else []
    return list(filter(None, said))


def _firing_text(rule: ConditionRule) -> str:
    assert rule.firing
    whose = f"the {rule.firing.seat}'s" if rule.firing.seat else "its"
    return f"{rule.firing.plus:+} on {whose} guns"


def cell_lines(book: Rulebook, name: str, row: str) -> list[RowLine]:
    """A line for each column of a row."""
    table = book.tables[name]
    return [_line(book, *each) for each in zip(table.columns or ("",), table.cells(row), strict=True)]


def _line(book: Rulebook, column: str, cell: Cell) -> RowLine:
    effects = effects_text(book, cell.do, cell.text), f"place {cell.marker}" if cell.marker else ""
    return RowLine(column, cell.text or "no effect", "; ".join(filter(None, effects)), cell.ruling)


def result_lines(book: Rulebook, name: str) -> dict[str, list[RowLine]]:
    """Of each row of a table, by its faces; or of each card of a deck, by its name and count."""
    if name in book.decks:
        return {f"{each} x{card.count}": [_line(book, "", card)] for each, card in book.decks[name].cards.items()}
    return {faces: row_lines(book, name, faces) for faces in book.tables[name].rows}


def row_lines(book: Rulebook, name: str, row: str) -> list[RowLine]:
    """A line for each column, or one with no column if the row has no cells."""
    lines = cell_lines(book, name, row)
    return lines if book.tables[name].rows[row].in_ else [lines[0]._replace(column="")]


# A scenario

_ENEMY_DEEDS = {
    "hit": "each box that they cross on {own}",
    "kill": "{own} that they destroy",
    "hit-taken": "each box crossed on {enemy}",
    "loss": "{enemy} that is lost",
    "exit": "{enemy} that leaves the table without aborting",
    "survival": "{enemy} that is not lost when the game ends",
}
_DEEDS = {
    "hit": "each box that you cross on {enemy}",
    "kill": "{enemy} that you destroy",
    "hit-taken": "each box crossed on {own}",
    "loss": "{own} that is lost",
    "exit": "{own} that leaves the table without aborting",
    "survival": "{own} that is not lost when the game ends",
}


def _kind(book: Rulebook, guard: Guard) -> tuple[str, str]:
    """The noun for what a guard picks out, if it names a role or a type, and what else it says."""
    noun = kind = next((name for name in guard.required if name in ROLES or name in book.aircraft), "")
    if sheet := book.aircraft.get(kind):
        label = sheet.label or kind
        noun = label.lower() if sheet.is_ground else label
    rest = _guard_text(book, Guard(if_=tuple(name for name in guard.required if name != kind), unless=guard.unless))
    return noun, f", {rest}" if rest else ""


def scoring(book: Rulebook, ours: Known = _UNKNOWN, theirs: Known = _UNKNOWN) -> list[str]:
    """A sentence for each way to gain or lose points. What is known of the sides may show that one is the enemy's."""
    told = []
    for points in book.points.values():
        noun, rest = _kind(book, points)
        each = "an" if points.for_ == "hit" else "any" if points.for_ == "hit-taken" else "each"
        for_us, for_them = (theirs, ours) if points.for_ in ("hit", "kill") else (ours, theirs)
        deeds, verb = _DEEDS, "Lose" if points.worth < 0 else "Score"
        if can_hold(points, for_them) and not can_hold(points, for_us):
            deeds, verb, each = _ENEMY_DEEDS, f"The enemy {verb.lower()}s", "any" if each == "an" else each
        own = f"{each} {noun or 'aircraft'} {'on your side' if ours else 'of yours'}"
        deed = deeds[points.for_].format(enemy=f"{each} enemy {noun}".rstrip(), own=own)
        told.append(
            f"{verb} {points_text(abs(Fraction(points.exact_worth)))} for {deed}{rest}. {points.ruling}".rstrip()
        )
    if book.victory.kills == "shared" and any(each.for_ == "kill" for each in book.points.values()):
        told.append("A kill is shared equally by all who hit it in the turn that it went down.")
    return told


def victory(book: Rulebook) -> list[str]:
    """How the game ends, and who wins it."""
    rule = book.victory
    told = [f"The game ends after turn {rule.turns}."] if rule.turns else []
    told += [f"{side} wins as soon as it has {counted(needed, 'point')}." for side, needed in rule.needs.items()]
    at_the_end = "Failing that, at the end" if rule.needs else "At the end"
    if rule.otherwise:
        told.append(f"{at_the_end} {rule.otherwise} wins.")
    elif book.is_scored:
        told.append(f"{at_the_end} the side with the most points wins, and a tie is shared.")
    if rule.reenter:
        told.append("A player who is shot down can come back in a fresh aircraft, and keeps his score.")
    return [*told, rule.ruling] if rule.ruling else told


def aim_of(book: Rulebook, side: str) -> str:
    """What a side has to do to win on points."""
    rule, needs = book.victory, {name.casefold(): needed for name, needed in book.victory.needs.items()}
    by_the_end = f"by the end of turn {rule.turns}" if rule.turns else "before the game ends"
    others = listing(
        f"{name} from reaching {needed}" for name, needed in rule.needs.items() if name.casefold() != side.casefold()
    )
    if side.casefold() in needs:
        first = f", and keep {others} first" if len(needs) > 1 else ""
        return f"Reach {counted(needs[side.casefold()], 'point')} {by_the_end}{first}."
    stop = f"keep {others} points" if needs else ""
    if rule.otherwise.casefold() == side.casefold():
        return sentence_case(f"{stop or 'hold on'} until the game ends.")
    most = "score all that you can" if rule.otherwise else "have the most points at the end"
    return sentence_case(f"{stop}, and {most}." if stop else f"{most}.")


def turn_rolls(book: Rulebook) -> list[str]:
    told = []
    for turn_roll in book.each_turn.values():
        noun, rest = _kind(book, turn_roll)
        side = f" on the side “{turn_roll.side}”" if turn_roll.side else ""
        whose = (f"{noun}s" if noun else "aircraft") + side
        who = {
            "group": f"each group of {whose}",
            "aircraft": f"each {noun or 'aircraft'}{side}",
            "game": f"all {whose} together",
        }[turn_roll.for_]
        roll = f"“{book.table_title(turn_roll.table)}” is rolled for {who}{rest}"
        told.append(f"From turn 2, {roll}. {turn_roll.ruling}".rstrip())
    return told


# Effects and attacks


def settled_by(book: Rulebook, switches: Mapping[str, str]) -> dict[str, bool]:
    others = {f"{name}={value}": False for name in switches for value in book.switches[name].values}
    return others | {f"{name}={value}": True for name, value in switches.items()}


def can_hold(guard: Guard, known: Known) -> bool:
    return all(known.get(name, True) for name in guard.required) and not any(map(known.get, guard.barred))


def _guard_text(book: Rulebook, guard: Guard, it: str = "it", known: Known = _UNKNOWN) -> str:
    """For example: if it is a bomber, unless it is a B-24"""
    clauses = (("if", guard.required, "and"), ("unless", guard.barred, "or"))
    return ", ".join(
        f"{word} {listing((truth_text(book, name, it) for name in open_), joiner)}"
        for word, names, joiner in clauses
        if (open_ := [name for name in names if name not in known])
    )


def truth_text(book: Rulebook, name: str, it: str = "it") -> str:
    """What a guard of that name tests."""
    thing, _, state = name.rpartition("-")
    if name in _FACTS:
        return _FACTS[name].format(it=it)
    if name in book.aircraft:
        return f"{it} is of type {book.aircraft[name].label or name}"
    if name in book.conditions:
        text = _thing_text(book, name)
        return f"{it} {text}" if text.startswith("cannot ") else f"{it} is marked “{text}”"
    if name in book.marks:
        return f"{it} has all its {_thing_text(book, name)} marks"
    if name in book.counters:
        return f"{it} has {_thing_text(book, name)} left"
    if name in book.parts:
        return f"{it} still has its {_thing_text(book, name)}"
    if "=" in name:
        return "the switch {} is {}".format(*name.split("=", 1))
    if state == "empty":
        return f"{it} has run out of {_thing_text(book, thing)}"
    return f"{it} has had its {_thing_text(book, thing)} {state}"


def _thing_text(book: Rulebook, name: str) -> str:
    """The wording of a condition, mark, counter or part."""
    rule = book.conditions.get(name) or book.marks.get(name) or book.counters.get(name) or book.parts.get(name)
    return rule.text if rule and rule.text else name.replace("-", " ")


def _each(book: Rulebook, name: str) -> str:
    if name in book.marks:
        return f"for each {_thing_text(book, name)} mark"
    if name in book.counters:
        return f"for each box of {_thing_text(book, name)} left"
    if name in book.parts:
        return f"for each hit on its {_thing_text(book, name)}"
    if book.counts_a_rating(name):
        return f"for each point of {book.ratings[name].wording(name)}"
    return f"for each {_COUNTS[name]}"


def modifiers_text(book: Rulebook, modifiers: Mapping[str, Modifier], known: Known = _UNKNOWN) -> str:
    """A modifier may look at either aircraft, so only the switches settle its guard."""
    known = {name: answer for name, answer in known.items() if "=" in name}
    return "; ".join(_modifier_text(book, name, it, known) for name, it in modifiers.items() if can_hold(it, known))


def _modifier_text(book: Rulebook, name: str, modifier: Modifier, known: Known) -> str:
    """For example: engine trouble: -1 for each engine out"""
    amount = f"{modifier.plus:+}"
    if modifier.seat and modifier.each == "casualty":
        amount += f" if the {'attacker' if modifier.on else 'aircraft'}'s {modifier.seat} is dead or has panicked"
    elif modifier.each:
        amount += f" {_each(book, modifier.each)}" + (" of the attacker's" if modifier.on else "")
        amount += f" in the seat {modifier.seat}" if modifier.seat else ""
    elif modifier.ask == "yes-no":
        amount += " if the referee says so"
    elif modifier.ask == "number":
        amount = "add the referee's number" if modifier.plus == 1 else f"{amount} times the referee's number"
    guard = _guard_text(book, modifier, "the attacker" if modifier.on else "it", known)
    return f"{modifier.wording(name)}: {amount} {guard}".rstrip()


def _column_text(book: Rulebook, name: str, column: Column) -> str:
    guard = _guard_text(book, column, "the attacker" if column.on else "it")
    when = ", ".join(filter(None, (column.band if column.band != name else "", guard)))
    return f"{name} ({when})" if when else name


def effects_text(book: Rulebook, effects: Sequence[Effect], beside: str = "", known: Known = _UNKNOWN) -> str:
    """Hits that `beside`, the text printed with the effects, already states are not said again."""
    said = []
    for effect in effects:
        phrase = _verb(book, effect, known) if can_hold(effect, known) else ""
        if not phrase or (
            isinstance(effect.hits, int | str) and effect == Effect(hits=effect.hits) and phrase in beside
        ):
            continue
        if effect.on == "attacker" and effect.add in book.conditions:
            phrase, effect = f"the attacker is marked “{phrase}”", evolve(effect, on=None)
        words = [phrase]
        if effect.turns:
            words.append(f"for {_amount(effect.turns, 'turn')}")
        if effect.during:
            words.append(effect.during.replace("-", " "))
        if effect.on:
            words.append(_WHOM[effect.on])
        if effect.times:
            words.append(_TIMES[effect.times] if effect.times in (1, 2) else f"{effect.times} times")
        if effect.each:
            words.append(_each(book, effect.each))
        said.append((" ".join(words), _guard_text(book, effect, known=known)))
    runs = [(guard, [phrase for phrase, _ in run]) for guard, run in groupby(said, key=lambda each: each[1])]
    # Of other things, the first effect might change the answer before the second asks.
    for name in ("gunfire", "single-engine", *ROLES):
        if [guard for guard, _ in runs] == [f"{word} {truth_text(book, name)}" for word in ("if", "unless")]:
            (guard, first), (_, second) = runs
            return f"{guard}, {' and '.join(first)}; otherwise {' and '.join(second)}"
    return "; ".join(f"{' and '.join(run)} ({guard})" if guard else "; ".join(run) for guard, run in runs)


def _amount(amount: int | str, noun: str) -> str:
    return counted(amount, noun) if isinstance(amount, int) else f"{amount} {noun}s"


def _verb(book: Rulebook, effect: Effect, known: Known) -> str:
    if effect.hits is not None:
        where = f" on its {_thing_text(book, effect.part)}" if effect.part else ""
        if isinstance(effect.hits, int) and effect.hits < 0:
            return f"clear {_amount(-effect.hits, 'hit')}{where}"
        return _amount(effect.hits, "hit") + where
    if effect.spend is not None:
        whose = "its side's" if effect.counter in book.side_counters else "its"
        if isinstance(effect.spend, int) and effect.spend < 0:
            return f"regain {-effect.spend} of {whose} {_thing_text(book, effect.counter)}"
        return f"use {effect.spend} of {whose} {_thing_text(book, effect.counter)}"
    if effect.crew:
        return f"{effect.crew} {_victim(book, effect)}"
    if effect.engine:
        return "stop an engine" if effect.engine == "next" else f"stop engine {effect.engine}"
    if name := effect.add or effect.clear:
        thing = f"{_thing_text(book, name)} mark" if name in book.marks else _thing_text(book, name)
        if effect.add:
            return thing
        return f"take off one {thing}" if name in book.marks else f"end {thing}"
    if effect.roll:
        return _roll(book, effect, effect.roll)
    if effect.draw:
        return f"draw from “{book.decks[effect.draw].title or effect.draw}”"
    if effect.height is not None:
        return f"{'up' if effect.height > 0 else 'down'} {counted(abs(effect.height), 'level')}"
    if effect.call:
        types = [name for name in book.aircraft if known.get(name, True)]
        text: str = part_of(book.procedure, "display").call_text(book, effect.call, types)
        return text
    return f"slow by {effect.slow}" if effect.slow else effect.note or ""


def _victim(book: Rulebook, effect: Effect) -> str:
    if seats := ["a pilot" if seat == "pilots" else seat for seat in names_in(effect.seat)]:
        return f"{listing(seats, 'or')}, at random" if seats[1:] else seats[0]
    if effect.each in ("man", "gun"):
        return "the man"
    for_a_man = {each.source for each in book.all_effects() if each.each in ("man", "gun")}
    cells = (cell for name in for_a_man if name for cell in book.sources[name].all_cells())
    return "the man rolled for" if any(each is effect for cell in cells for each in cell.do) else "a random crewman"


def _roll(book: Rulebook, effect: Effect, name: str) -> str:
    table = book.tables[name]
    text = f"roll “{table.title or name}”"
    if effect.result is not None:
        is_own_row = any(each is effect for row in table.rows for cell in table.cells(row) for each in cell.do)
        text = f"as row {effect.result}" if is_own_row else f"as row {effect.result} of “{table.title or name}”"
    if effect.column:
        text += f" in column {effect.column}"
    return f"{text} at {effect.plus:+}" if effect.plus else text


def attack_note(book: Rulebook, name: str, known: Known) -> Ruling:
    attack = book.attacks[name]
    title = attack.text or sentence_case(name.replace("-", " "))
    text = f"{attack_text(book, name, known)} {attack.ruling}".rstrip()
    return Ruling(f"{title} (a stand-in)" if attack.stand_in else title, text)


def attack_text(book: Rulebook, name: str, known: Known) -> str:
    attack, said = book.attacks[name], []
    for at, stage in enumerate(attack.stages):
        said.append(_stage_of(book, name, at))
        modifiers = {**({} if at or attack.is_only_draws else attack.modifiers), **stage.modifiers}
        if text := modifiers_text(book, modifiers, known):
            said.append(f"Modifiers: {text}")
        said += _triggers(book, stage, _measure(name))
    for condition, rule in book.conditions.items():
        if rule.firing and name != FLAK and not attack.is_only_draws:
            said.append(f"{rule.wording(condition) or condition}: {_firing_text(rule)}")
    return " ".join(f"{sentence_case(sentence)}." for sentence in said)


def first_roll(book: Rulebook, name: str) -> str:
    """What an attack needs to hit."""
    return sentence_case(_stage_of(book, name, 0))


def _measure(attack: str) -> str:
    return "total" if attack == FLAK else "range"


def _stage_of(book: Rulebook, name: str, at: int) -> str:
    attack = book.attacks[name]
    text = _stage(book, attack.stages[at], _measure(name), is_first=not at, has_dice=not attack.is_only_draws)
    return text.removeprefix(f"{name}: ")


def _stage(book: Rulebook, stage: Stage, measure: str, *, is_first: bool, has_dice: bool) -> str:
    if stage.again:
        return f"{stage.again}: roll each miss again"
    if stage.draw:
        bands = stage.times.items() if isinstance(stage.times, dict) else ()
        cards = ", ".join(f"{counted(count, 'card')} at {measure} {band}" for band, count in bands)
        drawn = f"the target draws from “{book.decks[stage.draw].title or stage.draw}”"
        return f"{'for each success that is left, ' * has_dice}{drawn}: {cards or counted(stage.cards_at(0), 'card')}"
    if not stage.key:
        harm = f"roll “{book.tables[stage.table].title or stage.table}”" if stage.table else _harm(book, stage)
        return f"for each success that is left: {harm}"
    dice = f"a {stage.dice}" if stage.dice else "a die"
    if stage.save:
        rolls = f"the target rolls {dice} for each success, and cancels it with"
    elif not is_first:
        rolls = f"roll {dice} for each success, which needs"
    elif stage.total:
        rolls = "the gun's dice, added up, need"
    else:
        rolls = f"{dice} needs" if stage.dice else "each of the gun's dice needs"
    misses = f"; {stage.misses_on} always misses" if stage.misses_on else ""
    return f"{stage.key}: {rolls} {_needs(stage, measure)}{misses}"


def _needs(stage: Stage, measure: str) -> str:
    bound = "at most" if stage.at_most else "at least"
    if isinstance(stage.needs, dict):
        return f"{bound} " + ", ".join(f"{needed} at {measure} {band}" for band, needed in stage.needs.items())
    if stage.needed_rating:
        return f"{bound} the {stage.on or 'target'}'s {stage.needed_rating}"
    return f"{bound} {stage.needs}" if isinstance(stage.needs, int) else f"{bound} the {measure}"


def _harm(book: Rulebook, harm: Stage | Trigger) -> str:
    said = [effects_text(book, harm.do), "a critical hit" if harm.critical else ""]
    return " and ".join(filter(None, said)) or "nothing"


def _triggers(book: Rulebook, stage: Stage, measure: str) -> list[str]:
    """A sentence for each band."""
    by_band: dict[str, list[str]] = {}
    for trigger in stage.triggers:
        what = f"a natural {trigger.face}"
        if trigger.doubles:
            what = f"a double {trigger.face}".rstrip() + " that hits"
        by_band.setdefault(trigger.band, []).append(f"{what} is {_harm(book, trigger)}")
    return [
        (f"at {measure} {band}, " if band else "instead of a plain success, ") + ", ".join(results)
        for band, results in by_band.items()
    ]
