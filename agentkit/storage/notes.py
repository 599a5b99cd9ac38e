"""Give a student's note, which may hold anything, the shape that views and saved runs expect."""

import json
from dataclasses import replace
from typing import Any

from agentkit.core import Event, Json
from agentkit.storage.checks import has_valid_shape

_RUNNER_KINDS = ("approval", "decision", "started", "prompt", "reply")  # no note may pass for these


def normalise_note(entry: Event) -> Event:
    """Return the entry with fields that suit its kind.

    A student's note may have the name of one of our kinds, but other fields. If they cannot be
    converted, the note becomes a kind of its own, such as "own plan".
    """
    if not entry.is_note:
        return entry
    if entry.kind not in _RUNNER_KINDS:
        if has_valid_shape(entry.kind, entry.fields):
            return entry
        fields = {name: _convert_field(name, value) for name, value in entry.fields.items()}
        if has_valid_shape(entry.kind, fields):
            return replace(entry, fields=fields)
    return replace(entry, kind=f"own {entry.kind}")


def _convert_field(name: str, value: Any) -> Any:
    if name in ("text", "stop_reason", "tool"):
        return _as_text(value)
    if name in ("passed", "error"):
        return bool(value)
    if name == "steps":
        return _as_plan_steps(value)
    return value


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _as_plan_steps(value: Any) -> list[Json]:
    items = value if isinstance(value, list) else [value]
    steps = []
    for order, item in enumerate(items, 1):
        fields = item if isinstance(item, dict) else {"text": item}
        text = _as_text(fields.get("text", fields))
        steps.append({"order": order, "status": "waiting", **fields, "text": text})
    return steps
