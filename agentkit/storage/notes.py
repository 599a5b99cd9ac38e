"""A student's note may hold anything. This gives it the shape that views and saved runs expect."""

import json
from dataclasses import replace
from typing import Any

from agentkit.core import Event, Json
from agentkit.storage.checks import has_valid_shape

_RUNNER_KINDS = ("approval", "decision", "started", "prompt", "reply")


def fitted(entry: Event) -> Event:
    """A note that only shares its name with one of our kinds becomes a kind of its own."""
    if entry.fingerprint != entry.kind:  # it is no note
        return entry
    if entry.kind not in _RUNNER_KINDS:
        if has_valid_shape(entry.kind, entry.fields):
            return entry
        if has_valid_shape(entry.kind, mended := _convert_fields(entry.fields)):
            return replace(entry, fields=mended)
    return replace(entry, kind=f"own {entry.kind}")


def _convert_fields(fields: Json) -> Json:
    menders = {
        **dict.fromkeys(("text", "stop_reason", "tool"), _text),
        **dict.fromkeys(("passed", "error"), bool),
        "steps": _steps,
    }
    return {name: menders[name](v) if name in menders else v for name, v in fields.items()}


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _steps(steps: Any) -> list[Json]:
    listed = steps if isinstance(steps, list) else [steps]
    given = [step if isinstance(step, dict) else {"text": step} for step in listed]
    return [
        {"order": order, "status": "waiting"} | step | {"text": _text(step.get("text", step))}
        for order, step in enumerate(given, 1)
    ]
