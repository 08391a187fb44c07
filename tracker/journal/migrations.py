"""Reading format 1. Its lines stay on disk as they are, and are put into today's terms as they are read."""

from collections.abc import Sequence

from tracker.journal.history import History
from tracker.journal.records import ActionRecord, JsonLine
from tracker.model.patches import Patch

_TONES = {"lost": "bad", "through": "good"}
_PLOESTI_SIDES = {"US": ["b-24"], "Axis": ["avia-b534", "me-109", "ju-88", "me-110"]}
_OPEN, _SET_ASIDE = -1, -2
"""Format 1 had these two drafts, with no ids."""


class Upgrader:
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
