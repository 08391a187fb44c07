"""From a rules file to rules that can be played."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tracker.engine.grammar import match_name
from tracker.engine.rules import Rules
from tracker.model import limits
from tracker.model.errors import Refusal
from tracker.model.structure import Fault, strictly, structure
from tracker.model.text import clean, listing, quoted, whole_number
from tracker.rulebook.games import part_of
from tracker.rulebook.schema import VERBS, Rulebook, Switch


def rules_class(book: Rulebook) -> type[Rules]:
    kind: type[Rules] = part_of(book.procedure, "rules")
    return kind


def read_rules(path: Path) -> Rulebook:
    """A checked rulebook, or a refusal that lists every fault."""
    from tracker.rulebook.checks import describe_fault, find_faults
    from tracker.rulebook.library import read_document

    faults: list[Fault] = []
    book = structure(Rulebook, read_document(path, faults), faults)
    assert book is not None, "a document is always a table"
    kind, misread = rules_class(book), {fault.where for fault in faults}
    # A value that could not be read is missing from the book. That is not a second fault.
    misread |= {where[:-1] for where in misread if where and where[-1] in (*VERBS, "text")}
    calls = part_of(book.procedure, "procedure").calls
    found = (*find_faults(book, calls, sheets=kind.needs_sheets), *kind.find_faults(book))
    faults += [fault for fault in found if not (fault.is_omission and fault.where in misread)]
    if faults:
        lines = dict.fromkeys(clean(describe_fault(path, fault)) for fault in faults[: limits.FAULTS_REPORTED])
        more = "\n…and more." if len(faults) > limits.FAULTS_REPORTED else ""
        raise Refusal("\n".join(lines) + more)
    return book


def saved_rules(document: dict[str, Any], switches: dict[str, str]) -> Rules:
    """The rules in a game file, which were checked when the game began."""
    book = strictly(Rulebook, document)
    return rules_class(book)(book, switches)


def choose_switches(book: Rulebook, chosen: Mapping[str, str]) -> dict[str, str]:
    switches = {name: default_of(switch) for name, switch in book.switches.items()}
    for word, text in chosen.items():
        name, value = match_name(word, "switch", book.switches), text.strip().lower()
        switch, number = book.switches[name], whole_number(value)
        if switch.range and number is not None and switch.range[0] <= number <= switch.range[1]:
            switches[name] = str(number)
        elif value in switch.values:
            switches[name] = value
        else:
            allowed = "a number from {} to {}".format(*switch.range) if switch.range else listing(switch.values, "or")
            raise Refusal(f"The switch {name} can be {allowed}, not {quoted(text)}.")
    return switches


def default_of(switch: Switch) -> str:
    return switch.values[0] if switch.values else str(switch.default)
