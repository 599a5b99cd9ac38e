"""What follows a tool's name, in each of its spellings: [text], (a=1), {json}, Action Input."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from agentkit.core import Json
from agentkit.parsing.labels import find_labels, split_at_next_label
from agentkit.parsing.lenient_json import Unreadable, parse_json

_FENCE = re.compile(r"\s*(?:```[\w-]*[ \t]*(?=[\n{])|[`*]*)\s*")
_EMPTY_VALUES: tuple[Any, ...] = (None, "", [], "None", "none", "null", "N/A")


class _InParentheses(str):
    """Perhaps Python's arguments, as in search("pens", 2); perhaps not, as in calculator(6*7)."""


def read_argument(text: str, cut_off: bool) -> tuple[Any, str]:
    """Return the argument as it was written, and the rest of the text."""
    if text.startswith(("[", "(")):
        inside, rest = _split_at_closing_bracket(text)
        if text[0] == "(" and re.match(
            r" ?(\*\*|[-+*/^×÷]) ?[\d(]", rest
        ):  # as in calculator(2+3)*4
            inside, _, rest = text.partition("\n")
        if not (label := next(find_labels(rest), None)) or label.name != "input":
            return (
                _strip_quotes(inside) if text[0] == "[" else _InParentheses(inside.strip())
            ), rest
    label = next(find_labels(text), None)
    if label and label.name == "input":
        text = text[label.end :]
    elif not strip_opening_fence(text).startswith("{") and not text.startswith((":", "：")):
        line, _, rest = text.partition("\n")
        if cut_off or line.strip(" .`*"):
            raise Unreadable("The action was cut off." if cut_off else "The action is not clear.")
        return None, rest
    text = text.removeprefix(":").removeprefix("：")
    if strip_opening_fence(text).startswith("{"):
        return parse_json(strip_opening_fence(text), cut_off)[:2]
    argument, rest = split_at_next_label(text)
    if cut_off and not rest:
        raise Unreadable("The action was cut off.")
    return _strip_quotes(argument), rest


def as_arguments(argument: Any, tool: Json | None) -> Json:
    """A bare value goes to the tool's first parameter."""
    schema = tool["parameters"] if tool else {"properties": ["input"]}
    names = list(schema.get("properties", []))
    if isinstance(argument, str) and argument.lstrip().startswith("{"):
        argument = parse_json(argument.strip())[0]
    if isinstance(argument, dict):
        return argument
    if isinstance(argument, _InParentheses):
        return _parse_python_arguments(argument, names) or as_arguments(str(argument), tool)
    is_empty = argument in (None, "") or (argument in _EMPTY_VALUES and not schema.get("required"))
    return {} if is_empty or not names else {names[0]: argument}


def as_answer(argument: Any) -> str:
    if isinstance(argument, _InParentheses):
        argument = _parse_python_arguments(argument, ["answer"]) or str(argument)
    if isinstance(argument, dict):
        keys = [key for key in ("answer", "final_answer") if key in argument] or list(argument)
        if len(keys) <= 1:
            argument = argument[keys[0]] if keys else None
    if argument is None or argument == "":
        raise Unreadable("The final answer is empty.")
    return argument if isinstance(argument, str) else json.dumps(argument, ensure_ascii=False)


def strip_opening_fence(text: str) -> str:
    return _FENCE.sub("", text, count=1)


def _parse_python_arguments(text: str, names: list[str]) -> Json | None:
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        call = ast.parse(f"f({text})", mode="eval").body
        if isinstance(call, ast.Call) and len(call.args) <= len(names):
            nodes = dict(zip(names, call.args, strict=False))
            nodes |= {str(keyword.arg): keyword.value for keyword in call.keywords}
            values = {name: ast.literal_eval(value) for name, value in nodes.items()}
            return dict(json.loads(json.dumps(values, allow_nan=False)))
    return None


def _split_at_closing_bracket(text: str) -> tuple[str, str]:
    opening, closing = text[0], {"[": "]", "(": ")"}[text[0]]
    depth = 0
    for index, char in enumerate(text):
        depth += (char == opening) - (char == closing)
        if depth == 0:
            return text[1:index], text[index + 1 :]
    raise Unreadable(f"The action was cut off, or lacks its closing {closing}.")


def _strip_quotes(text: str) -> str:
    text = text.strip()
    if fenced := re.fullmatch(r"```(?:[\w-]*\n)?(.*)```", text, re.DOTALL):
        return fenced[1].strip()
    for mark in "\"'`":
        if text.count(mark) == 2 and text[0] == text[-1] == mark:
            return text[1:-1]
    return text
