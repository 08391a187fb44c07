"""One letter for each gun, so that naming it is one key."""

from collections.abc import Collection
from string import ascii_lowercase

from tracker.model.errors import Refusal
from tracker.model.text import listing, quoted


def letters(guns: Collection[str]) -> dict[str, str]:
    """The first of its name that no other has taken: the usual guns choose first, and then the shorter names.

    A d would read as dice.
    """
    taken: dict[str, str] = {}
    for name in sorted(guns, key=lambda name: (name not in ("front", "rear"), len(name))):
        free = (each for each in name.lower() + ascii_lowercase if each.isalpha())
        taken[name] = next((each for each in free if each not in ("d", *taken.values())), name)
    return {name: taken[name] for name in guns}


def guns_typed(word: str, guns: Collection[str]) -> list[str]:
    """A gun's name or the start of it, or the letters of several."""
    by_letter = {letter: name for name, letter in letters(guns).items()}
    if word in guns:
        return [word]
    if not set(word) <= set(by_letter):
        if len(begun := [name for name in guns if name.startswith(word)]) == 1:
            return begun
        choices = listing((f"{letter} {name}" for letter, name in by_letter.items()), "or")
        raise Refusal(f"{quoted(word)} is none of its guns" + (f": type {choices}." if choices else "."))
    return [by_letter[letter] for letter in word]
