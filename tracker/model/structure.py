"""Plain data (TOML, JSON) to attrs classes and back, strictly, with every fault reported.

cattrs does this job, but importing it and generating its converters would spend most of the launch budget.
"""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property
from types import GenericAlias, NoneType, UnionType
from typing import Any, Literal, NamedTuple, TypeVar, Union, cast, get_args, get_origin

import attrs

from tracker.model import limits
from tracker.model.errors import NewerFile
from tracker.model.text import clean, listing, quoted, suggestion

T = TypeVar("T")
Where = tuple[str | int, ...]


class Fault(NamedTuple):
    where: Where
    problem: str
    is_omission: bool = False
    is_unknown: bool = False
    """It is a key or a word that this release does not know."""


class UnknownName(ValueError):
    """Data has a key or a word that this release does not know, and a later one may."""


Reader = Callable[[Any, Where, list[Fault]], Any]
UNREADABLE: Any = object()
_WORDS = {
    int: "a whole number",
    float: "a decimal",
    str: "text in quotes",
    bool: "true or false",
    tuple: "a list in [ ]",
}


def structure(kind: type[T], data: object, faults: list[Fault], where: Where = ()) -> T | None:
    """Read as much as can be read: a faulty part is left at its default and added to `faults`."""
    value = reader_for(cast(Any, kind))(data, where, faults)
    return None if value is UNREADABLE else value


def strictly(kind: Any, data: object) -> Any:
    faults: list[Fault] = []
    value = reader_for(kind)(data, (), faults)
    if faults:
        error = UnknownName if any(fault.is_unknown for fault in faults) else ValueError
        raise error(f"{'.'.join(map(str, faults[0].where))} {faults[0].problem}")
    return value


def unstructure(value: Any) -> Any:
    """JSON data, without the fields that are at their defaults."""
    if isinstance(value, tuple | list | _ReadWhenNeeded):
        return [unstructure(item) for item in value]
    if isinstance(value, dict):
        return {key: unstructure(item) for key, item in value.items()}
    if isinstance(value, Fraction):
        return str(value)
    if attrs.has(type(value)):
        held = ((key, getattr(value, spec.name), spec) for key, spec in fields_of(value.__class__).items())
        return {key: unstructure(item) for key, item, spec in held if item != _default(spec)}
    return value


@cache
def fields_of(kind: Any) -> dict[str, "attrs.Attribute[Any]"]:
    """By their names in a file, where `if_` is `if`."""
    return {spec.name.rstrip("_"): spec for spec in attrs.fields(kind)}


def _default(spec: "attrs.Attribute[Any]") -> object:
    factory = getattr(spec.default, "factory", None)
    return factory() if factory else spec.default


