"""The ways in which models spell an action, each read as a tool's name and its arguments."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from agentkit.core import Json
from agentkit.parsing.labels import find_labels, until_next_label
from agentkit.parsing.near_json import Unreadable, parse_json

NAME_KEYS = ("name", "tool", "tool_name", "action", "function")
ARGUMENT_KEYS = ("args", "arguments", "parameters", "action_input", "tool_input", "input")
_FINISH = ("finish", "final", "finalanswer", "answer", "完成", "最终答案")
_NAME = re.compile(r"(final answer|[\w.\-]*\w)[`*\"']*[ \t]*", re.IGNORECASE)
_FENCE = re.compile(r"\s*(?:```[\w-]*[ \t]*(?=[\n{])|[`*]*)\s*")


@dataclass
class Action:
    name: str
    argument: Any  # an object, or one bare value
    rest: str = ""  # what the model wrote after it
    repairs: list[str] = field(default_factory=list)

    def is_finish(self, tools: Sequence[Json]) -> bool:
        return not self.name or (_plain(self.name) in _FINISH and not find_tool(self.name, tools))


def parse_action(text: str, cut_off: bool) -> Action:
    """Read the action that `text` begins with."""
    text = _unfenced(text)
    if text.startswith("{"):
        value, rest, repairs = parse_json(text, cut_off)
        action = action_from_json(value)
        return Action(action.name, action.argument, rest, repairs + action.repairs)
    if not (name := _NAME.match(text)):
        raise Unreadable("Action: is not followed by an action.")
    argument, rest = _argument(text[name.end() :], cut_off)
    return Action(name[1], argument, rest, ["Read an action that was not written as JSON."])


def action_from_json(value: Any) -> Action:
    if not isinstance(value, dict):
        raise Unreadable("The action is not a JSON object.")
    if isinstance(value.get("function"), dict):
        return action_from_json(value["function"])
    kind = str(value.get("type", ""))
    name_key = next((key for key in NAME_KEYS if isinstance(value.get(key), str)), "")
    argument_key = next((key for key in ARGUMENT_KEYS if key in value), "")
    others = {key: item for key, item in value.items() if key not in ("type", "thought", name_key)}
    argument = value[argument_key] if argument_key else others
    if _plain(kind) in _FINISH or (not name_key and value.keys() & {"answer", "final_answer"}):
        name, is_standard = "", kind == "finish" and "answer" in value
    elif name_key or kind not in ("", "tool"):
        name, is_standard = value.get(name_key, kind), name_key == "name" and argument_key == "args"
    else:
        raise Unreadable("The action does not name a tool.")
    return Action(name, argument, "", [] if is_standard else ["Read an action with other keys."])


def find_tool(name: str, tools: Sequence[Json]) -> Json | None:
    """Models get case and punctuation wrong: `Search` means `search`."""
    exact = [tool for tool in tools if tool["name"] == name]
    near = [
        tool for tool in tools if _plain(tool["name"]) == _plain(name.removeprefix("functions."))
    ]
    return (exact or near)[0] if exact or len(near) == 1 else None


def as_arguments(argument: Any, tool: Json | None) -> Json:
    """Bare values go to the tool's first parameters."""
    if isinstance(argument, str) and argument.lstrip().startswith("{"):
        argument = parse_json(argument.strip())[0]
    if isinstance(argument, dict):
        return argument
    names = list(tool["parameters"].get("properties", {})) if tool else ["input"]
    if argument in (None, "", [], ()) or not names:
        return {}
    values = argument if isinstance(argument, tuple) else (argument,)
    if len(values) > len(names):
        raise Unreadable("The action has more arguments than its tool takes.")
    return dict(zip(names, values, strict=False))


def as_answer(argument: Any) -> str:
    if isinstance(argument, dict):
        keys = [key for key in ("answer", "final_answer") if key in argument] or list(argument)
        if len(keys) <= 1:
            argument = argument[keys[0]] if keys else None
    if isinstance(argument, tuple) and len(argument) == 1:
        argument = argument[0]
    if argument is None or argument == "":
        raise Unreadable("The final answer is empty.")
    return argument if isinstance(argument, str) else json.dumps(argument, ensure_ascii=False)


def _argument(text: str, cut_off: bool) -> tuple[Any, str]:
    """Read what follows a tool's name: [text], (a=1), {json}, or an Action Input line."""
    if text.startswith(("[", "(")):
        inside, rest = _bracketed(text)
        if not (label := next(find_labels(rest), None)) or label.name != "input":
            return (_unquoted(inside) if text[0] == "[" else _python_arguments(inside)), rest
    label = next(find_labels(text), None)
    if label and label.name == "input":
        text = text[label.end :]
    elif not _unfenced(text).startswith("{") and not text.startswith((":", "：")):
        line, _, rest = text.partition("\n")
        if cut_off or line.strip(" .`*"):
            raise Unreadable("The action was cut off." if cut_off else "The action is not clear.")
        return None, rest
    text = text.removeprefix(":").removeprefix("：")
    if _unfenced(text).startswith("{"):
        return parse_json(_unfenced(text), cut_off)[:2]
    argument, rest = until_next_label(text)
    if cut_off and not rest:
        raise Unreadable("The action was cut off.")
    return _unquoted(argument), rest


def _bracketed(text: str) -> tuple[str, str]:
    opening, closing = text[0], {"[": "]", "(": ")"}[text[0]]
    depth = 0
    for index, char in enumerate(text):
        depth += (char == opening) - (char == closing)
        if depth == 0:
            return text[1:index], text[index + 1 :]
    raise Unreadable(f"The action was cut off, or lacks its closing {closing}.")


def _python_arguments(text: str) -> Any:
    try:
        call = ast.parse(f"f({text})", mode="eval").body
        if isinstance(call, ast.Call) and not (call.args and call.keywords):
            by_name = {str(item.arg): ast.literal_eval(item.value) for item in call.keywords}
            values = [ast.literal_eval(item) for item in call.args]
            by_name, values = json.loads(json.dumps([by_name, values]))
            return by_name or (values[0] if len(values) == 1 else tuple(values))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    return text.strip()  # not Python, as in calculator(6*7)


def _unfenced(text: str) -> str:
    return _FENCE.sub("", text, count=1)


def _unquoted(text: str) -> str:
    text = text.strip()
    if fenced := re.fullmatch(r"```(?:[\w-]*\n)?(.*?)\s*```", text, re.DOTALL):
        return fenced[1]
    for mark in "\"'`":
        if text.count(mark) == 2 and text[0] == text[-1] == mark:
            return text[1:-1]
    return text


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
