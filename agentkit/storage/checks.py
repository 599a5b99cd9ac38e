"""Check the shape of a saved run, so that damage is found when it is loaded, and not later."""

from typing import Any

from agentkit.core import Json, Phrase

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
    "cached_tokens?": _NUMBER,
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
    "budget?": {"*": _NUMBER},
    "prices?": {"*": {"input": _NUMBER, "output": _NUMBER, "cached_input?": _NUMBER}},
    "log": [_ENTRY],
    "replies": {"*": _REPLY},
    "messages": {"*": {"after": str, "message": {"role": str}}},
    "settings": {"*": {"purpose?": str, "tools?": [dict], "stop?": [str]}},
}


def check_shape(run: Json) -> None:
    """Raise a ValueError that names the first place that is wrong."""
    _check_nesting(run)
    _check(run, _RUN, Phrase("the run"))
    for number, entry in enumerate(run["log"], 1):
        if entry["fingerprint"] == entry["kind"]:  # a note, whose shape notes.py takes care of
            continue
        place = Phrase("log entry {number}", number=number)
        _check(entry["fields"], _FIELDS.get(entry["kind"], dict), place)
        if entry["kind"] in ("reply", "prompt"):
            _check(entry, {"reply": str}, place)


def has_valid_shape(kind: str, fields: Json) -> bool:
    """Say whether these fields are right for an event of this kind."""
    try:
        _check(fields, _FIELDS.get(kind, dict), kind)
    except ValueError:
        return False
    return True


def _check(value: Any, shape: Any, place: str, path: tuple[int | str, ...] = ()) -> None:
    """Check a value and all that is in it. `path` leads from `place` down to the value."""
    expected_type = type(shape) if isinstance(shape, dict | list) else shape
    if not isinstance(value, expected_type):
        raise ValueError(
            Phrase("{place} holds the wrong kind of value", place=_describe(place, path))
        )
    if isinstance(shape, list):
        for number, item in enumerate(value, 1):
            _check(item, shape[0], place, (*path, number))
    elif isinstance(shape, dict):
        for rule, item_shape in shape.items():
            keys = list(value) if rule == "*" else [rule.rstrip("?")]
            for key in keys:
                if key in value:
                    _check(value[key], item_shape, place, (*path, key))
                elif not rule.endswith("?"):
                    raise ValueError(
                        Phrase('{place} has no "{key}"', place=_describe(place, path), key=key)
                    )


def _describe(place: str, path: tuple[int | str, ...]) -> str:
    """Put a path into words, such as: item 2 of "log" in the run."""
    for step in path:
        if isinstance(step, int):
            place = Phrase("item {number} of {place}", number=step, place=place)
        else:
            place = Phrase('"{key}" in {place}', key=step, place=place)
    return place


def _check_nesting(run: Json) -> None:
    """Go down one level at a time, since recursion would itself fail on a very deep value."""
    level: list[Any] = [run]
    for _ in range(MAX_NESTING):
        children: list[Any] = []
        for container in level:
            children.extend(container.values() if isinstance(container, dict) else container)
        level = [child for child in children if isinstance(child, dict | list)]
    if level:
        raise ValueError(Phrase("it is nested more than {limit} levels deep", limit=MAX_NESTING))