def _describe(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return listing(map(quoted, get_args(kind)), "or")
    if get_origin(kind) in (UnionType, Union):
        return " or ".join(_describe(option) for option in get_args(kind) if option is not NoneType)
    return _WORDS.get(get_origin(kind) or kind, "a table in { }")


def _wrong(kind: Any, data: object, where: Where, faults: list[Fault]) -> Any:
    found = "a table" if isinstance(data, dict) else "a list" if isinstance(data, list) else quoted(data)
    found = f"the text {found}" if isinstance(data, str) else found
    is_unknown = get_origin(kind) is Literal and isinstance(data, str)
    faults.append(Fault(where, f"must be {_describe(kind)}, not {found}.", is_unknown=is_unknown))
    return UNREADABLE


@cache
def reader_for(kind: Any) -> Reader:
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Any:
        return lambda data, *_: data
    if origin in (UnionType, Union):
        return _union_reader(kind)
    if origin is tuple:
        return _tuple_reader(kind)
    if origin is Sequence:
        whole = GenericAlias(tuple, (parts[0], ...))
        return lambda data, *at: _ReadWhenNeeded(whole, data) if isinstance(data, list) else _wrong(whole, data, *at)
    if origin is dict:
        return _dict_reader(kind)
    if origin is Literal:
        return lambda data, *at: data if isinstance(data, str) and data in parts else _wrong(kind, data, *at)
    if kind is str:
        return lambda data, *at: clean(data) if isinstance(data, str) else _wrong(kind, data, *at)
    if kind is Fraction:
        return lambda data, *at: Fraction(data) if isinstance(data, str) else _wrong(kind, data, *at)
    if attrs.has(kind):
        return _class_reader(kind)
    return lambda data, *at: data if type(data) is kind else _wrong(kind, data, *at)


class _ReadWhenNeeded(Sequence[Any]):
    """A field that is declared a Sequence: a long list in a game file, which most uses of the game never look at."""

    def __init__(self, kind: Any, data: list[Any]) -> None:
        self._kind, self._data = kind, data

    @cached_property
    def _items(self) -> tuple[Any, ...]:
        try:
            return tuple(strictly(self._kind, self._data))
        except ValueError:
            # Its line had a good checksum.
            raise NewerFile from None

    def __len__(self) -> int:
        return len(self._data)

    def __getitem__(self, at: Any) -> Any:
        return self._items[at]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __eq__(self, other: object) -> bool:
        return other is self or (
            isinstance(other, Sequence) and len(other) == len(self) and tuple(other) == self._items
        )

    def __hash__(self) -> int:
        return hash(self._items)


def _union_reader(kind: Any) -> Reader:
    options = [reader_for(option) for option in get_args(kind)]

    def read(data: Any, where: Where, faults: list[Fault]) -> Any:
        for option in options:
            found: list[Fault] = []
            if (value := option(data, where, found)) is not UNREADABLE:
                faults.extend(found)
                return value
        return _wrong(kind, data, where, faults)

    return read


def _tuple_reader(kind: Any) -> Reader:
    parts = get_args(kind)
    any_length = parts[-1] is Ellipsis
    readers = [reader_for(part) for part in parts if part is not Ellipsis]

    def read(data: Any, where: Where, faults: list[Fault]) -> Any:
        if not isinstance(data, list):
            return _wrong(kind, data, where, faults)
        if not any_length and len(data) != len(parts):
            faults.append(Fault(where, f"must list exactly {len(parts)} values."))
            return UNREADABLE
        items = [readers[0 if any_length else at](item, (*where, at), faults) for at, item in enumerate(data)]
        readable = tuple(item for item in items if item is not UNREADABLE)
        return readable if any_length or len(readable) == len(parts) else UNREADABLE

    return read


def _dict_reader(kind: Any) -> Reader:
    read_item = reader_for(get_args(kind)[1])

    def read(data: Any, where: Where, faults: list[Fault]) -> Any:
        if not isinstance(data, dict):
            return _wrong(kind, data, where, faults)
        items = ((clean(key), read_item(item, (*where, key), faults)) for key, item in data.items())
        return {key: item for key, item in items if item is not UNREADABLE}

    return read


def _class_reader(kind: Any) -> Reader:
    known = fields_of(kind)
    required = [key for key, spec in known.items() if spec.default is attrs.NOTHING]
    reader_of = cache(lambda key: reader_for(cast(Any, known[key].type)))

    def read(data: Any, where: Where, faults: list[Fault]) -> Any:
        if not isinstance(data, dict):
            return _wrong(kind, data, where, faults)
        values = {}
        for key, item in data.items():
            if key not in known:
                remedy = suggestion(key, known) if len(faults) < limits.FAULTS_REPORTED else ""
                faults.append(Fault(where, f"has an unknown key {quoted(key)}. {remedy}", is_unknown=True))
            elif (value := reader_of(key)(item, (*where, key), faults)) is not UNREADABLE:
                values[known[key].name] = value
        if missing := [key for key in required if known[key].name not in values]:
            faults.extend(Fault(where, f"lacks the key '{key}'. Add it.") for key in missing if key not in data)
            return UNREADABLE
        return kind(**values)

    return read
