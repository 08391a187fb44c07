"""Finding rules files, and laying one over the shipped game that it extends."""

import json
import tomllib
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from tracker.files.disk import read_bytes
from tracker.files.paths import config_folder, tables_folder
from tracker.files.text import decode
from tracker.model.bands import read_band, union
from tracker.model.errors import Refusal
from tracker.model.structure import Fault, strictly
from tracker.model.text import clean, quoted, suggestion
from tracker.rulebook.campaign import CampaignRules
from tracker.rulebook.handout import inherit
from tracker.rulebook.schema import RULES_FORMAT, TRACK_STATES, drop_unmanned

DEFAULT_BASE = "parts/hex"
Document = dict[str, Any]
T = TypeVar("T")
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
"""The names that each game had in format 1. Never add to these: a club may have taken any other."""

_FIRST_NAMES = _FORMAT_1 | {"bomber-stream": _FORMAT_1["blue-sky"], "ploesti-refineries": _FORMAT_1["ploesti-low"]}
"""A scenario that was shipped later has the names of the game that it extends, and a starter game its own too."""
_FIRST_NAMES |= {
    game: {"things": f"{_HEX} {things}", "tables": tables, "switches": ""}
    for game, things, tables in (
        ("dawn-duel", "scout two-seater stiff-controls rough-engine", "damage"),
        ("wood-and-wire", "biplane wing tail motor", "chits"),
        ("sharp-and-sturdy", "lightweight heavyweight shells", "mishap"),
        ("breaking-point", "interceptor nerve", "burst"),
    )
}

_SECTIONS = {
    "things": ("aircraft", "marks", "conditions", "counters", "parts"),
    "tables": ("tables", "decks"),
    "switches": ("switches",),
}
"""The sections whose names must differ from each other's."""
_REFERENCES = {
    "things": "if unless add clear gives part_of each counter ammunition part type types exit_gives bombing_gives "
    "control landing_gives enters_gives",
    "tables": "roll draw critical table bombing_table into",
    "switches": "if unless",
}
"""The keys whose values name an entry of those sections. A new key of that kind belongs here."""


def shipped_games() -> list[str]:
    return sorted(path.stem for path in tables_folder().glob("*.toml"))


def club_files() -> list[Path]:
    return sorted(config_folder().glob("*.toml"))


def find_rules(game: str) -> Path:
    if game.lower() in shipped_games():
        return _shipped(game.lower())
    path = Path(game)
    if path.suffix or len(path.parts) > 1 or path.is_file():
        return path
    raise Refusal(f"There is no game or rules file {quoted(game)}. {suggestion(game, shipped_games())}")


def read_document(path: Path, faults: list[Fault]) -> Document:
    """A rules file with all that it inherits, so that it stands alone."""
    document = _parse(path)
    version = document.get("format")
    if isinstance(version, int) and version > RULES_FORMAT:
        raise Refusal(f"{path} is in rules format {version}, and this Hitbox reads up to {RULES_FORMAT}. Upgrade it.")
    if _is_shipped(path):
        base_name = document.pop("extends", "")
        return _extend(read_document(_shipped(base_name), faults), document) if base_name else document
    return _lay_over_base(document, path.stem, faults)


def with_base(own: Document, title: str, faults: list[Fault]) -> Document:
    """A club's own words, laid over the game that they extend."""
    return _lay_over_base(deepcopy(own), title, faults)


def _lay_over_base(document: Document, title: str, faults: list[Fault]) -> Document:
    """The document is changed on the way."""
    base_name = document.pop("extends", DEFAULT_BASE)
    if base_name not in (*shipped_games(), DEFAULT_BASE):
        remedy = suggestion(str(base_name), shipped_games())
        faults.append(Fault(("extends",), f"names no shipped game: {quoted(base_name)}. {remedy}"))
        base_name = DEFAULT_BASE
    base = read_document(_shipped(base_name), faults) | {"title": title}
    drops_roster = "roster" in base and not document.get("keep_roster", base.get("keep_roster"))
    if drops_roster:
        del base["roster"]
    is_scored_anew = "points" not in base and not document.keys().isdisjoint(("points", "victory"))
    inherit(base, document, is_same_scenario=not drops_roster and not is_scored_anew)
    drop_unmanned(base, document)
    base = _rename_clashes(base, base_name, document)
    merged = _extend(base, document)
    if base_name == DEFAULT_BASE and isinstance(tables := merged.get("tables"), dict) and base.get("tables"):
        # Whatever tables come with the shared parts, the game's own lead, and 'crit' rolls the first of them.
        given = document.get("tables", {})
        own = {name: tables[name] for name in given if name in tables and name not in base["tables"]}
        merged |= {"tables": own | tables, "critical": document.get("critical") or next(iter(own), "")}
        if not merged["critical"]:
            faults.append(Fault((), "has 0 tables of its own. Give it one, like [tables.critical]."))
    return merged


def shared(section: str, kind: type[T]) -> dict[str, T]:
    """The aircraft or the attacks that all the hex games have."""
    entries = _parse(_shipped(DEFAULT_BASE))[section]
    return {name: strictly(kind, entry) for name, entry in entries.items()}


def shipped_campaign() -> CampaignRules:
    rules: CampaignRules = strictly(CampaignRules, _parse(_shipped(DEFAULT_BASE))["campaign"])
    return rules


def own_aircraft(path: Path) -> Document:
    """What a club's faultless file itself says of each type."""
    return {} if _is_shipped(path) else _parse(path).get("aircraft") or {}


def own_tables(path: Path, section: str = "tables") -> list[str]:
    """The tables, or the decks, that a faultless file itself names, in its order."""
    return [clean(name) for name, table in _parse(path).get(section, {}).items() if table is not False]


