"""What a rules file tells the players, under [handout]. docs/vocabulary.md describes each key."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from attrs import evolve, field, frozen

from tracker.model.structure import structure, unstructure
from tracker.model.text import quoted, suggestion
from tracker.rulebook.tables import Guard

LISTS = ("mission", "sequence", "shooting", "flak")
_FIGURE = re.compile(r"\{([\w-]+)\}")


@frozen(kw_only=True, slots=False, repr=False)
class Passage(Guard):
    """Text that is shown only if its guards hold. They name a switch, as "race=yes" does."""

    text: str


Passages = tuple[str | Passage, ...]


@frozen(kw_only=True, slots=False, repr=False)
class Handout:
    mission: Passages = ()
    aims: dict[str, str] = field(factory=dict)
    """By side."""
    sequence: Passages = ()
    shooting: Passages = ()
    flak: Passages = ()
    """For a player who has a battery."""


class Figures:
    """The switches and settings that a passage can name. A switch has its `values`, or none if it is a number."""

    def __init__(self, switches: Mapping[str, tuple[str, ...]], settings: Mapping[str, Any]) -> None:
        self._switches = switches
        self.settings = {name: text for name, value in settings.items() if (text := _setting_text(value))}

    def problems(self, given: str | Passage) -> Iterator[str]:
        passage = Passage(text=given) if isinstance(given, str) else given
        known = [*self._switches, *self.settings]
        for name in _FIGURE.findall(passage.text):
            if name not in known:
                yield f"has {{{name}}}, which is no switch or setting. {suggestion(name, known)}"
        for guard in passage.tested:
            name, _, value = guard.partition("=")
            values = self._switches.get(name)
            if values is None or not (value in values if values else value.isdecimal()):
                choices = [f"{name}={value}" for name, values in self._switches.items() for value in values]
                yield f"has the guard {quoted(guard)}, which is no switch with a value. {suggestion(guard, choices)}"

    def fitting(self, handout: Handout) -> Handout:
        """The handout without the passages that name what this game does not have."""
        lists = {key: tuple(each for each in getattr(handout, key) if not any(self.problems(each))) for key in LISTS}
        aims = {side: aim for side, aim in handout.aims.items() if not any(self.problems(aim))}
        return Handout(aims=aims, **lists)

    def worded(self, passages: Passages, chosen: Mapping[str, str]) -> list[str]:
        """The passages that hold with the switches as chosen, with their figures filled in."""
        true, figures = {f"{name}={value}" for name, value in chosen.items()}, self.settings | dict(chosen)
        guarded = (Passage(text=each) if isinstance(each, str) else each for each in passages)
        holding = (each for each in guarded if each.holds_in(true))
        return [_FIGURE.sub(lambda found: figures.get(found[1], found[0]), each.text) for each in holding]


def _setting_text(value: object) -> str:
    if isinstance(value, list) and all(isinstance(each, str) for each in value):
        return ", ".join(f"{at} {each}" for at, each in enumerate(value, 1))
    return str(value) if isinstance(value, int | str) else ""


def inherit(base: dict[str, Any], own: dict[str, Any], *, is_same_scenario: bool) -> None:
    """Leave in the shipped game's handout only what is still true of a club's file that extends it."""
    handout = structure(Handout, base.get("handout", {}), []) or Handout()
    changed: dict[str, Any] = {
        key: own[key] if isinstance(own.get(key), dict) else {} for key in ("switches", "settings", "attacks")
    }
    switches = {}
    for name, switch in base.get("switches", {}).items():
        if isinstance(change := changed["switches"].get(name, {}), dict):
            values = (switch | change).get("values", ())
            switches[name] = tuple(values) if isinstance(values, list) else ()
    handout = Figures(switches, base.get("settings", {}) | changed["settings"]).fitting(handout)
    if not is_same_scenario:
        handout = evolve(handout, mission=(), aims={})
    if changed["attacks"]:
        handout = evolve(handout, shooting=(), flak=())
    base["handout"] = unstructure(handout)
