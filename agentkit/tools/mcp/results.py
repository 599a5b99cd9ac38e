"""From an MCP server's reply to a tool's result."""

import json
from typing import Any

from agentkit.core import Json, Result
from agentkit.core.result import value_in
from agentkit.tools.results import structure_in


def result_from(reply: Any, traffic: list[Json]) -> Result:
    """Join the reply's text and its data. Data that only repeats the text is given once."""
    parts = [_text_of(part) for part in reply.content]
    text = "\n".join(parts)
    if (data := reply.structured_content) is None:
        value = structure_in(text)
    else:
        # An SDK wraps a plain value, as in {"result": 3}, since the data must be an object.
        value = data["result"] if isinstance(data, dict) and data.keys() == {"result"} else data
        if not _repeats_the_text(data, parts):
            text = f"{text}\n{json.dumps(data, ensure_ascii=False)}".strip()
    return Result(text or "(The result is empty.)", reply.is_error, traffic=traffic, value=value)


def _text_of(part: Any) -> str:
    content = getattr(part, "resource", part)
    if (text := getattr(content, "text", None)) is not None:
        return str(text)
    return str(getattr(part, "uri", "")) or f"({part.type}, which is not text)"


def _repeats_the_text(data: Any, parts: list[str]) -> bool:
    values = [value_in(part) for part in parts]
    spellings = [*parts, *values, parts, values]
    inside = list(data.values()) if isinstance(data, dict) and len(data) == 1 else []
    return bool(parts) and any(each in spellings for each in [data, *inside])
