"""Games saved in an earlier format. Their lines stay on disk as they are, and are put into today's terms when read."""

from collections.abc import Sequence

from tracker.engine.actions.common import Note
from tracker.engine.command import Command
from tracker.engine.event_log import events_of
from tracker.engine.grammar import Groups
from tracker.engine.play import Cause, Change, Row
from tracker.engine.rules import Rules
from tracker.journal.history import History
from tracker.journal.records import ActionRecord, JsonLine
from tracker.model.events import Code, Event
from tracker.model.log import Entry
from tracker.model.patches import Patch
from tracker.model.state import State
from tracker.model.text import name_key

_TONES = {"lost": "bad", "through": "good"}
_PLOESTI_SIDES = {"US": ["b-24"], "Axis": ["avia-b534", "me-109", "ju-88", "me-110"]}
_OPEN, _SET_ASIDE = -1, -2
"""Format 1 had these two drafts, with no ids."""


class Migration:
    """Brings the lines of a game that was begun in format 1 or 2 up to date."""

    def __init__(self, header: JsonLine) -> None:
        self._format_1 = _Format1(header) if header["format"] == 1 else None
        self._spellings: dict[str, str] = {}
        self._given: dict[str, set[str]] = {}
        self._members: dict[str, set[int]] = {}
        """Every stand that has been in each group."""
        self._upgrade(header["state"])

    def upgraded(self, record: JsonLine, format_: int, history: History) -> list[JsonLine]:
        records = self._format_1.upgraded(record, history) if self._format_1 and format_ == 1 else [record]
        for each in records:
            if each["is"] == "action":
                self._upgrade(each["patch"])
            elif each["is"] == "correction":
                for changed in each["changed"]:
                    self._upgrade(changed["patch"])
            elif each["is"] == "draft" and (rolled := [die[2] for die in each.get("answers", ()) if die[4]]):
                each |= {"stream": str(history.changes), "rolled": rolled}
        return records

    def groups_meant(self, action: ActionRecord) -> Groups:
        """For an action that did not keep its stands: those of each group for which its log has a line, largest first.

        The state before the action will not do, because a correction may have changed a group and passed it over.
        """
        # One that a neighbour's explosion takes before its own turn has no line but that of its loss.
        lines = (entry for entry in action.record["log"] if not entry.get("depth") or entry.get("kind") == "loss")
        logged = {entry.get("number") for entry in lines}
        meant = {name: tuple(sorted(stands & logged)) for name, stands in self._members.items() if stands & logged}
        return dict(sorted(meant.items(), key=lambda item: -len(item[1])))

    def _upgrade(self, patch: Patch) -> None:
        given: dict[str, set[str]] = {}
        for stand, values in patch.get("aircraft", {}).items():
            if values.get("group"):
                self._members.setdefault(values["group"], set()).add(int(stand))
            if "player" in values:
                values["player_id"] = name_key(name := values.pop("player"))
                given.setdefault(name, set()).add(stand)
        if given:
            self._identify_players(patch, given)

    def _identify_players(self, patch: Patch, given: dict[str, set[str]]) -> None:
        """A player was only a name on each aircraft. His id is what `player` would give him now."""
        for name, stands in given.items():
            if id_ := name_key(name):
                if stands >= self._given.setdefault(id_, set()):
                    self._spellings[id_] = name
                self._given[id_] |= stands
                patch.setdefault("players", {})[id_] = self._spellings[id_]


def recovered_events(rules: Rules, action: ActionRecord, command: Command, before: State, after: State) -> list[Event]:
    """For an action that recorded none: from its patch, its rolls on tables, and whom its command names."""
    tables = {table.purpose or name: name for name, table in rules.book.tables.items()}
    conditions = {rule.text or name: name for name, rule in rules.book.conditions.items()}
    actors = [stands.numbers[0] for stands in command.named("actor") if command.named("target")]
    trail: list[Change | Event] = []
    chain, rows, fallen = list[Entry](), dict[int, tuple[Row, ...]](), set[int]()
    for entry in action.entries:
        chain = [*(each for each in chain if each.depth < entry.depth), entry]
        rolled = (each for each in chain if each.faces and each.purpose in tables)
        led_here = tuple(Row(each.number or 0, tables[each.purpose], each.text) for each in rolled)
        if entry.number is not None and entry.faces and entry.purpose in tables:
            trail.append(Event(Code.TABLE, after.turn, entry.number, tables[entry.purpose], text=entry.text))
        if entry.number is not None and entry.results and entry.number not in fallen:
            rows[entry.number] = led_here
        if entry.number is not None and entry.kind == "loss":
            fallen.add(entry.number)
    if isinstance(command, Note):
        trail.append(Event(Code.NOTE, after.turn, text=command.text))
    for number, aircraft in after.aircraft.items():
        if aircraft is not before.aircraft.get(number) or (aircraft.conditions and after.turn != before.turn):
            ended_by = aircraft.losses[-1].cause if number in fallen and aircraft.losses else ""
            by = next((actor for actor in actors if actor != number), None)
            trail.append(Change(after, number, Cause(by, condition=conditions.get(ended_by, "")), rows.get(number, ())))
    return [event._replace(action=action.id) for event in events_of(rules, before, trail)]


