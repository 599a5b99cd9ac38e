"""The many ways in which models write an action, each read as a name and an argument."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agentkit.core import Json, Phrase
from agentkit.parsing.arguments import read_argument, strip_opening_fence
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.lenient_json import parse_json

_NAME_KEYS = ("name", "tool", "tool_name", "action", "function")
_ARGUMENT_KEYS = ("args", "arguments", "parameters", "action_input", "tool_input", "input")
_FINISH_NAMES = ("finish", "final", "finalanswer", "answer", "完成", "最终答案")
_NAME = re.compile(r"(final answer|[\w.\-]*\w)[`*\"']*[ \t]*", re.IGNORECASE)
_UNUSUAL_KEYS = Phrase("Read an action whose JSON keys were not the standard ones.")


@dataclass
class Action:
    """An action as the model wrote it, before its name is matched to a tool."""

    name: str  # empty for a final answer
    argument: Any  # an object, or one bare value
    rest: str = ""  # the text that the model wrote after the action
    repairs: list[str] = field(default_factory=list)
    thought: str = ""  # some models put their thought inside the JSON

    def is_finish(self, tools: Sequence[Json]) -> bool:
        """Say whether this is a final answer. A real tool named `answer` is still a tool."""
        if not self.name:
            return True
        return _simplify_name(self.name) in _FINISH_NAMES and not find_tool(self.name, tools)


def parse_action(text: str, cut_off: bool) -> Action:
    """Read the action that `text` begins with. If that is a list of actions, read the first."""
    text = re.sub(r"^\[\s*(?=\{)", "", strip_opening_fence(text))
    if text.startswith("{"):
        value, rest, repairs = parse_json(text, cut_off)
        action = action_from_json(value)
        return replace(action, rest=rest.lstrip(" \n]"), repairs=repairs + action.repairs)
    name = _NAME.match(text)
    if not name:
        raise Unreadable(Phrase("Action: is not followed by an action."))
    argument, rest = read_argument(text[name.end() :], cut_off)
    return Action(name[1], argument, rest, [Phrase("Read an action that was not written as JSON.")])


def action_from_json(value: Any) -> Action:
    """Read an action from a JSON object, which may use the keys of another framework."""
    if not isinstance(value, dict):
        raise Unreadable(Phrase("The action is not a JSON object."))
    thought = str(value.get("thought") or "")
    for key in ("function", "action"):
        if isinstance(value.get(key), dict):  # the action is wrapped in another object
            return replace(action_from_json(value[key]), repairs=[_UNUSUAL_KEYS], thought=thought)

    kind = str(value.get("type", ""))
    name_key = next((key for key in _NAME_KEYS if isinstance(value.get(key), str)), "")
    argument_key = next((key for key in _ARGUMENT_KEYS if key in value), "")
    has_an_answer = "answer" in value or "final_answer" in value
    if _simplify_name(kind) in _FINISH_NAMES or (has_an_answer and not name_key):
        name = ""
        is_standard = kind == "finish" and "answer" in value
    elif value.get(name_key) or (not name_key and kind not in ("", "tool")):
        name = value.get(name_key, kind)  # some models write the tool's name as the type
        is_standard = name_key == "name" and argument_key == "args"
    else:
        raise Unreadable(Phrase("The action does not name a tool."))

    if argument_key:
        argument = value[argument_key]
    else:  # the arguments stand beside the name
        argument = {key: value[key] for key in value if key not in ("type", "thought", name_key)}
    return Action(name, argument, repairs=[] if is_standard else [_UNUSUAL_KEYS], thought=thought)


def find_tool(name: str, tools: Sequence[Json]) -> Json | None:
    """Return the one tool that a name can mean, even if its case or punctuation is wrong."""
    for tool in tools:
        if tool["name"] == name:
            return tool
    wanted = _simplify_name(name.removeprefix("functions."))
    similar = [tool for tool in tools if _simplify_name(tool["name"]) == wanted]
    return similar[0] if len(similar) == 1 else None


def _simplify_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
