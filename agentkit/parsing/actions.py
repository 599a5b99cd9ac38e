"""The ways in which models spell an action, each read as a name and an argument."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from agentkit.core import Json
from agentkit.parsing.arguments import read_argument, strip_opening_fence
from agentkit.parsing.lenient_json import Unreadable, parse_json

_NAME_KEYS = ("name", "tool", "tool_name", "action", "function")
_ARGUMENT_KEYS = ("args", "arguments", "parameters", "action_input", "tool_input", "input")
_FINISH_NAMES = ("finish", "final", "finalanswer", "answer", "完成", "最终答案")
_NAME = re.compile(r"(final answer|[\w.\-]*\w)[`*\"']*[ \t]*", re.IGNORECASE)
_UNUSUAL_KEYS = "Read an action with other keys."


@dataclass
class Action:
    name: str
    argument: Any  # an object, or one bare value
    rest: str = ""  # what the model wrote after it
    repairs: list[str] = field(default_factory=list)
    thought: str = ""  # if the JSON had one inside

    def is_finish(self, tools: Sequence[Json]) -> bool:
        return not self.name or (
            _simplify_name(self.name) in _FINISH_NAMES and not find_tool(self.name, tools)
        )


def parse_action(text: str, cut_off: bool) -> Action:
    """Read the action that `text` begins with."""
    text = re.sub(r"^\[\s*(?=\{)", "", strip_opening_fence(text))  # of a list of actions, the first
    if text.startswith("{"):
        value, rest, repairs = parse_json(text, cut_off)
        action = action_from_json(value)
        return replace(action, rest=rest.lstrip(" \n]"), repairs=repairs + action.repairs)
    if not (name := _NAME.match(text)):
        raise Unreadable("Action: is not followed by an action.")
    argument, rest = read_argument(text[name.end() :], cut_off)
    return Action(name[1], argument, rest, ["Read an action that was not written as JSON."])


def action_from_json(value: Any) -> Action:
    if not isinstance(value, dict):
        raise Unreadable("The action is not a JSON object.")
    thought = str(value.get("thought") or "")
    for key in ("function", "action"):
        if isinstance(value.get(key), dict):
            return replace(action_from_json(value[key]), repairs=[_UNUSUAL_KEYS], thought=thought)
    kind = str(value.get("type", ""))
    name_key = next((key for key in _NAME_KEYS if isinstance(value.get(key), str)), "")
    argument_key = next((key for key in _ARGUMENT_KEYS if key in value), "")
    other_fields = {
        key: item for key, item in value.items() if key not in ("type", "thought", name_key)
    }
    if _simplify_name(kind) in _FINISH_NAMES or (
        not name_key and value.keys() & {"answer", "final_answer"}
    ):
        name, is_standard = "", kind == "finish" and "answer" in value
    elif value.get(name_key) or (not name_key and kind not in ("", "tool")):
        name, is_standard = value.get(name_key, kind), (name_key, argument_key) == ("name", "args")
    else:
        raise Unreadable("The action does not name a tool.")
    argument = value[argument_key] if argument_key else other_fields
    return Action(name, argument, "", [] if is_standard else [_UNUSUAL_KEYS], thought)


def find_tool(name: str, tools: Sequence[Json]) -> Json | None:
    """Models get case and punctuation wrong: `Search` means `search`."""
    exact = [tool for tool in tools if tool["name"] == name]
    plain = _simplify_name(name.removeprefix("functions."))
    similar = [tool for tool in tools if _simplify_name(tool["name"]) == plain]
    return (exact or similar)[0] if exact or len(similar) == 1 else None


def _simplify_name(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
