"""Finding rules files, and laying one over the game that it extends."""

import tomllib
from pathlib import Path

from tracker.files.disk import read_bytes
from tracker.files.paths import config_folder, tables_folder
from tracker.files.text import read_text
from tracker.model.bands import Band, read_band
from tracker.model.errors import Refusal
from tracker.model.structure import Fault, strictly
from tracker.model.text import clean, quoted, suggestion
from tracker.rulebook.attacks import Attack
from tracker.rulebook.handout import inherit
from tracker.rulebook.name_clashes import Document, step_aside
from tracker.rulebook.schema import RULES_FORMAT, drop_unmanned

DEFAULT_BASE = "parts/hex"


def shipped_games() -> list[str]:
    return sorted(path.stem for path in tables_folder().glob("*.toml"))


def club_files() -> list[Path]:
    return sorted(config_folder().glob("*.toml"))


def find_rules(game: str) -> Path:
    if game.lower() in shipped_games():
        return tables_folder() / f"{game.lower()}.toml"
    path = Path(game)
    if path.suffix or len(path.parts) > 1 or path.is_file():
        return path
    raise Refusal(f"There is no game or rules file {quoted(game)}. {suggestion(game, shipped_games())}")


def read_document(path: Path, faults: list[Fault]) -> Document:
    """The file with all that it inherits, so that it stands alone."""
    document = _parse(path)
    version = document.get("format")
    if isinstance(version, int) and version > RULES_FORMAT:
        raise Refusal(f"{path} is in rules format {version}, and this Hitbox reads up to {RULES_FORMAT}. Upgrade it.")
    is_shipped = _is_shipped(path)
    base_name = document.pop("extends", "" if is_shipped else DEFAULT_BASE)
    if is_shipped:
        return (
            _extend(read_document(tables_folder() / f"{base_name}.toml", faults), document) if base_name else document
        )
    if base_name not in (*shipped_games(), DEFAULT_BASE):
        remedy = suggestion(str(base_name), shipped_games())
        faults.append(Fault(("extends",), f"names no shipped game: {quoted(base_name)}. {remedy}"))
        base_name = DEFAULT_BASE
    base = read_document(tables_folder() / f"{base_name}.toml", faults) | {"title": path.stem}
    drops_roster = "roster" in base and not document.get("keep_roster", base.get("keep_roster"))
    if drops_roster:
        del base["roster"]
    inherit(base, document, is_same_scenario=not drops_roster)
    drop_unmanned(base, document)
    base = step_aside(base, base_name, document)
    merged = _extend(base, document)
    if base_name == DEFAULT_BASE and isinstance(tables := merged.get("tables"), dict) and base.get("tables"):
        # Whatever tables come with the shared parts, the game's own lead, and 'crit' rolls the first of them.
        given = document.get("tables", {})
        own = {name: tables[name] for name in given if name in tables and name not in base["tables"]}
        merged |= {"tables": own | tables, "critical": document.get("critical") or next(iter(own), "")}
        if not merged["critical"]:
            faults.append(Fault((), "has 0 tables of its own. Give it one, like [tables.critical]."))
    return merged


def shared_attacks() -> dict[str, Attack]:
    attacks: dict[str, Attack] = strictly(
        dict[str, Attack], _parse(tables_folder() / f"{DEFAULT_BASE}.toml")["attacks"]
    )
    return attacks


def own_tables(path: Path) -> list[str]:
    """The tables that a faultless file itself names, in its order."""
    return [clean(name) for name, table in _parse(path).get("tables", {}).items() if table is not False]


def _is_shipped(path: Path) -> bool:
    return tables_folder() in path.resolve().parents


def _parse(path: Path) -> Document:
    text = read_bytes(path).decode(errors="replace") if _is_shipped(path) else read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = " Use straight quotes, not curly ones." if "“" in text or "”" in text else ""
        if "immutable namespace" in str(error):
            advice = " What is written in { } cannot be added to later: write it key by key, like rows.4.text = 'Hit'."
        raise Refusal(f"{path} is not valid TOML: {error}.{advice}") from None


def _extend(base: Document, own: Document, where: tuple[str, ...] = ()) -> Document:
    """Tables merge key by key, `false` drops an inherited one, and any other value replaces."""
    merged = dict(base)
    is_table = len(where) == 2 and where[0] == "tables"
    if is_table and own.get("dice", base.get("dice")) != base.get("dice"):
        merged.pop("rows", None)
    for key, value in own.items():
        inherited = merged.get(key)
        if isinstance(inherited, dict) and value is False:
            del merged[key]
        elif isinstance(inherited, dict) and isinstance(value, dict):
            is_rows = is_table and key == "rows"
            merged[key] = _replace_rows(inherited, value) if is_rows else _extend(inherited, value, (*where, key))
        else:
            merged[key] = value
    return merged


def _replace_rows(inherited: Document, own: Document) -> Document:
    """A new row takes its faces from whichever inherited rows had them."""
    taken = Band()
    for name in own:
        taken |= read_band(name)
    left = {str(read_band(name) - taken): row for name, row in inherited.items()}
    rows = {name: row for name, row in left.items() if name} | own
    return dict(sorted(rows.items(), key=lambda item: read_band(item[0]).runs))
