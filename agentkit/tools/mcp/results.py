"""Turn an MCP server's reply into a tool's Result."""

import json
from typing import Any

from agentkit.core import Json, Phrase, Result
from agentkit.core.result import value_in
from agentkit.tools.results import structure_in


def result_from(reply: Any, traffic: list[Json]) -> Result:
    """Join the reply's text and its data. Data that only repeats the text is given once."""
    parts = [_text_of(part) for part in reply.content]
    text = "\n".join(parts)
    data = reply.structured_content
    if data is None:
        value = structure_in(text)
    else:
        # An SDK wraps a plain value, as in {"result": 3}, since the data must be an object.
        value = data["result"] if isinstance(data, dict) and data.keys() == {"result"} else data
        if not _repeats_the_text(data, parts):
            text = f"{text}\n{json.dumps(data, ensure_ascii=False)}".strip()
    text = text or Phrase("(The result is empty.)")
    return Result(text, reply.is_error, traffic=traffic, value=value)


def _text_of(part: Any) -> str:
    content = getattr(part, "resource", part)
    if (text := getattr(content, "text", None)) is not None:
        return str(text)
    return str(getattr(part, "uri", "")) or f"({part.type}, which is not text)"


def _repeats_the_text(data: Any, parts: list[str]) -> bool:
    """Say whether the text already holds the data, or the only field of the data."""
    if not parts:
        return False
    values = [value_in(part) for part in parts]
    readings = [*parts, *values, parts, values]  # one part or all of them, as text or as JSON
    if data in readings:
        return True
    return isinstance(data, dict) and len(data) == 1 and next(iter(data.values())) in readings
