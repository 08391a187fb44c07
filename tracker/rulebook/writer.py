"""Writing a rules file: the fewest words that make a rulebook of a shipped game, as TOML that keeps its comments."""

from collections.abc import Collection
from itertools import count
from typing import Any

import tomlkit
from tomlkit.items import Array, InlineTable

from tracker.model.errors import Refusal
from tracker.model.structure import fields_of, structure, unstructure
from tracker.rulebook import library
from tracker.rulebook.games import GAMES
from tracker.rulebook.library import DEFAULT_BASE, Document
from tracker.rulebook.schema import Rulebook

_ONE_LINE_EACH = ("roster", "points", "each_turn")


def plain_games(procedure: str) -> list[str]:
    """The shipped games that are rules and no more. A scenario extends one of them."""
    return [game.name for game in GAMES if game.procedure == procedure and not game.is_scenario]


def own_words(book: Rulebook) -> Document:
    """What a club's file has to say to be that rulebook, given the shipped game that is nearest to it."""
    bases = [*plain_games(book.procedure), *[DEFAULT_BASE] * (book.procedure == "hex")]
    found = [own for base in bases if (own := _over(base, book))]
    if not found:
        raise Refusal("This game's rules cannot be written as a rules file. Start from the file that they came from.")
    return min(found, key=lambda own: len(str(own)))


def _read(own: Document) -> Document:
    """As a rulebook would be saved: whole, and without what is at its default."""
    read: Document = unstructure(structure(Rulebook, library.with_base(own, "", []), []))
    return read


def _over(base_name: str, book: Rulebook) -> Document | None:
    """None if that game cannot be made into it."""
    start = {} if base_name == DEFAULT_BASE else {"extends": base_name}
    base, wanted = _read(start | {"keep_roster": False}), unstructure(book)
    wanted.pop("keep_roster", None)
    if "campaign" in base:
        wanted.setdefault("campaign", base["campaign"])
    if not book.ratings:
        wanted = _with_later_additions(wanted, base, base_name)
    # A value cannot be dropped, so one that the base has and the book has not is given its default.
    defaults = {key: spec.default for key, spec in fields_of(Rulebook).items() if isinstance(base.get(key), str | int)}
    changed = {key: value for key, value in (defaults | wanted).items() if key != "handout"}
    own = start | differences({key: value for key, value in base.items() if key != "handout"}, changed)
    own |= {"keep_roster": False} if _read(start).get("keep_roster") else {}
    # How much of the handout is inherited depends on all the rest.
    if handout := differences(_read(own).get("handout", {}), wanted.get("handout", {}), ("handout",)):
        own["handout"] = handout
    return own if _read(own) == wanted else None


def _with_later_additions(wanted: Document, base: Document, base_name: str) -> Document:
    """A game from before there were ratings also gains whatever else has been shipped since the first release."""
    filled = base | wanted
    for section in filter(library.has_named_entries, base):
        later = {name: each for name, each in base[section].items() if not library.was_first_released(base_name, name)}
        filled[section] = later | wanted.get(section, {})
    return {key: value for key, value in filled.items() if value != {}}


def differences(base: Document, wanted: Document, where: tuple[str, ...] = ()) -> Document:
    """What turns `base` into `wanted` when it is laid over it."""
    if base == wanted:
        return {}
    gone = [key for key in base if key not in wanted]
    # A table's rows and a type's guns merge by rules of their own.
    is_indivisible = len(where) == 2 and where[0] in ("tables", "aircraft")
    if is_indivisible or not all(isinstance(base[key], dict) for key in gone):
        return {"extends": False} | wanted
    own: Document = {"extends": True} if len(where) == 2 and library.has_named_entries(where[0]) else {}
    for key, value in wanted.items():
        if isinstance(value, dict) and isinstance(base.get(key), dict) and value != base[key]:
            own[key] = differences(base[key], value, (*where, key))
        elif value != base.get(key):
            own[key] = value
    return own | dict.fromkeys(gone, False)


def as_toml(own: Document, earlier: str = "") -> str:
    """`earlier` is the file as it was. Whatever has not changed in it stays as it is written, with its comments."""
    document, in_place, added = tomlkit.parse(earlier), dict(own), Document()
    # A new table or condition goes at the end: tomlkit would put it between a comment and the heading after that.
    for section in filter(library.has_named_entries, own):
        if (was := document.get(section)) and not isinstance(was, InlineTable):
            new = {name: each for name, each in own[section].items() if name not in was and isinstance(each, dict)}
            in_place[section] = {name: each for name, each in own[section].items() if name not in new}
            added |= {section: new} if new else {}
    _update(document, dict(sorted(in_place.items(), key=lambda item: _place(*item))), ())
    text = tomlkit.dumps(document)
    return f"{text.rstrip()}\n\n{as_toml(added)}" if added else text


def _place(key: str, value: Any) -> tuple[bool, int]:
    """The scenario comes before the rules."""
    first = ("extends", "title", "handout", "roster", "points", "victory", "each_turn")
    return isinstance(value, dict), first.index(key) if key in first else len(first)


def _update(table: Document, wanted: Document, where: tuple[str, ...], *, is_inline: bool = False) -> None:
    for key in [key for key in table if key not in wanted]:
        del table[key]
    for key, value in wanted.items():
        was = table.get(key)
        if isinstance(was, InlineTable) and isinstance(value, dict) and was.keys() != value.keys():
            # tomlkit would leave the spaces of the keys that go, and put none round those that come.
            kept = {name: was.item(name) for name, each in value.items() if was.get(name) == each}
            table[key] = _item(value | kept, (*where, key), is_inline=True)
        elif isinstance(was, dict) and isinstance(value, dict):
            _update(was, value, (*where, key), is_inline=is_inline or isinstance(was, InlineTable))
        elif was != value:
            table[key] = _item(value, (*where, key), is_inline=is_inline)


def _item(value: Any, where: tuple[str, ...], *, is_inline: bool) -> Any:
    if isinstance(value, Array | InlineTable):
        return value
    if isinstance(value, list):
        items = tomlkit.array()
        items.extend(_item(each, where, is_inline=True) for each in value)
        return items.multiline(not is_inline and len(items.as_string()) > 100)
    if not isinstance(value, dict):
        return value
    has_a_heading = len(where) == 1 or (len(where) == 2 and where[0] not in (*_ONE_LINE_EACH, "victory"))
    is_inline = is_inline or not (has_a_heading or (where[0], *where[2:]) in (("tables", "rows"), ("decks", "cards")))
    values = {key: tomlkit.item(_item(each, (*where, key), is_inline=is_inline)) for key, each in value.items()}
    if is_inline:
        pairs = ", ".join(f"{tomlkit.key(key).as_string()} = {item.as_string()}" for key, item in values.items())
        return tomlkit.value(f"{{ {pairs} }}" if pairs else "{}")
    table = tomlkit.table()
    table.update(values)
    return table


def unused_name(wanted: str, taken: Collection[str]) -> str:
    return next(name for at in count(1) if (name := f"{wanted} {at}" if at > 1 else wanted) not in taken)
