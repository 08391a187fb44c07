"""The procedure in words, for play from paper. Every number is from the settings, so a club's changes print rightly."""

from collections.abc import Callable, Collection

from tracker.games.waagh.actions.move import LEADERSHIP_DICE, STRAIGHT_CARD, describe_levels, speed_text
from tracker.games.waagh.planes import GROUND, LOW, PlaneRules
from tracker.games.waagh.settings import Klan, Settings
from tracker.model.grouping import grouped
from tracker.model.text import listing, sentence_case, spans
from tracker.rulebook.schema import Rulebook

Topics = list[tuple[str, str]]
_CITED = {"stall": "Stall", "forced-landing": "Forced down"}
"""The calls that other rules lead to, so they are explained even if no row of the damage table has them."""


def guns(settings: Settings) -> Topics:
    listed = []
    for name, gun in settings.guns.items():
        further = enumerate(gun.hits_on[1:], 1)
        hits = "".join(f", or {needed}+ {'a level' if at == 1 else f'{at} levels'} apart" for at, needed in further)
        hits = hits or " on the same level only"
        again = ". Roll each miss once more" if gun.twin_linked else ""
        text = f"{gun.shots} shots of Strength {gun.strength}, hitting on {gun.hits_on[0]}+{hits}{again}."
        listed.append((f"{name.capitalize()} gun", text))
    armour = f"A d6 plus Strength must reach {settings.armour}; the victim saves on {settings.save}+."
    return [*listed, ("Hits", f'Range {settings.range}". {armour}')]


def speeds(settings: Settings) -> Topics:
    listed = []
    for name, speed in settings.speeds.items():
        levels = speed.levels.items()
        alike = grouped((listing(map(describe_levels, changes), "or"), int(card)) for card, changes in levels)
        cards = "; ".join(f"on card {spans(numbers)}, {changes}" for changes, numbers in alike.items())
        straight = " Straight ahead only." if name == "turbo" else ""
        listed.append((f"{name.capitalize()} speed", f'{speed_text(speed)}": {cards}.{straight}'))
    test = (
        f"{settings.slow_test} or less on {LEADERSHIP_DICE} to fly slow, with {settings.extra_shots} more front shots."
    )
    return [*listed, ("Slow test", f"{test} Otherwise fly at basic speed.")]


def lasting_changes(rules: PlaneRules) -> Topics:
    """What conditions do to moves and rolls. A player has these in his key to the symbols."""
    moves, listed = [], []
    for name, rule in rules.book.conditions.items():
        if inches := rules.settings.inches_for(name):
            moves.append(f'{rule.text or name} {inches}"')
        if each := rule.roll_modifier:
            floor = "" if each.at_least is None else f", never below {each.at_least}"
            end = f", until such a roll shows a {each.ends_on}" if each.ends_on else ""
            listed.append((sentence_case(rule.text or name), f"{each.plus:+} on each of his totals{floor}{end}."))
    return [("Changes to a move", f"{sentence_case('; '.join(moves))}."), *listed] if moves else listed


def up_and_down(rules: PlaneRules, klans: Collection[str]) -> Topics:
    settings, book = rules.settings, rules.book
    in_rows = {effect.call for effect in book.sources[book.critical_table].effects()}
    ceiling = (
        f"Your highest level, {settings.top_level} at first. Going above it is a stall. "
        f"If you fall to level {GROUND} you are forced down."
    )
    start = "Begin the turn at" if settings.landing_is_a_move else "Be at"
    landing = (
        f"{start} level {LOW}, and fly straight on card {STRAIGHT_CARD} at basic speed, down to the ground. "
        "You spend the next turn refitting. In the one after, with no roll, you are mended and refuelled, "
        "and may take off, unless you were strafed."
    )
    ladder = _by_klan(book, klans, lambda klan: _ladder(klan.first_repair))
    cited = {topic: call_text(book, call, klans) for call, topic in _CITED.items() if call not in in_rows}
    repairs = (
        "A plane that is forced down sits out the next turn. Then roll a d6 each turn: "
        f"{ladder}. Success mends and refuels it, and it may take off that turn. "
        "A strafing hit starts the rolls afresh next turn, or the turn after if it has only come down in this one."
    )
    return [
        ("Ceiling", ceiling),
        ("Take-off", f"In any direction, straight on card {STRAIGHT_CARD} at basic speed, up to level {LOW}."),
        ("Landing", landing),
        *((topic, f"{sentence_case(text)}.") for topic, text in cited.items()),
        ("Repairs", repairs),
        ("Random direction", "A d12, read as a clock face."),
    ]


def _by_klan(book: Rulebook, klans: Collection[str], figure: Callable[[Klan], str]) -> str:
    """A figure as it is for those klans alone. Where they differ, the usual one leads and the others are named."""
    settings = book.settings_as(Settings)
    labels = {name: sheet.label for name, sheet in book.aircraft.items()}
    alike = grouped((figure(settings.klan(name)), labels.get(name) or name) for name in klans)
    usual = figure(settings.klans["any"])
    first, *others = sorted(alike, key=lambda text: text != usual) or [usual]
    exceptions = "; ".join(f"{listing(alike[text])}: {text}" for text in others)
    return f"{first} ({exceptions})" if others else first