class _Format1:
    """Puts format 1's lines into format 2's terms."""

    def __init__(self, header: JsonLine) -> None:
        self._lost: set[str] = set()
        self._crashed: set[str] = set()
        self._set_aside = ""
        is_ploesti = header["rules"].get("source", "").startswith("Ploesti rules")
        self._sides = _PLOESTI_SIDES if is_ploesti else {}
        header["rules"]["sides"] = {side: {"types": types} for side, types in self._sides.items()}
        self._upgrade(header["state"], [])
        # Format 1 knew these conditions by their names.
        for name, rule in header["rules"]["conditions"].items():
            if name in _TONES:
                rule["tone"] = _TONES[name]
            if name == "burning":
                rule["hazard"] = True

    def upgraded(self, record: JsonLine, history: History) -> list[JsonLine]:
        if record["is"] == "action":
            self._upgrade(record["patch"], history.timeline)
        elif record["is"] == "correction":
            return [self._correction(record, history.actions)]
        elif record["is"] == "draft":
            return self._drafts(record)
        return [record]

    def _correction(self, record: JsonLine, standing: list[ActionRecord]) -> JsonLine:
        """It wrote out every later action that still applied."""
        earlier, tail = standing[: record["start"]], standing[record["start"] :]
        *changed, action = record["actions"]
        for each in changed:
            self._upgrade(each["patch"], earlier)
            earlier.append(ActionRecord(each))
        struck = tail.pop(0).id if action["command"].lower().startswith("strike") else None
        kept = {each["id"] for each in changed}
        changed += [each.dropped().record for each in tail if each.id not in kept]
        return {"is": "correction", "struck": struck, "changed": changed, "action": action}

    def _drafts(self, record: JsonLine) -> list[JsonLine]:
        records: list[JsonLine] = [{"is": "draft", "id": _OPEN}]
        if record["command"].lower() == self._set_aside:
            records.append({"is": "draft", "id": _SET_ASIDE})
        if record["answers"] and record["set_aside"]:
            self._set_aside = record["command"]
            records.append({**record, "id": _SET_ASIDE, "parked": True, "lapses": True})
        elif record["answers"]:
            records.append({**record, "id": _OPEN})
        return records

    def _upgrade(self, patch: Patch, earlier: Sequence[ActionRecord]) -> None:
        if "facts" in patch:
            patch["own"] = patch.pop("facts")
            if patch["own"].pop("ended", False):
                patch["ended"] = ""
        for key, values in patch.get("aircraft", {}).items():
            for side, types in self._sides.items():
                if values.get("type") in types:
                    values["side"] = side
            credit = values.get("blame", {}).pop("lost", None)
            if lost := values.get("conditions", {}).get("lost"):
                known = _losses(key, earlier) if key in self._lost else []
                values["losses"] = known or [{"victim": int(key), "turn": lost["since"], "by": credit}]
                self._lost.add(key)
            elif "conditions" in values and key in self._lost:
                values["losses"] = []
            if "facts" in values:
                self._upgrade_facts(key, values, earlier)

    def _upgrade_facts(self, key: str, values: Patch, earlier: Sequence[ActionRecord]) -> None:
        own = values["own"] = values.pop("facts")
        guns = [name for name in own if name.startswith("fired_")]
        values["fired"] = {name.removeprefix("fired_"): own.pop(name) for name in guns}
        if crashes := own.pop("crashes", None):
            known = _losses(key, earlier) if key in self._crashed else []
            # A crash sets the first repair roll two turns on.
            turn = own.get("repair_from", 2) - 2
            values["losses"] = known + [{"victim": int(key), "turn": turn, "by": by} for by in crashes[len(known) :]]
            self._crashed.add(key)


def _losses(key: str, earlier: Sequence[ActionRecord]) -> list[Patch]:
    for action in reversed(earlier):
        if "losses" in (values := action.patch.get("aircraft", {}).get(key, {})):
            return list(values["losses"])
    return []
