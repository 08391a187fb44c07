"""Changed copies of the frozen classes that play changes most."""

from typing import Any, TypeVar

T = TypeVar("T")


def copy_with(frozen: T, **changes: Any) -> T:
    """`attrs.evolve` for a class with no slots, converters or cached properties. It is several times quicker."""
    copy, held = object.__new__(type(frozen)), vars(frozen) | changes
    assert len(held) == len(vars(frozen)), f"{type(frozen).__name__} lacks one of {[*changes]}"
    object.__setattr__(copy, "__dict__", held)
    return copy
