"""Explain how a request differs from an earlier one, which a log or a recording holds."""

import json
import re
from typing import Any

from agentkit.core import Ask, Call, Event, Message, Phrase, join_phrases
from agentkit.core.messages import text_in

CONTEXT_CHARS = 40  # how much is quoted on each side of a change
CHANGE_CHARS = 120  # a longer change is shortened in the middle


def describe_mismatch(logged: Event, request: object) -> Phrase:
    """Say why a log's entry is not for the request that a pattern now makes at its place."""
    if isinstance(request, Ask) and logged.kind in ("reply", "prompt") and logged.request:
        difference = difference_between(logged.request, request)
    elif isinstance(request, Call) and logged.kind == "action":
        before = f"{logged.tool}({_as_json(logged.args)})"
        now = f"{request.tool}({_as_json(request.args)})"
        difference = _describe_change(Phrase("the call"), before, now)
    else:
        difference = Phrase(
            "The log has a {kind} where the pattern now yields {request}.",
            kind=logged.kind,
            request=type(request).__name__,
        )
    return Phrase(
        "The pattern no longer does what the log says. {difference}\n"
        "`run.go_live()` keeps what still matches and goes on live from there.",
        difference=difference,
    )


def difference_between(old: Ask, new: Ask) -> Phrase:
    """Describe the first change in the messages, and each setting that has changed, in lines."""
    lines = [_change_in_messages(old.messages, new.messages)]
    old_parts, new_parts = old.content(), new.content()
    for name in old_parts | new_parts:
        before, now = old_parts.get(name), new_parts.get(name)
        if name != "messages" and _as_json(before) != _as_json(now):
            field, before, now = _changed_field(name, before, now)
            lines.append(_describe_change(f"`{field}`", before, now))
    return join_phrases(lines, "\n")


def changed_span(old: Any, new: Any) -> tuple[int, Any, Any]:
    """Remove the start and the end that two texts or lists share.

    Return the length of that start, and what is left of each.
    """
    start = _shared_length(old, new)
    end = _shared_length(old[start:][::-1], new[start:][::-1])
    return start, old[start : len(old) - end], new[start : len(new) - end]


def _shared_length(old: Any, new: Any) -> int:
    pairs = enumerate(zip(old, new, strict=False))
    return next((index for index, (a, b) in pairs if a != b), min(len(old), len(new)))


def _change_in_messages(old: list[Message], new: list[Message]) -> str:
    start, removed, added = changed_span(old, new)
    if not (removed or added):
        return ""
    first = (added or removed)[0]
    place = Phrase("message {number} ({role})", number=start + 1, role=first["role"])
    if not removed:
        line = Phrase("This request adds {place}: «{text}»", place=place, text=_quote(first))
    elif not added:
        line = Phrase("This request lacks {place}: «{text}»", place=place, text=_quote(first))
    elif text_in(removed[0]) != text_in(first):
        line = _describe_change(place, text_in(removed[0]), text_in(first))
    else:
        field, before, now = _changed_field("", removed[0], first)
        line = _describe_change(join_phrases([place, f"`{field[1:]}`"], ", "), before, now)
    if max(len(removed), len(added)) > 1:
        return join_phrases([line, Phrase("Later messages differ too.")], "\n")
    return line


def _changed_field(name: str, old: Any, new: Any) -> tuple[str, str, str]:
    """Find the first change in two JSON values. Return its dotted name, and both its texts."""
    if isinstance(old, list) and isinstance(new, list):
        old_names, new_names = _names_in(old), _names_in(new)
        if old_names != new_names:
            return name, ", ".join(old_names), ", ".join(new_names)
        if len(old) == len(new):
            keys = old_names or [str(index) for index in range(len(old))]
            old, new = dict(zip(keys, old, strict=True)), dict(zip(keys, new, strict=True))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            if _as_json(old.get(key)) != _as_json(new.get(key)):
                return _changed_field(f"{name}.{key}", old.get(key), new.get(key))
    if isinstance(old, str) and isinstance(new, str):
        return name, old, new
    return name, _as_json(old), _as_json(new)


def _names_in(items: list[Any]) -> list[str]:
    """Return the names in a list of tools, or no names if it is any other list."""
    has_names = all(isinstance(item, dict) and "name" in item for item in items)
    return [str(item["name"]) for item in items] if has_names else []


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def _describe_change(place: str, old: str, new: str) -> Phrase:
    """Quote both texts, one above the other, with the changed words between « and »."""
    start, removed, added = changed_span(_words(old), _words(new))
    head = "".join(_words(old)[:start])
    tail = old[len(head) + len("".join(removed)) :]
    head = head if len(head) <= CONTEXT_CHARS else "…" + head[-CONTEXT_CHARS:]
    tail = tail if len(tail) <= CONTEXT_CHARS else tail[:CONTEXT_CHARS] + "…"
    return Phrase(
        "There is a change in {place}:\n  was: {old}\n  now: {new}",
        place=place,
        old=_on_one_line(f"{head}«{_shortened(''.join(removed))}»{tail}"),
        new=_on_one_line(f"{head}«{_shortened(''.join(added))}»{tail}"),
    )


def _words(text: str) -> list[str]:
    """Split a text into words and single other characters, such as spaces or Chinese ones."""
    return re.findall(r"[A-Za-z0-9À-ӿ]+|.", text, re.DOTALL)


def _quote(message: Message) -> str:
    return _on_one_line(_shortened(text_in(message)))


def _shortened(text: str) -> str:
    half = CHANGE_CHARS // 2
    return text if len(text) <= CHANGE_CHARS else f"{text[:half]}…{text[-half:]}"


def _on_one_line(text: str) -> str:
    """Write line breaks and invisible characters as Python does, since they may be the change."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)
