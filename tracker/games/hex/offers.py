"""What an aircraft in a hex game can ask for."""

from tracker.engine.grammar import Stands
from tracker.engine.questions import Option, Question, Step
from tracker.engine.rules import Rules
from tracker.games.hex.commands import Alt
from tracker.games.hex.mission import Bomb, Exit, why_not_bombing
from tracker.model.altitude import HIGHEST, altitude_name
from tracker.model.errors import Refusal
from tracker.model.state import Aircraft, State
from tracker.model.text import listing, quoted


def height(rules: Rules, state: State, aircraft: Aircraft) -> Option:
    stands, truths = Stands.of(aircraft.number), rules.truths(state, aircraft)
    if aircraft.altitude is None:
        names = map(altitude_name, range(1, (aircraft.ceiling or HIGHEST) + 1))
        question = Question(
            f"How high is {aircraft.number}?", [Option(name, name, Alt(stands, name)) for name in names]
        )
    else:
        # The referee may correct an altitude whatever the damage, so the command alone would allow these.
        ways = (("+", "Climb", "up", "no-climb"), ("-", "Dive", "down", "no-dive"))
        options = [
            Option(
                key,
                label,
                Alt(stands, to),
                why_not=f"{aircraft.number} cannot {label.lower()}." if bar in truths else "",
            )
            for key, label, to, bar in ways
        ]
        question = Question(f"Altitude of {aircraft.number}", options)
    why_not = f"{aircraft.number} is lost." if "lost" in truths else ""
    return Option("v", "Change height", question, why_not=why_not, applies=not aircraft.sheet.is_ground)


def leave(_rules: Rules, _state: State, aircraft: Aircraft) -> Option:
    return Option("x", "Leave the table", Exit(Stands.of(aircraft.number)), applies=not aircraft.sheet.is_ground)


def bomb(rules: Rules, state: State, aircraft: Aircraft) -> Option:
    ground = [each for each in state.roster if each.sheet.is_ground]
    standing = [each for each in ground if rules.is_active(state, each)]
    options = [
        Option(str(each.number), each.title, _boxes_bombed(aircraft, each), each.name or each.label)
        for each in standing
    ]

    def typed(text: str) -> Step:
        if " " not in text:
            raise Refusal(
                f"{aircraft.number} can bomb {listing([each.key for each in options], 'or')}, not {quoted(text)}."
            )
        return Bomb.completed(text, bomber=aircraft.number)

    why_not = "" if standing else "There is nothing left to bomb."
    if not ground:
        why_not = "There is no target or battery to bomb: the referee adds them."
    if reason := why_not_bombing(rules, state, aircraft):
        why_not = f"{aircraft.number} cannot bomb: {reason}."
    question = Question(f"{aircraft.number} bombs which stand?", options, typed, lists_stands=True)
    applies = bool(ground) and aircraft.sheet.role == "bomber" and rules.book.bombing_gives in rules.book.conditions
    return Option("B", "Drop its bombs", question, why_not=why_not, applies=applies)


def _boxes_bombed(bomber: Aircraft, target: Aircraft) -> Question:
    return Question(
        f"Boxes that {bomber.number}'s bombs cross on {target.title}",
        typed=lambda text: Bomb.completed(text, bomber=bomber.number, target=target.number),
        examples=[("4", "boxes"), ("0", "a miss")],
        probe=Bomb(bomber.number, target.number, 0),
    )
