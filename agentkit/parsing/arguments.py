"""The argument that follows a tool's name: `[text]`, `(a=1)`, `{json}` or `Action Input: text`."""

import ast
import json
import re
from contextlib import suppress
from typing import Any

from agentkit.core import Json, Phrase
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.labels import first_label, split_at_next_label
from agentkit.parsing.lenient_json import parse_json

_OPENING_FENCE = re.compile(r"\s*(?:```[\w-]*[ \t]*(?=[\n{])|[`*]*)\s*")
_MORE_ARITHMETIC = re.compile(r" ?(\*\*|[-+*/^×÷]) ?[\d(]")  # the *4 of calculator(2+3)*4
_EMPTY_VALUES: tuple[Any, ...] = ([], "None", "none", "null", "N/A")
_CUT_OFF = Phrase("The action was cut off.")


class _InParentheses(str):
    """Text that stood in parentheses after a tool's name.

    It may be Python's arguments, as in search("pens", 2), or one value, as in calculator(6*7).
    We can tell only when we know the tool's parameters.
    """


def read_argument(text: str, cut_off: bool) -> tuple[Any, str]:
    """Return the argument as it was written, and the rest of the text."""
    if text.startswith(("[", "(")):
        argument, rest = _read_bracketed_argument(text)
        if _input_after_label(rest) is None:  # otherwise the real argument is still to come
            return argument, rest

    if (labelled := _input_after_label(text)) is not None:
        text = labelled
    elif not strip_opening_fence(text).startswith("{") and not text.startswith((":", "：")):
        # There is no argument, so the name must be alone on its line.
        line, _, rest = text.partition("\n")
        if cut_off:
            raise Unreadable(_CUT_OFF)
        if line.strip(" .`*"):
            raise Unreadable(Phrase("The action is not clear."))
        return None, rest

    text = text.removeprefix(":").removeprefix("：")
    if strip_opening_fence(text).startswith("{"):
        value, rest, _ = parse_json(strip_opening_fence(text), cut_off)
        return value, rest
    argument, rest = split_at_next_label(text)
    if cut_off and not rest:
        raise Unreadable(_CUT_OFF)
    return _strip_quotes(argument), rest


def as_arguments(argument: Any, tool: Json | None) -> Json:
    """Return the arguments by name. A bare value goes to the tool's first parameter."""
    schema = tool["parameters"] if tool else {"properties": ["input"]}
    names = list(schema.get("properties", []))
    if isinstance(argument, str) and argument.lstrip().startswith("{"):
        argument, _, _ = parse_json(argument.strip())
    if isinstance(argument, dict):
        return argument
    if isinstance(argument, _InParentheses):
        return _parse_python_arguments(argument, names) or as_arguments(str(argument), tool)
    if argument in (None, "") or not names:
        return {}
    if argument in _EMPTY_VALUES and not schema.get("required"):
        return {}
    return {names[0]: argument}


def as_answer(argument: Any) -> str:
    """Return the text of a finish action's argument."""
    if isinstance(argument, _InParentheses):
        argument = _parse_python_arguments(argument, ["answer"]) or str(argument)
    if isinstance(argument, dict):
        keys = [key for key in ("answer", "final_answer") if key in argument] or list(argument)
        if not keys:
            argument = None
        elif len(keys) == 1:
            argument = argument[keys[0]]
    if argument is None or argument == "":
        raise Unreadable(Phrase("The final answer is empty."))
    return argument if isinstance(argument, str) else json.dumps(argument, ensure_ascii=False)


def strip_opening_fence(text: str) -> str:
    """Remove the Markdown that a text begins with, such as ```json or **."""
    return _OPENING_FENCE.sub("", text, count=1)


def _input_after_label(text: str) -> str | None:
    """Return what follows `Action Input:`, if that is the first label in the text."""
    label = first_label(text)
    return text[label.end :] if label and label.name == "input" else None


def _read_bracketed_argument(text: str) -> tuple[Any, str]:
    inside, rest = _split_at_closing_bracket(text)
    if text.startswith("["):
        return _strip_quotes(inside), rest
    if _MORE_ARITHMETIC.match(rest):  # the parentheses are only a part of the expression
        inside, _, rest = text.partition("\n")
    return _InParentheses(inside.strip()), rest


def _split_at_closing_bracket(text: str) -> tuple[str, str]:
    """Return what is inside the bracket that `text` begins with, and what follows it."""
    opening = text[0]
    closing = "]" if opening == "[" else ")"
    depth = 0
    for index, character in enumerate(text):
        if character == opening:
            depth += 1
        elif character == closing:
            depth -= 1
        if depth == 0:
            return text[1:index], text[index + 1 :]
    raise Unreadable(
        Phrase("The action was cut off, or lacks its closing {bracket}.", bracket=closing)
    )


def _parse_python_arguments(text: str, names: list[str]) -> Json | None:
    """Read text such as `"pens", limit=2` without running it. Return None if that fails."""
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        call = ast.parse(f"f({text})", mode="eval").body
        if isinstance(call, ast.Call) and len(call.args) <= len(names):
            nodes = dict(zip(names, call.args, strict=False))
            nodes |= {str(keyword.arg): keyword.value for keyword in call.keywords}
            values = {name: ast.literal_eval(node) for name, node in nodes.items()}
            # Going through JSON turns a tuple into a list, and refuses a set or an infinity.
            return dict(json.loads(json.dumps(values, allow_nan=False)))
    return None


def _strip_quotes(text: str) -> str:
    text = text.strip()
    if fenced := re.fullmatch(r"```(?:[\w-]*\n)?(.*)```", text, re.DOTALL):
        return fenced[1].strip()
    for mark in "\"'`":
        if text.count(mark) == 2 and text[0] == text[-1] == mark:
            return text[1:-1]
    return text
