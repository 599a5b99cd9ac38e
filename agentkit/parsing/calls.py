"""Recovery of tool calls that arrived as text, because the model's server did not parse them."""

import re
from collections.abc import Sequence
from typing import Any

from agentkit.core import Call, Json
from agentkit.parsing.actions import action_from_json, find_tool, parse_action
from agentkit.parsing.arguments import as_arguments
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.lenient_json import parse_json
from agentkit.parsing.markup import calls_in_markup, has_call_markup

MAX_OBJECTS = 100

# The start of a JSON object. Mistral writes the name of the tool in front of it.
_OBJECT = re.compile(r"(?:\[TOOL_CALLS\]([\w.\-]+)(?:\[ARGS\])?)?\{")
_TOOL_NAME = re.compile(r"""["'](?:name|tool)["']\s*:\s*["']([^"']+)""")
_NEXT_CALL = re.compile(r"(?=<tool_call>|\[TOOL_CALLS\]|\n\{)")
_WRAPPING = re.compile(
    r"</?tool_calls?>|</function>|\[TOOL_CALLS\]|<\|\w+\|>|```\w*|^Action:", re.M
)
_START_OF_A_CALL = re.compile(r"(\A|\n|>|\]|Action:|```json)[ \[`]*\Z")
_INVENTED_RESULT = re.compile("observation|<tool_response>", re.IGNORECASE)
_SIGNS_OF_A_CALL = re.compile(
    r"<tool_call>|<function=|\[TOOL_CALLS\]|tool▁call|<\|python_tag\|>"
    r"|^[ *#]{0,9}Action[ *\d]{0,4}[:：][ *`\n]{0,9}(json\n)?(\{|[\w.]+(\[|\(|\n\W*Action Input))"
    r'|^[ `\[]{0,9}\{[^{}]{0,200}"(name|tool)"[^{}]{0,200}"(args|arguments|parameters)"',
    re.MULTILINE,
)


def resembles_a_call(text: str, tools: Sequence[Json] = ()) -> bool:
    """Say whether a text looks like a call. If so it is no answer, even if it cannot be read."""
    return bool(_SIGNS_OF_A_CALL.search(text)) or has_call_markup(text, tools)


def calls_in_text(text: str, tools: Sequence[Json]) -> tuple[list[Call], str]:
    """Return the calls in a reply, and the words that the model wrote before them."""
    calls, preamble = calls_in_markup(text, tools)
    if not calls:
        calls, preamble = _json_calls(text, tools)
    if not calls:
        preamble = ""
        calls = _python_calls(text, tools)
    if not calls:
        preamble, _, last_line = text.strip().rpartition("\n")
        calls = _python_calls(last_line, tools)
    if not calls:
        return [], text
    return calls, _WRAPPING.sub("", preamble).strip(" \n[")


def _python_calls(text: str, tools: Sequence[Json]) -> list[Call]:
    """Read calls such as [search(query="pens")], but only from a text that has nothing else."""
    calls = []
    rest = _WRAPPING.sub("", text).strip(" \n[]")
    while rest:
        name = re.match(r"[\w.]+(?=\()", rest)
        tool = find_tool(name[0], tools) if name else None
        if not tool:
            return []
        try:
            action = parse_action(rest, cut_off=False)
            calls.append(Call(tool["name"], as_arguments(action.argument, tool)))
        except Unreadable:
            return []
        rest = action.rest.lstrip(" \n,")
    return calls


def _json_calls(text: str, tools: Sequence[Json]) -> tuple[list[Call], str]:
    """Return the calls that are written as JSON objects, and the text before the first."""
    calls: list[Call] = []
    preamble = ""
    rest = text
    objects_seen = 0
    while match := _OBJECT.search(rest):
        objects_seen += 1
        if objects_seen > MAX_OBJECTS:  # reminding the model is better than running only some
            return [], text
        if not calls:
            preamble = text.removesuffix(rest[match.start() :])
        elif _INVENTED_RESULT.search(rest[: match.start()]):
            break  # the later calls depend on a result that the model made up
        name = match[1]
        source = rest[match.end() - 1 :]
        try:
            value, rest, _ = parse_json(source)
            if name:
                calls += _calls_in_value({"name": name, "args": value}, tools)
            elif calls or _stands_alone(preamble, rest):
                calls += _calls_in_value(value, tools)
        except Unreadable:
            broken, *later = _NEXT_CALL.split(source, maxsplit=1)
            if tool := find_tool(name or _tool_name_in(broken), tools):
                # The arguments stay text, so the call is refused and the model is told why.
                calls.append(Call(tool["name"], broken))
                rest = "".join(later)
            else:
                rest = source[1:]
    return calls, preamble


def _stands_alone(before: str, after: str) -> bool:
    """Say whether JSON is outside a sentence. Inside one, a call is only being talked about."""
    return bool(_START_OF_A_CALL.search(before[-200:])) or not after.strip(" \n`]")


def _tool_name_in(broken_json: str) -> str:
    match = _TOOL_NAME.search(broken_json)
    return match[1] if match else ""


def _calls_in_value(value: Any, tools: Sequence[Json]) -> list[Call]:
    if isinstance(value, dict) and isinstance(value.get("tool_calls"), list):
        return [call for item in value["tool_calls"] for call in _calls_in_value(item, tools)]
    action = action_from_json(value)
    tool = find_tool(action.name, tools)
    # An object such as {"name": "Ada", "age": 36} is an answer, not a call.
    has_arguments = any(key in value for key in ("args", "arguments", "function"))
    names_a_tool = tool is not None and value.get("type") != action.name
    if action.is_finish(tools) or not (has_arguments or names_a_tool):
        return []
    return [Call(tool["name"] if tool else action.name, as_arguments(action.argument, tool))]
