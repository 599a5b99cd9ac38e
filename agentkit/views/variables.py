"""A paused pattern's variables, as a debugger shows them, with what has just changed marked."""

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
from agentkit.views.markup import escape, heading, muted

MAX_CHARACTERS, MAX_ITEMS, MAX_FIELDS, MAX_VARIABLES = 90, 3, 4, 30
_SECRET = re.compile(r"(api_?key|secret|password|token)$", re.IGNORECASE)
_ROW = "padding:1px 6px;border-left:4px solid "
_CHANGED, _SAME = "#2e9e44;background:#2e9e4418", "transparent"
_TEXT = (
    "white-space:pre-wrap;overflow-wrap:break-word;word-break:normal;margin:0;padding:0 0 0 2ch;"
    "text-indent:-2ch;background:none;border:0;color:inherit;"
    "font:.9em/1.35 ui-monospace,Consolas,monospace"
)

Summaries = Mapping[str, str]  # for each variable, a short account of its value


def glance_at(frames: Sequence[FrameType]) -> Summaries:
    """As text, since the values change later. The innermost generator's come first, and win."""
    summaries: dict[str, str] = {}
    for frame in reversed(frames):
        for name, value in frame.f_locals.items():
            if (
                name not in summaries
                and not name.startswith("_")
                and len(summaries) < MAX_VARIABLES
            ):
                summaries[name] = "•••" if _SECRET.search(name) else _summary(value)
    return summaries


def variables_html(now: Summaries, before: Summaries) -> str:
    """What has changed comes first, so that it is seen with no scrolling."""
    changed = [name for name in now if before and now[name] != before.get(name)]
    rows = [_row(name, now[name], True) for name in changed]
    rows += [_row(name, now[name], False) for name in now if name not in changed]
    title = heading(gettext("Variables"))
    return f'<div class="ak-variables">{title}{"".join(rows)}</div>' if now else ""


def _row(name: str, value: str, has_changed: bool) -> str:
    first, *more = escape(value).split("\n")
    mark = f" {muted(gettext('changed'))}" * has_changed
    lines = [f"<b>{escape(name)}</b>{mark} = {first}", *more]
    shown = "".join(f'<pre style="{_TEXT}">{line}</pre>' for line in lines)
    look = f'style="{_ROW}{_CHANGED if has_changed else _SAME}"'
    return f'<div class="ak-variable{" ak-changed" * has_changed}" {look}>{shown}</div>'


def _summary(value: Any, depth: int = 0) -> str:
    """No `__repr__` of a student's is called: it might be slow, or fail."""
    if isinstance(value, str):
        text = hide_keys(value[: 10 * MAX_CHARACTERS])
        cut = text[:MAX_CHARACTERS] + "…" * (len(text) > MAX_CHARACTERS)
        return json.dumps(cut, ensure_ascii=False)
    if value is None or type(value) in (bool, float) or (type(value) is int and abs(value) < 1e99):
        return repr(value)
    if isinstance(value, Tool):
        return value.name
    if depth > 2:
        return "…"
    if isinstance(value, Reply):
        return f"Reply({_summary(value.text or value.calls, depth + 1)})"
    if isinstance(value, Result):
        return f"Result({_summary(value.text)})"
    if type(value) is dict and isinstance(value.get("role"), str):
        return (
            f"{value['role']:.20}: {_summary(value.get('content') or value.get('tool_calls'), 1)}"
        )
    if type(value) is dict:
        pairs = islice(value.items(), MAX_FIELDS)
        shown = [f"{_summary(key, 3)}: {_summary(item, depth + 1)}" for key, item in pairs]
        return f"{{{', '.join(shown + ['…'] * (len(value) > MAX_FIELDS))}}}"
    if type(value) in (list, tuple, set):
        return _items(value, depth)
    if is_dataclass(type(value)):
        named = [
            (each.name, getattr(value, each.name, None)) for each in fields(value) if each.repr
        ]
        shown = [f"{name}={_summary(item, depth + 1)}" for name, item in named if _is_set(item)]
        return f"{type(value).__name__}({', '.join(shown[:MAX_FIELDS])})"
    return f"<{type(value).__name__}>"


def _items(values: Any, depth: int) -> str:
    """The newest, which is where a conversation or a plan grows."""
    if isinstance(values, set):
        newest = sorted(_summary(item, depth + 1) for item in islice(values, 50))[-MAX_ITEMS:]
    else:
        newest = [_summary(item, depth + 1) for item in values[-MAX_ITEMS:]]
    if len(values) <= MAX_ITEMS and sum(map(len, newest)) < MAX_CHARACTERS // 2:
        return f"[{', '.join(newest)}]"
    numbered = enumerate(newest, len(values) - len(newest))
    return f"[…] × {len(values)}" + "".join(f"\n [{number}] {item}" for number, item in numbered)


def _is_set(value: object) -> bool:
    return value is not None and not (type(value) in (str, list, dict) and not value)
