"""The referee's own figures and guns, new types, and adding aircraft of them."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Annotated, Any

from attrs import evolve

from tracker.engine import conditions
from tracker.engine.actions.roster import Add, free_stand
from tracker.engine.command import Command, Offer, Section
from tracker.engine.grammar import After, ReadBy, Word, Words
from tracker.engine.play import Play
from tracker.engine.questions import Form, FormLine, Hand, Option, Question, Series, Step
from tracker.model import limits
from tracker.model.bands import Band, covered_by
from tracker.model.dice import read_dice
from tracker.model.errors import Refusal
from tracker.model.limits import SHEET_RANGES
from tracker.model.state import Aircraft, Crewman, Gun, Sheet
from tracker.model.text import counted, match_name, quoted, whole_number
from tracker.rulebook.attacks import ANY_RANGE, GUNNERY
from tracker.rulebook.own_types import made_like, type_key, type_summary
from tracker.rulebook.schema import ROLES, Rulebook, fitted_guns

FIGURES = ("boxes", "speed", "engines", "crew-boxes", "role", "crew", "guns", "gunners")


def _figures_text(figures: dict[str, Any]) -> str:
    return " ".join(f"{name.replace('_', '-')} {figure_text(figure)}" for name, figure in figures.items())


_FIGURES = ReadBy(lambda words: read_figures(words), _figures_text)


class SetSheet(Command):
    usage = "sheet 25|TYPE FIGURE VALUE..."
    summary = f"Your own figures for an aircraft or a type: {', '.join(FIGURES)}"
    offers = (
        Offer(
            "S",
            "Replace its stand-in figures and guns with your own",
            section=Section.ROSTER,
            words="stats, edit aircraft, speed, boxes",
        ),
    )
    is_bookkeeping = True
    subject: Annotated[str, Word("a stand number or a type")]
    figures: Annotated[dict[str, Any], _FIGURES]

    def run(self, play: Play) -> None:
        state, rules, figures = play.state, play.rules, self.figures
        if (number := whole_number(self.subject)) is not None:
            chosen = [state.stand(number)]
            play.say(number, f"now has {_listed(figures)}")
        else:
            type_name = match_name(self.subject, "type", rules.types(state))
            chosen = [aircraft for aircraft in state.roster if aircraft.type == type_name]
            own = _changed(rules.book, rules.sheet_of(state, type_name), figures)
            play.update(sheets={**state.sheets, type_name: own})
            play.say(None, f"Every {own.label or type_name} now has {_listed(figures)}")
        for aircraft in chosen:
            _refit(play, aircraft, _changed(rules.book, aircraft.sheet, figures))
        # Thirty bombers need not each repeat the figure that was just given.
        play.entries = [each for each in play.entries if each.results or each.text != f"speed {figures.get('speed')}"]

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        aircraft = hand.aircraft
        scope = FormLine("For", options=(f"every {aircraft.label}", f"only {aircraft.number}"))

        def steps(whom: str, figures: dict[str, Any]) -> tuple[str, list[Step]]:
            subject = aircraft.type if whom.startswith("every") else str(aircraft.number)
            return subject, [cls(subject, figures or {"boxes": aircraft.sheet.boxes})]

        return _figures_form(
            f"Your own figures: {aircraft.title}", scope, aircraft.sheet, hand.rules.book.guns_of(aircraft), steps
        )


class NewType(Command):
    usage = "type NAME like TYPE [FIGURE VALUE...]"
    summary = "A new type of aircraft, made from a similar one"
    is_bookkeeping = True
    label: Annotated[str, Word("the new type's name")]
    like: Annotated[str, After("like", Word("the similar type"))]
    figures: Annotated[dict[str, Any] | None, _FIGURES] = None

    def run(self, play: Play) -> None:
        rules, state = play.rules, play.state
        types = rules.types(state)
        key, like = type_key(rules.book, types, self.label), match_name(self.like, "type", types)
        model, sheet = types[like], made_like(rules.book, types, like, self.label)
        play.update(sheets={**state.sheets, key: _changed(rules.book, sheet, self.figures or {})})
        differences = f", but with {_listed(self.figures)}" if self.figures else ""
        play.say(None, f"The {self.label} is a new type, like the {model.label or like}{differences}")


def _listed(figures: dict[str, Any]) -> str:
    said = {name.replace("_", " "): figure_text(value) for name, value in figures.items()}
    if "guns" in said:
        said["guns"] = said["guns"].replace(":", " ").replace(",", "; ")
    return ", ".join(f"{name} {text}" for name, text in said.items())


def _changed(book: Rulebook, sheet: Sheet, figures: dict[str, Any]) -> Sheet:
    """A gun goes when its seat does."""
    for seats in (figures[name] for name in ("crew", "gunners") if name in figures):
        sheet = evolve(sheet, guns={name: gun for name, gun in sheet.guns.items() if gun.seat_as(name) in seats})
    if "guns" in figures:
        sheet = evolve(sheet, gunners=())
    sheet = evolve(sheet, stand_in=False, **figures)
    if "guns" in figures:
        require_sound(book, sheet)
    return sheet


def figure_text(value: object) -> str:
    if isinstance(value, dict):
        return guns_text(value)
    return (",".join(value) or "none") if isinstance(value, tuple) else str(value)


def read_figures(words: Words) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    while words or not figures:
        name = words.one_of(FIGURES).replace("-", "_")
        if name in SHEET_RANGES:
            figures[name] = words.number(name.replace("_", " "), *SHEET_RANGES[name])
        elif name == "role":
            figures[name] = words.one_of(ROLES)
        elif name == "guns":
            listed = words.word("the guns, like front:3d10,rear:1d6:gunner").replace(":", " ").split(",")
            figures[name] = read_guns([] if listed == ["none"] else listed, "guns front:3d10,rear:1d6:gunner:reach:4")
        else:
            figures[name] = _read_seats(words.word("the seats, like pilot,gunner"))
    return figures


def _read_seats(text: str) -> tuple[str, ...]:
    seats = () if text == "none" else tuple(text.split(","))
    is_named = all(re.fullmatch(r"[^\W\d_][\w-]{0,23}", seat) for seat in seats)
    if not is_named or len(set(seats)) < len(seats) or len(seats) > limits.SEATS:
        raise Refusal(f"List up to {limits.SEATS} different seats with commas and no spaces, like pilot,top-turret.")
    return seats


def _refit(play: Play, aircraft: Aircraft, new: Sheet) -> None:
    """Keep the damage: new figures neither heal nor kill."""
    if aircraft.hits >= new.boxes and "lost" not in aircraft.conditions:
        raise Refusal(f"{aircraft.number} has {aircraft.hits} hits, so it needs more than {new.boxes} boxes.")
    men = {}
    for man in aircraft.crew:
        is_dead = aircraft.state_of(man) == "dead"
        if not is_dead and man.hits >= new.crew_boxes and man.seat in new.crew:
            wounds = counted(man.hits, "hit")
            raise Refusal(f"{aircraft.number}'s {man.seat} has {wounds}, so he needs more than {new.crew_boxes} boxes.")
        men[man.seat] = evolve(man, hits=new.crew_boxes) if is_dead else man
    conditions.change(
        play,
        aircraft.number,
        sheet=new,
        hits=min(aircraft.hits, new.boxes),
        crew=tuple(men.get(seat, Crewman(seat)) for seat in new.crew),
        engines_out=tuple(engine for engine in aircraft.engines_out if engine <= new.engines),
    )


EXAMPLE = "2d10 gunner reach 8"
_DICE = r"[0-9]*d[0-9]+(?:\+[0-9]*d[0-9]+)*(?:[+-][0-9]+)?"


def read_gun(name: str, words: Words) -> Gun:
    fields: dict[str, Any] = {}
    while words:
        word = words.word("")
        value: object = word
        if word == "reach":
            key, value = word, words.number("the reach", 1, limits.RANGE)
        elif word in ("ammunition", "attack", "rating"):
            key, value = word, words.word(f"the name of its {word}")
        elif (banded := re.fullmatch(rf"([0-9]+(?:-[0-9]+|\+)?)=({_DICE})", word)) and isinstance(
            bands := fields.get("dice", {}), dict
        ):
            fields["dice"] = bands | {banded[1]: banded[2]}
            continue
        elif re.fullmatch(_DICE, word):
            key = "dice"
        else:
            key = "seat"
        if key in fields or whole_number(word) is not None:
            raise words.refusal(f"{quoted(word)} is not understood for the {name} gun")
        fields[key] = value
    return Gun(**fields)


def read_guns(texts: Iterable[str], usage: str) -> dict[str, Gun]:
    """Each text is a gun's name, and then its figures."""
    guns: dict[str, Gun] = {}
    for words in (Words(text, usage) for text in texts):
        if (name := words.word("each gun a name")) in guns:
            raise Refusal(f"There are two guns called {quoted(name)}: give one of them another name.")
        guns[name] = read_gun(name, words)
    return guns


