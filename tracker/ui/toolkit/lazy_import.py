"""Naming a key's handler without loading it, so that a launch does not wait for every key."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any


class _Unloaded:
    def __init__(self, package: str, name: str) -> None:
        if name.startswith("__"):
            raise AttributeError(name)
        self._path = f"{package}.{name}"

    def __getattr__(self, name: str) -> Callable[..., Any]:
        return lambda *values, **named: getattr(import_module(self._path), name)(*values, **named)


@contextmanager
def lazy_imports(package: str) -> Iterator[None]:
    """Within this, `from package import module` loads the module only when something in it is first called.

    They stay ordinary import statements, which the type checker and the import contracts can follow.
    """
    names = vars(import_module(package))
    names["__getattr__"] = partial(_Unloaded, package)
    try:
        yield
    finally:
        del names["__getattr__"]
