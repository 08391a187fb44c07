"""Keeping a club's own names apart from those that the shipped games have gained since format 1.

A club's file that names something of format 1's changes it, key by key. Any other name is the club's own, even if a
later Hitbox ships something of that name: the shipped one then steps aside, as stock-NAME.
"""

from typing import Any

Document = dict[str, Any]

_CORE = "removed lost"
_HEX = (
    f"{_CORE} b-24 sm-79 ju-88 me-110 me-109 avia-b534 b-17 b-25 he-111 ju-87 fw-190 spitfire hurricane p-38 p-47 p-51 "
    "zero abort elevator rudder exploded burning out-of-control aborting engine-loss gliding no-climb no-dive no-turn"
)
_PLOESTI = f"{_HEX} structural engulfed turrets-out"
_PLOESTI_TABLES = "critical cockpit veer pitch engine fuel fire fighter-pilot"
_PLOESTI_SWITCHES = "panicked-pilot fire-roll"
_FORMAT_1 = {
    "parts/hex": {"things": _HEX, "tables": "", "switches": ""},
    "blue-sky": {
        "things": f"{_HEX} stunned no-oxygen rudder-damaged elevator-damaged engine-damaged guns-jammed oil-spray "
        "debris",
        "tables": "special direction height oxygen rudder elevator",
        "switches": "",
    },
    "ploesti-high": {"things": f"{_PLOESTI} fuel-fire", "tables": _PLOESTI_TABLES, "switches": _PLOESTI_SWITCHES},
    "ploesti-low": {
        "things": f"{_PLOESTI} three-engines two-engines bomber-on-one-engine fighter-on-one-engine",
        "tables": f"{_PLOESTI_TABLES} wreck",
        "switches": _PLOESTI_SWITCHES,
    },
    "ploesti-raid": {
        "things": f"{_PLOESTI} fuel-fire waiting through exited",
        "tables": _PLOESTI_TABLES,
        "switches": f"{_PLOESTI_SWITCHES} bomber-entry side-roll bombers-to-win",
    },
    "waagh": {
        "things": f"{_CORE} goffs deff-skulz evil-sunz blood-axes bad-moons snake-bites engine-failure scrap grounded "
        "needs-repair refitting stalled restarting tangled guns-jammed engine-trouble rokkit-fuel diesel low-fuel "
        "furry-dice out-of-shots turbo slow taking-off",
        "tables": "damage events crowd loose-part leak spare-ammo spare-fuel",
        "switches": "scrap turn-limit race",
    },
}
"""Never add to these."""
SECTIONS = {
    "things": ("aircraft", "marks", "conditions", "counters", "parts"),
    "tables": ("tables",),
    "switches": ("switches",),
}
"""The sections whose names must differ from each other's."""
REFERENCES = {
    "things": (
        "if",
        "unless",
        "add",
        "clear",
        "gives",
        "part_of",
        "each",
        "counter",
        "ammunition",
        "part",
        "type",
        "types",
        "exit_gives",
        "bombing_gives",
    ),
    "tables": ("roll", "critical", "table"),
    "switches": ("if", "unless"),
}
"""The keys whose values name one of them. A new key of that kind belongs here."""
_TRACK_STATES = {"counters": ("-empty",), "parts": ("-damaged", "-destroyed")}


def step_aside(base: Document, base_name: str, own: Document) -> Document:
    """The shipped game with new names for whatever the club's file has named for itself."""
    for space, sections in SECTIONS.items():
        shipped = {name: section for section in sections for name in _entries(base, section)}
        released = _FORMAT_1[base_name][space].split() if base_name in _FORMAT_1 else list(shipped)
        claimed = _claimed(own, sections, shipped, released)
        taken = {*shipped, *(name for section in sections for name in _entries(own, section))}
        for name, section in shipped.items():
            if name in claimed:
                new_name = f"stock-{name}"
                while new_name in taken:
                    new_name = f"stock-{new_name}"
                base = _renamed(base, space, section, name, new_name)
    return base


def _entries(document: Document, section: str) -> Document:
    entries = document.get(section)
    return entries if isinstance(entries, dict) else {}


def _claimed(own: Document, sections: tuple[str, ...], shipped: dict[str, str], released: list[str]) -> set[str]:
    claimed: set[str] = set()
    for section in sections:
        for name, entry in _entries(own, section).items():
            if not isinstance(entry, dict):
                continue
            is_a_change = _is_a_change(section, entry) and shipped.get(name) == section
            if not is_a_change and (name not in released or section in _TRACK_STATES):
                claimed.update(name + state for state in ("", *_TRACK_STATES.get(section, ())))
    return claimed


def _is_a_change(section: str, entry: Document) -> bool:
    """It says so, with a key that is taken out here, or it could not stand alone."""
    if entry.get("extends") is True:
        del entry["extends"]
        return True
    if section == "tables":
        return "dice" not in entry
    return section == "aircraft" and entry.keys().isdisjoint(("label", "speed", "crew"))


def _renamed(base: Document, space: str, section: str, name: str, new_name: str) -> Document:
    spellings = {name + state: new_name + state for state in ("", *_TRACK_STATES.get(section, ()))}

    def rewritten(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            # A type's own counters and parts are under the same keys as the rulebook's.
            names = {name: new_name} if key == section else {}
            return {names.get(inner, inner): rewritten(item, inner) for inner, item in value.items()}
        if isinstance(value, list):
            return [rewritten(item, key) for item in value]
        if isinstance(value, str) and key in REFERENCES[space]:
            word, equals, choice = value.partition("=")
            if bool(equals) == (space == "switches"):
                return spellings.get(word, word) + equals + choice
        return value

    renamed: Document = rewritten(base, "")
    return renamed
