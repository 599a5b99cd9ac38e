"""Check the shape of a saved run, so that damage shows on loading and not somewhere later."""

from typing import Any

from agentkit.core import Json

MAX_NESTING = 100
_NUMBER = (int, float)

# A shape is a type, a dict of shapes, or [shape] for a list. "*" is any key; "?" marks optional.
_CALL = {"id": str, "tool": str}
_FIELDS: dict[str, Json] = {
    "action": _CALL | {"args": (dict, str)},
    "approval": _CALL | {"args": dict, "reason": str},
    "decision": _CALL | {"args": dict, "approved": bool, "reason": str, "by": object},
    "started": _CALL | {"args": dict},
    "observation": {
        "tool": str,
        "text": str,
        "error": bool,
        "seconds": _NUMBER,
        "changes?": [{"path": [str]}],
        "edited_args?": dict,
        "traffic?": [dict],
    },
    "answer": {"text": str, "stop_reason": str},
    "error": {"text": str, "stop_reason": str},
    "prompt": {"id": str},
    "plan": {"steps": [{"text": str, "order": int, "status": str}]},
    "critique": {"passed": bool, "text": str},
    **{kind: {"text": str} for kind in ("thought", "text", "repair", "warning", "retry")},
}
_REQUEST = {"last_message": str, "settings": str}
_REPLY = {
    "source": str,
    "request": _REQUEST,
    "sent?": _REQUEST,
    "calls?": [_CALL | {"args": (dict, str)}],
    "repairs?": [str],
    "echo?": dict,
    "cut_off?": bool,
    **{f"{name}?": str for name in ("text", "reasoning", "model", "warning", "raw", "id")},
    "schema_error?": str,
    **{f"{name}?": _NUMBER for name in ("prompt_tokens", "completion_tokens", "seconds")},
}
_ENTRY = {
    "kind": str,
    "scope": str,
    "position": int,
    "fields": dict,
    "fingerprint": str,
    "phrases?": dict,
}
_RUN = {
    "version": int,
    "pattern": str,
    "task": str,
    "options": dict,
    "unsaved_options": [str],
    "tools": [{"name": str, "builtin": str}],
    "model": str,
    "state": dict,
    "log": [_ENTRY],
    "replies": {"*": _REPLY},
    "messages": {"*": {"after": str, "message": {"role": str}}},
    "settings": {"*": {"purpose?": str, "tools?": [dict], "stop?": [str]}},
}


def check_shape(run: Json) -> None:
    """Raise a ValueError that names the first place that is wrong."""
    _check_nesting(run)
    _check(run, _RUN, "the run")
    for number, entry in enumerate(run["log"], 1):
        if entry["fingerprint"] == entry["kind"]:  # a note, which notes.py gives its shape
            continue
        _check(entry["fields"], _FIELDS.get(entry["kind"], dict), f"log entry {number}")
        if entry["kind"] in ("reply", "prompt"):
            _check(entry, {"reply": str}, f"log entry {number}")


def has_valid_shape(kind: str, fields: Json) -> bool:
    try:
        _check(fields, _FIELDS.get(kind, dict), kind)
    except ValueError:
        return False
    return True


def _check(value: Any, shape: Any, where: str) -> None:
    expected = type(shape) if isinstance(shape, dict | list) else shape
    if not isinstance(value, expected):
        raise ValueError(f"{where} holds the wrong kind of value")
    if isinstance(shape, list):
        for number, item in enumerate(value, 1):
            _check(item, shape[0], f"item {number} of {where}")
    elif isinstance(shape, dict):
        for pattern, part in shape.items():
            for key in value if pattern == "*" else [pattern.rstrip("?")]:
                if key in value:
                    _check(value[key], part, f'"{key}" in {where}')
                elif not pattern.endswith("?"):
                    raise ValueError(f'{where} has no "{key}"')


def _check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(MAX_NESTING):
        parts = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for part in parts for item in part if isinstance(item, dict | list)]
    if level:
        raise ValueError(f"it is nested more than {MAX_NESTING} levels deep")