def gun_words(name: str, gun: Gun) -> list[str]:
    """Without what goes without saying."""
    words = _banded_words(gun.dice) if isinstance(gun.dice, dict) else [gun.dice]
    if gun.seat != Gun().seat_as(name) or not gun.dice:
        words.append(gun.seat)
    if gun.reach:
        words += ["reach", str(gun.reach)]
    if gun.ammunition:
        words += ["ammunition", gun.ammunition]
    if gun.rating:
        words += ["rating", gun.rating]
    if gun.attack != GUNNERY:
        words += ["attack", gun.attack]
    return [word for word in words if word]


def _banded_words(dice: Mapping[str, str]) -> list[str]:
    """Such as 1-2=4d6, with no space or comma in any."""
    runs = ((run, each) for band, each in dice.items() for run in (covered_by([band]) & ANY_RANGE).runs)
    return [f"{Band((run,))}={read_dice(each)}" for run, each in runs]


def guns_text(guns: Mapping[str, Gun]) -> str:
    return ",".join(":".join([name, *gun_words(name, gun)]) for name, gun in guns.items()) or "none"


def require_sound(book: Rulebook, sheet: Sheet) -> None:
    from tracker.rulebook.checks import gun_faults

    for fault in gun_faults(book, (), sheet):
        subject = f"The gun {quoted(fault.where[1])}" if len(fault.where) > 1 else "The number of guns"
        raise Refusal(fault.problem if fault.where[-1] == "dice" else f"{subject} {fault.problem}")


