"""Recover tool calls that a model wrote as text, where its server should have parsed them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any

from agentkit.core import Call, Json
from agentkit.parsing.actions import action_from_json, find_tool, parse_action
from agentkit.parsing.arguments import as_arguments
from agentkit.parsing.lenient_json import Unreadable, parse_json
from agentkit.parsing.markup import calls_in_markup, has_call_markup

_OBJECT = re.compile(r"(?:\[TOOL_CALLS\]([\w.\-]+)(?:\[ARGS\])?)?\{")
_TOOL_NAME = re.compile(r"""["'](?:name|tool)["']\s*:\s*["']([^"']+)""")
_NEXT_CALL = re.compile(r"(?=<tool_call>|\[TOOL_CALLS\]|\n\{)")
_WRAPPING = re.compile(
    r"</?tool_calls?>|</function>|\[TOOL_CALLS\]|<\|\w+\|>|```\w*|^Action:", re.M
)
_STANDS_ALONE = re.compile(r"(\A|\n|>|\]|Action:|```json)[ \[`]*\Z")
_SIGNS_OF_A_CALL = re.compile(
    r"<tool_call>|<function=|\[TOOL_CALLS\]|tool▁call|<\|python_tag\|>"
    r"|^[ *#]{0,9}Action[ *\d]{0,4}[:：][ *`\n]{0,9}(json\n)?(\{|[\w.]+(\[|\(|\n\W*Action Input))"
    r'|^[ `\[]{0,9}\{[^{}]{0,200}"(name|tool)"[^{}]{0,200}"(args|arguments|parameters)"',
    re.MULTILINE,
)
MAX_OBJECTS = 100


def resembles_a_call(text: str, tools: Sequence[Json] = ()) -> bool:
    """Even if no call can be read from it, such text must not pass for an answer."""
    return bool(_SIGNS_OF_A_CALL.search(text)) or has_call_markup(text, tools)


def calls_in_text(text: str, tools: Sequence[Json]) -> tuple[list[Call], str]:
    """Return the calls, and what the model said before them."""
    calls, preamble = calls_in_markup(text, tools)
    if not calls:
        calls, preamble = _json_calls(text, tools)
    if not calls:
        calls, preamble = _python_calls(text, tools), ""
    if not calls:
        preamble, _, last_line = text.strip().rpartition("\n")
        calls = _python_calls(last_line, tools)
    return (calls, _WRAPPING.sub("", preamble).strip(" \n[")) if calls else ([], text)


def _python_calls(text: str, tools: Sequence[Json]) -> list[Call]:
    """As in [search(query="pens")]. Only a reply that is nothing else counts."""
    calls, rest = [], _WRAPPING.sub("", text).strip(" \n[]")
    with suppress(Unreadable):
        while (name := re.match(r"[\w.]+(?=\()", rest)) and (tool := find_tool(name[0], tools)):
            action = parse_action(rest, cut_off=False)
            calls.append(Call(tool["name"], as_arguments(action.argument, tool)))
            rest = action.rest.lstrip(" \n,")
    return [] if rest else calls


def _json_calls(text: str, tools: Sequence[Json]) -> tuple[list[Call], str]:
    calls: list[Call] = []
    preamble, rest = "", text
    for number in count():
        if not (match := _OBJECT.search(rest)):
            break
        if number == MAX_OBJECTS:  # the model is reminded, which is better than running some
            return [], text
        if not calls:
            preamble = text[: len(text) - len(rest) + match.start()]
        elif re.search("observation|<tool_response>", rest[: match.start()], re.IGNORECASE):
            break  # what follows rests on a result that the model made up
        source, name = rest[match.end() - 1 :], match[1]
        try:
            value, rest, _ = parse_json(source)
            # In the middle of a sentence it is being talked about, not made.
            stands_alone = (
                calls or name or _STANDS_ALONE.search(preamble[-200:]) or not rest.strip(" \n`]")
            )
            if stands_alone:
                calls += _calls_in_value({"name": name, "args": value} if name else value, tools)
        except Unreadable:
            broken, *later = _NEXT_CALL.split(source, maxsplit=1)
            named = _TOOL_NAME.search(broken)
            if tool := find_tool(name or (named[1] if named else ""), tools):
                calls.append(Call(tool["name"], broken))  # as text, so it is refused and not run
                rest = "".join(later)
            else:
                rest = source[1:]
    return calls, preamble


def _calls_in_value(value: Any, tools: Sequence[Json]) -> list[Call]:
    if isinstance(value, dict) and isinstance(value.get("tool_calls"), list):
        return [call for item in value["tool_calls"] for call in _calls_in_value(item, tools)]
    action = action_from_json(value)
    tool = find_tool(action.name, tools)
    # {"name": "Ada", "age": 36} is an answer, not a call.
    has_arguments = bool(value.keys() & {"args", "arguments", "function"})
    if action.is_finish(tools) or not (
        has_arguments or (tool and value.get("type") != action.name)
    ):
        return []
    return [Call(tool["name"] if tool else action.name, as_arguments(action.argument, tool))]
