"""Changed copies of the frozen classes that play changes most."""

from typing import Any, TypeVar

T = TypeVar("T")
_NEW, _SET = object.__new__, object.__setattr__


def copy_with(frozen: T, **changes: Any) -> T:
    """`attrs.evolve` for a class with no slots, converters or cached properties. It is several times quicker."""
    copy, held = _NEW(type(frozen)), frozen.__dict__ | changes
    assert len(held) == len(frozen.__dict__), f"{type(frozen).__name__} lacks one of {[*changes]}"
    _SET(copy, "__dict__", held)
    return copy
