"""A sheet's guns as the referee types them: front:3d10,rear:1d6:gunner:reach:4"""

import re
from collections.abc import Mapping
from typing import Any

from tracker.engine.grammar import Words
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.sheet import Gun, Sheet
from tracker.model.text import quoted, whole_number
from tracker.rulebook.attack_checks import gun_faults
from tracker.rulebook.attacks import GUNNERY
from tracker.rulebook.schema import Rulebook

EXAMPLE = "2d10 gunner reach 8"


def read_gun(name: str, words: Words) -> Gun:
    fields: dict[str, Any] = {}
    while words:
        word = words.word("")
        value: object = word
        if word == "reach":
            key, value = word, words.number("the reach", 1, limits.RANGE)
        elif word in ("ammunition", "attack"):
            key, value = word, words.word(f"the name of its {word}")
        elif re.fullmatch(r"[0-9]*d[0-9]+([+-][0-9]+)?", word):
            key = "dice"
        else:
            key = "seat"
        if key in fields or whole_number(word) is not None:
            raise words.refusal(f"{quoted(word)} is not understood for the {name} gun")
        fields[key] = value
    return Gun(**fields)


def read_guns(text: str) -> dict[str, Gun]:
    guns: dict[str, Gun] = {}
    for listed in text.split(",") if text != "none" else ():
        name, _, rest = listed.partition(":")
        if name in guns:
            raise Refusal(f"There are two guns called {quoted(name)}.")
        guns[name] = read_gun(name, Words(rest.replace(":", " "), "guns front:3d10,rear:1d6:gunner:reach:4"))
    return guns


def gun_words(name: str, gun: Gun) -> list[str]:
    """Without what goes without saying."""
    words = [gun.dice]
    if gun.seat != Gun().seat_as(name) or not gun.dice:
        words.append(gun.seat)
    if gun.reach:
        words += ["reach", str(gun.reach)]
    if gun.ammunition:
        words += ["ammunition", gun.ammunition]
    if gun.attack != GUNNERY:
        words += ["attack", gun.attack]
    return [word for word in words if word]


def guns_text(guns: Mapping[str, Gun]) -> str:
    return ",".join(":".join([name, *gun_words(name, gun)]) for name, gun in guns.items()) or "none"


def require_sound(book: Rulebook, sheet: Sheet) -> None:
    for fault in gun_faults(book, (), sheet):
        subject = f"The gun {quoted(fault.where[1])}" if len(fault.where) > 1 else "The number of guns"
        raise Refusal(fault.problem if fault.where[-1] == "dice" else f"{subject} {fault.problem}")