_ADVICE = {
    "crew-boxes": "The boxes of each man, and so the die for a wound.",
    "crew": "The seats in die order, with commas between. The pilot and copilot fly it.",
}
_OF_A_GUN = f"Its dice, and if need be its seat and its reach in hexes: {EXAMPLE}. Dice by range: 1-2=4d6 3-5=2d6."


def _figures_form(
    title: str,
    first: FormLine,
    sheet: Sheet,
    guns: Mapping[str, Gun],
    steps: Callable[[str, dict[str, Any]], tuple[str, list[Step]]],
) -> Form:
    """`steps` is given the first line and the figures that were changed. It says whose they are, and what to do."""
    were = {name: figure_text(getattr(sheet, name.replace("-", "_"))) for name in FIGURES if not name.startswith("gun")}
    roles = {"role": tuple(dict.fromkeys(("fighter", "bomber", sheet.role)))}
    lines = [first]
    for name, text in were.items():
        lines.append(FormLine(name.replace("-", " ").capitalize(), text, _ADVICE.get(name, ""), roles.get(name, ())))
    for name, gun in guns.items():
        lines.append(FormLine(f"Gun: {name}", " ".join(gun_words(name, gun)), f"{_OF_A_GUN} Type none to take it out."))
    lines.append(FormLine("More guns", help=f"A name and then the same: rear {EXAMPLE}, and so on."))
    lines.append(FormLine("Keep for later games", options=("yes", "no")))

    def submit(texts: list[str]) -> Step:
        chosen, *typed, more_guns, keeps = texts
        now = {
            name: ",".join(text.replace(",", " ").split()) or "none" for name, text in zip(were, typed, strict=False)
        }
        changed = " ".join(f"{name} {text}" for name, text in now.items() if text != were[name])
        figures = read_figures(Words(changed, SetSheet.usage)) if changed else {}
        given = zip(guns, typed[len(were) :], strict=True)
        kept = [f"{name} {text.replace(',', ' ')}" for name, text in given if text not in ("", "none")]
        fitted = read_guns([*kept, *filter(str.strip, more_guns.split(","))], f"rear {EXAMPLE}")
        if guns_text(fitted) != guns_text(guns):
            figures["guns"] = fitted
        subject, (action, *rest) = steps(chosen, figures)
        return Series([action, *[f"keep {subject}"] * (keeps == "yes"), *rest])

    return Form(title, lines, submit, "Use these")


class AddAircraft(Add):
    offers = (
        Offer(
            "A",
            "Add aircraft",
            hint="add",
            section=Section.ROSTER,
            is_hinted=lambda hand: not hand.state.aircraft,
            words="new plane, reinforcements, target, battery, roster",
        ),
    )

    @classmethod
    def ask(cls, hand: Hand) -> Step:
        """A name that is not in the list makes a new type."""
        types = hand.rules.types(hand.state)
        options = cls.choices(hand, type_summary, lambda name: cls._ask_stands(hand, name, types[name].label or name))
        return Question(
            "Add which?", options, partial(cls._ask_likeness, hand), [("New type", "made from a similar one")]
        )

    @classmethod
    def _ask_stands(cls, hand: Hand, type_name: str, label: str) -> Question:
        free = free_stand(hand.state)
        examples = [(f"{free}-{free + 3}", "adds four"), (f"{free} Name", "names it")]
        typed = partial(cls.typed, hand.state, type_name)
        return Question(f"Stand numbers for the {label}", (), typed, examples, str(free), text="prose")

    @classmethod
    def _ask_likeness(cls, hand: Hand, label: str) -> Question:
        rules, state, label = hand.rules, hand.state, label.title() if label.islower() else label
        type_key(rules.book, rules.types(state), label)

        def steps(like: str, name: str, figures: dict[str, Any]) -> tuple[str, list[Step]]:
            key = type_key(rules.book, rules.types(state), name)
            return key, [NewType(name, like, figures or None), cls._ask_stands(hand, key, name)]

        options = []
        for like, sheet in rules.types(state).items():
            guns = fitted_guns(sheet, rules.book.aircraft.get(like, sheet))
            title = f"A new type, from the {sheet.label or like}"
            form = _figures_form(title, FormLine("Name", label), sheet, guns, partial(steps, like))
            options.append(Option("", sheet.label or like, form.replace(is_ready=True), type_summary(sheet)))
        return Question(f"There is no {label} yet. Which type is most like it?", options)