def _ladder(first: int) -> str:
    return "".join(f"{needed}+, " for needed in range(first, 1, -1)) + "then no roll is needed"


def klan_rule(settings: Settings, klan: Klan) -> list[str]:
    """How a klan differs from any other. The first sentence can stand alone."""
    usual, snake, told = settings.klans["any"], settings.snake, []
    if klan.throws_snakes:
        told += [
            f'Throw a snake at a plane within {snake.range}", on your level or one below.',
            "You have one a turn, after your move, and you must both be in the air. "
            f"It lands if {snake.dice} is at least the inches between you, rounded up. "
            f"The victim saves on {snake.eaten_on}+ on a d6, by eating it. "
            f"If he fails, his plane is out of control: {_spin(settings)}. "
            "A crash by snake scores nothing.",
        ]
    if klan.shrugs_on:
        told += [
            f"When you would be forced down, fly on with {klan.shrugs_on}+ on a d6.",
            "Roll it before the landing dice. You stay at your level, and any stall is over.",
        ]
    if klan.boost_on:
        told.append(f'On each move, take-off or landing, {klan.boost_on}+ on a d6 adds {klan.boost_inches}".')
    if klan.safe_landing != usual.safe_landing:
        told += [
            f"When forced down, you land safely on {klan.safe_landing} or less.",
            f"The roll is {settings.landing_dice} plus your level.",
        ]
    if klan.first_repair != usual.first_repair:
        told.append(f"Your first repair roll needs {klan.first_repair}+ on a d6.")
    return told


def call_text(book: Rulebook, call: str, klans: Collection[str]) -> str:
    """What a `call` in a table does to the plane that it falls on, which is of one of those klans."""
    settings = book.settings_as(Settings)
    spray = f"{settings.spray_shots} front-gun shots at each plane ahead and in range, and no other shooting this turn"
    match call:
        case "engine-trouble":
            return f"{inches}\" on next turn's move" if (inches := settings.inches_for(call)) else ""
        case "spin":
            return _spin(settings)
        case "engine-failure":
            ceilings = ", then ".join(map(str, settings.ceilings))
            return (
                f'cross a box, and lose {settings.failure_inches}" (rolled once) from every move until mended. '
                + (f"Its ceiling falls to {ceilings}, and it drops to it at once. " if ceilings else "")
                + f"Box {settings.failure_boxes} forces it down"
            )
        case "stall":
            return (
                f'it falls {settings.stall_inches}" in a random direction, and down a level. From the next turn '
                f"{settings.restart_on}+ on a d6 restarts it, to move and shoot the turn after; "
                "otherwise it falls again"
            )
        case "forced-landing":
            safe = _by_klan(book, klans, lambda klan: f"{klan.safe_landing} or less")
            return (
                f"it lands at once, and needs repair. Roll {settings.landing_dice} and add its level "
                f"({LOW} if it fell to the ground). {safe} is safe, and more is a crash"
            )
        case "loose-part":
            return f"a Strength {settings.loose_part_strength} hit on one plane behind"
        case "flames":
            return f"a Strength {settings.flame_strength} hit on every plane behind"
        case "squig":
            return "roll for damage, until it is not a 1"
        case "hold-trigger":
            return f"after his move, {spray}"
        case "spray":
            return f"at once, {spray}"
        case "wind":
            return _wind(settings)
        case "lightning":
            return _lightning(settings)
        case "cloud":
            return (
                f"this turn level {settings.top_level} is closed, and planes there drop one. "
                f"Guns fired from level {settings.top_level - 1} have half their range"
            )
        case "erupt":
            return f"each pilot rolls a d6 as he moves this turn: {_gas(settings)}"
        case "methane":
            return f"each pilot in the air rolls a d6 now, for this turn's move: {_gas(settings)}"
        case "chute":
            return f"the nearest plane behind loses this turn's move and shots, and {_spin(settings)}"
    return ""


def _spin(settings: Settings) -> str:
    return (
        f'it goes {settings.spin_inches}" in a random direction, and then up a level '
        f"with {settings.spin_climbs_up_to} or less on a d6, or else down one"
    )


def _wind(settings: Settings) -> str:
    winds = grouped((quarter, face) for face, quarter in enumerate(settings.wind, 1))
    quarters = ", ".join(f"{quarter} on {spans(faces)}" for quarter, faces in winds.items())
    return (
        f"roll a d6: it is from the {quarters}. "
        f'This turn a move loses {settings.wind_inches}" against it, gains that with it, or drifts that across it'
    )


def _lightning(settings: Settings) -> str:
    first, *arcs = settings.lightning
    arcing = "".join(f", and on {arc.on}+ it arcs on to the next nearest at Strength {arc.strength}" for arc in arcs)
    return f"each pilot in the air rolls a d6: {first.on}+ is a Strength {first.strength} hit{arcing}"


def _gas(settings: Settings) -> str:
    return "; ".join(
        f'{pocket.on}+ adds {pocket.inches}"'
        + (" instead" if at else "")
        + (f", and each plane behind takes a Strength {hit.strength} hit on {hit.on}+" if (hit := pocket.blast) else "")
        for at, pocket in enumerate(settings.methane)
    )
