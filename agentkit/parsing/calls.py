"""Recover tool calls that a model wrote as text, where its server should have parsed them."""

import re
from collections.abc import Sequence

from agentkit.core import Call, Json
from agentkit.parsing.actions import ARGUMENT_KEYS, action_from_json, as_arguments, find_tool
from agentkit.parsing.near_json import Unreadable, parse_json

_OBJECT = re.compile(r"(?:<function=([\w.\-]+)>\s*|\[TOOL_CALLS\]([\w.\-]+)(?:\[ARGS\])?)?\{")
_TOOL_NAME = re.compile(r"""["'](?:name|tool)["']\s*:\s*["']([^"']+)""")
_WRAPPING = re.compile(
    r"</?tool_calls?>|</function>|\[TOOL_CALLS\]|<\|\w+\|>|```\w*|^Action:", re.M
)
MOST_OBJECTS = 100


def calls_in_text(text: str, tools: Sequence[Json]) -> tuple[list[Call], str]:
    """Return the calls, and what the model said before them."""
    calls: list[Call] = []
    said, rest = "", text
    for _ in range(MOST_OBJECTS):
        if not (match := _OBJECT.search(rest)):
            break
        if not calls:
            said = text[: len(text) - len(rest) + match.start()]
        elif re.search("observation|<tool_response>", rest[: match.start()], re.IGNORECASE):
            break  # what follows rests on a result that the model made up
        source, name = rest[match.end() - 1 :], match[1] or match[2]
        try:
            value, rest, _ = parse_json(source)
            calls += _calls_in({"name": name, "args": value} if name else value, tools)
        except Unreadable:
            named = _TOOL_NAME.search(source)
            if tool := find_tool(name or (named[1] if named else ""), tools):
                calls.append(Call(tool["name"], source))  # as text, so it is refused and not run
                break
            rest = source[1:]
    return (calls, _WRAPPING.sub("", said).strip(" \n[")) if calls else ([], text)


def _calls_in(value: Json, tools: Sequence[Json]) -> list[Call]:
    if isinstance(value.get("tool_calls"), list):
        items = [item for item in value["tool_calls"] if isinstance(item, dict)]
        return [call for item in items for call in _calls_in(item, tools)]
    action = action_from_json(value)
    tool = find_tool(action.name, tools)
    # {"name": "Ada", "age": 36} is an answer, not a call.
    has_arguments = bool(value.keys() & {*ARGUMENT_KEYS[:2], "function"})
    if action.is_finish(tools) or not (tool or has_arguments):
        return []
    return [Call(tool["name"] if tool else action.name, as_arguments(action.argument, tool))]