def _shipped(name: str) -> Path:
    return tables_folder() / f"{name}.toml"


def _is_shipped(path: Path) -> bool:
    return tables_folder() in path.resolve().parents


def text_of(path: Path) -> str:
    data = read_bytes(path)
    return data.decode(errors="replace") if _is_shipped(path) else decode(data, path)


def _parse(path: Path) -> Document:
    document: Document = json.loads(_shipped_as_json(path)) if _is_shipped(path) else _parse_toml(path)
    return document


@cache
def _shipped_as_json(path: Path) -> str:
    """The scenario page reads them after every field, and each reader changes its own copy."""
    return json.dumps(_parse_toml(path))


def _parse_toml(path: Path) -> Document:
    text = text_of(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = " Use straight quotes, not curly ones." if "“" in text or "”" in text else ""
        if "immutable namespace" in str(error):
            advice = " What is written in { } cannot be added to later: write it key by key, like rows.4.text = 'Hit'."
        raise Refusal(f"{path} is not valid TOML: {error}.{advice}") from None


def _extend(base: Document, own: Document, where: tuple[str, ...] = ()) -> Document:
    """Tables merge key by key unless they say `extends = false`, `false` drops one, and any other value replaces."""
    merged = dict(base)
    is_table = len(where) == 2 and where[0] == "tables"
    if is_table and own.get("dice", base.get("dice")) != base.get("dice"):
        merged.pop("rows", None)
    for key, value in own.items():
        inherited = merged.get(key)
        if isinstance(inherited, dict) and value is False:
            del merged[key]
        elif isinstance(value, dict) and value.get("extends") is False:
            merged[key] = {name: each for name, each in value.items() if name != "extends"}
        elif isinstance(value, dict) and not where and inherited is None:
            merged[key] = _extend({}, value, (key,))
        elif isinstance(inherited, dict) and isinstance(value, dict):
            is_rows = is_table and key == "rows"
            merged[key] = _replace_rows(inherited, value) if is_rows else _extend(inherited, value, (*where, key))
        else:
            merged[key] = value
    return merged


def _replace_rows(inherited: Document, own: Document) -> Document:
    """A table's rows, where each new one takes its faces from whichever inherited rows had them."""
    taken = union(map(read_band, own))
    left = {str(read_band(name) - taken): row for name, row in inherited.items()}
    rows = {name: row for name, row in left.items() if name} | own
    return dict(sorted(rows.items(), key=lambda item: read_band(item[0]).runs))


def _rename_clashes(base: Document, base_name: str, own: Document) -> Document:
    """The shipped game, with stock-NAME for each name that the club's file uses for something of its own.

    A club's file that names something of format 1's changes it, key by key. Any other name is the club's own, even if
    a later Hitbox ships something of that name.
    """
    for space, sections in _SECTIONS.items():
        shipped = {name: section for section in sections for name in _entries(base, section)}
        released = _FIRST_NAMES[base_name][space].split() if base_name in _FIRST_NAMES else list(shipped)
        claimed = _club_names(own, sections, shipped, released)
        taken = {*shipped, *(name for section in sections for name in _entries(own, section))}
        for name, section in shipped.items():
            if name in claimed and _entries(own, section).get(name) is not False:
                new_name = f"stock-{name}"
                while new_name in taken:
                    new_name = f"stock-{new_name}"
                base = _renamed(base, space, section, name, new_name)
    return base


def has_named_entries(section: str) -> bool:
    """Whether an entry there is the club's own, unless it says that it `extends` the shipped one."""
    return any(section in sections for sections in _SECTIONS.values())


def was_first_released(base_name: str, name: str) -> bool:
    return any(name in names.split() for names in _FIRST_NAMES[base_name].values())


def _entries(document: Document, section: str) -> Document:
    entries = document.get(section)
    return entries if isinstance(entries, dict) else {}


def _club_names(own: Document, sections: tuple[str, ...], shipped: dict[str, str], released: list[str]) -> set[str]:
    claimed: set[str] = set()
    for section in sections:
        for name, entry in _entries(own, section).items():
            if not isinstance(entry, dict):
                continue
            is_a_change = _is_a_change(section, entry) and shipped.get(name) == section
            if not is_a_change and (name not in released or section in TRACK_STATES):
                claimed.update(name + state for state in ("", *TRACK_STATES.get(section, ())))
    return claimed


def _is_a_change(section: str, entry: Document) -> bool:
    """Whether an entry changes the shipped one: it has `extends` (a true one is removed here), or is incomplete."""
    if entry.get("extends") is True:
        del entry["extends"]
        return True
    if entry.get("extends") is False:
        return True
    if section == "tables":
        return "dice" not in entry
    return section == "aircraft" and entry.keys().isdisjoint(("label", "speed", "crew"))


def _renamed(base: Document, space: str, section: str, name: str, new_name: str) -> Document:
    spellings = {name + state: new_name + state for state in ("", *TRACK_STATES.get(section, ()))}

    def rewritten(value: Any, key: str) -> Any:
        if isinstance(value, dict):
            # A type's own counters and parts are under the same keys as the rulebook's.
            names = {name: new_name} if key == section else {}
            return {names.get(inner, inner): rewritten(item, inner) for inner, item in value.items()}
        if isinstance(value, list):
            return [rewritten(item, key) for item in value]
        if isinstance(value, str) and key in _REFERENCES[space].split():
            word, equals, choice = value.partition("=")
            if bool(equals) == (space == "switches"):
                return spellings.get(word, word) + equals + choice
        return value

    renamed: Document = rewritten(base, "")
    return renamed
