"""A paused pattern's variables, shown as in a debugger, with the latest changes marked."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from itertools import islice
from types import FrameType
from typing import Any

from agentkit.core import Reply, Result, Tool
from agentkit.host.keys import hide_keys
from agentkit.host.language import gettext
from agentkit.views.markup import escape, heading, muted, shorten

MAX_VARIABLES = 30
MAX_CHARACTERS = 90  # of a string
MAX_ITEMS = 3  # of a list
MAX_FIELDS = 4  # of a dict or a dataclass
MAX_DEPTH = 2  # of containers inside containers
_SECRET_NAME = re.compile(r"(api_?key|secret|password|token)$", re.IGNORECASE)
_ROW_STYLE = "padding:1px 6px;border-left:4px solid "
_CHANGED_STYLE = _ROW_STYLE + "#2e9e44;background:#2e9e4418"
_UNCHANGED_STYLE = _ROW_STYLE + "transparent"
_TEXT_STYLE = (
    "white-space:pre-wrap;overflow-wrap:break-word;word-break:normal;margin:0;padding:0 0 0 2ch;"
    "text-indent:-2ch;background:none;border:0;color:inherit;"
    "font:.9em/1.35 ui-monospace,Consolas,monospace"
)

Summaries = Mapping[str, str]  # for each variable's name, a short description of its value


def summarise_variables(frames: Sequence[FrameType]) -> Summaries:
    """Summarise the frames' variables as text, because the values themselves will change.

    The innermost generator's variables come first, and hide outer ones of the same name.
    """
    summaries: dict[str, str] = {}
    for frame in reversed(frames):
        for name, value in frame.f_locals.items():
            if name in summaries or name.startswith("_") or len(summaries) == MAX_VARIABLES:
                continue
            summaries[name] = "•••" if _SECRET_NAME.search(name) else _summary(value)
    return summaries


def variables_html(now: Summaries, before: Summaries) -> str:
    """Draw the variables. Those that have changed come first, to be seen without scrolling."""
    if not now:
        return ""
    changed = [name for name in now if before and now[name] != before.get(name)]
    rows = [_row(name, now[name], has_changed=True) for name in changed]
    rows += [_row(name, now[name], has_changed=False) for name in now if name not in changed]
    return f'<div class="ak-variables">{heading(gettext("Variables"))}{"".join(rows)}</div>'


def _row(name: str, summary: str, has_changed: bool) -> str:
    label = f"<b>{escape(name)}</b>"
    attributes = f'class="ak-variable" style="{_UNCHANGED_STYLE}"'
    if has_changed:
        label += f" {muted(gettext('changed'))}"
        attributes = f'class="ak-variable ak-changed" style="{_CHANGED_STYLE}"'
    lines = f"{label} = {escape(summary)}".split("\n")
    html = "".join(f'<pre style="{_TEXT_STYLE}">{line}</pre>' for line in lines)
    return f"<div {attributes}>{html}</div>"


def _summary(value: Any, depth: int = 0) -> str:
    """Describe a value briefly. A student's `__repr__` is never called: it might hang or fail."""
    if isinstance(value, str):
        text = hide_keys(value[: 10 * MAX_CHARACTERS])  # before the cut, which might split a key
        return json.dumps(shorten(text, MAX_CHARACTERS), ensure_ascii=False)
    if value is None or type(value) in (bool, float) or (type(value) is int and abs(value) < 1e99):
        return repr(value)
    if isinstance(value, Tool):
        return value.name
    if depth > MAX_DEPTH:
        return "…"
    if isinstance(value, Reply):
        return f"Reply({_summary(value.text or value.calls, depth + 1)})"
    if isinstance(value, Result):
        return f"Result({_summary(value.text)})"
    if type(value) is dict:
        return _dict_summary(value, depth)
    if type(value) in (list, tuple, set):
        return _list_summary(value, depth)
    if is_dataclass(type(value)):
        return _dataclass_summary(value, depth)
    return f"<{type(value).__name__}>"


def _dict_summary(value: dict[Any, Any], depth: int) -> str:
    if isinstance(value.get("role"), str):  # a message
        content = value.get("content") or value.get("tool_calls")
        return f"{value['role']:.20}: {_summary(content, 1)}"
    items = [
        f"{_summary(key, MAX_DEPTH + 1)}: {_summary(item, depth + 1)}"
        for key, item in islice(value.items(), MAX_FIELDS)
    ]
    if len(value) > MAX_FIELDS:
        items.append("…")
    return "{" + ", ".join(items) + "}"


def _list_summary(values: Any, depth: int) -> str:
    """Describe the last few items, because a conversation or a plan grows at its end."""
    if isinstance(values, set):
        last = sorted(_summary(item, depth + 1) for item in islice(values, 50))[-MAX_ITEMS:]
    else:
        last = [_summary(item, depth + 1) for item in values[-MAX_ITEMS:]]
    if len(values) <= MAX_ITEMS and sum(map(len, last)) < MAX_CHARACTERS // 2:
        return f"[{', '.join(last)}]"
    numbered = enumerate(last, len(values) - len(last))
    return f"[…] × {len(values)}" + "".join(f"\n [{index}] {item}" for index, item in numbered)


def _dataclass_summary(value: Any, depth: int) -> str:
    items = []
    for field in fields(value):
        item = getattr(value, field.name, None)
        if field.repr and not _is_empty(item):
            items.append(f"{field.name}={_summary(item, depth + 1)}")
    return f"{type(value).__name__}({', '.join(items[:MAX_FIELDS])})"


def _is_empty(value: object) -> bool:
    return value is None or (type(value) in (str, list, dict) and not value)
