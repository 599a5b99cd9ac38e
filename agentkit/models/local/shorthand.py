"""The shorthand in which the local model writes a step, and the way back to the standard form.

A small model reasons best in the style that it has read most: a worked solution, and calls
as in Python. That also takes half the tokens of a JSON action.

    The hats cost 6 * 45 =                  a call to the calculator
    I need its author.
    Action: search(query="Salt Road")       any other call
    The answer is: 680 coins                the finish
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress

from agentkit.core import Json
from agentkit.parsing import Step

ACTION, ANSWER = "Action: ", "The answer is: "
FORMAT = f"""\
Think in short sentences. To use a tool, write: {ACTION}tool_name(parameter="value")
To finish, write: {ANSWER}your answer"""

_OPERAND = r"\(*-?(?:sqrt\()?\(*\$?(?:\d+(?:,\d{3})*(?:\.\d+)?|pi)%?\)*"
_SUM = re.compile(rf"(?:{_OPERAND}(?: ?(?:[-+*/×÷^]|\*\*) ?| x |(?<=%) of ))*{_OPERAND}$")


def has_calculator(tools: Sequence[Json]) -> bool:
    return any(
        tool["name"] == "calculator" and tool["parameters"].get("required") == ["expression"]
        for tool in tools
    )


def is_sum(step: Step) -> bool:
    return step.tool == "calculator" and _sum_in(step.thought) == step.args.get("expression")


def to_shorthand(step: Step) -> str:
    if is_sum(step):
        return f"{step.thought} ="
    arguments = (f"{name}={json.dumps(v, ensure_ascii=False)}" for name, v in step.args.items())
    ending = f"{ACTION}{step.tool}({', '.join(arguments)})"
    return f"{step.thought}\n{ANSWER + str(step.answer) if step.is_finish else ending}".strip()


def from_shorthand(text: str, tools: Sequence[Json] = ()) -> Step | None:
    """The grammar allows nothing else, so only a reply that was cut off gives None."""
    if not (parts := re.fullmatch(rf"(?ms)(.*?)(^{ACTION}|^{ANSWER}| =\Z)(.*)", text.strip())):
        return None
    thought, label, rest = " ".join(parts[1].split()), parts[2], parts[3]
    if label == ANSWER:
        return Step(thought, answer=rest.strip())
    if label != ACTION:
        return Step(thought, "calculator", {"expression": _sum_in(thought)})
    name, _, rest = rest.partition("(")
    args: Json = {}
    while rest != ")":
        key, _, rest = rest.removeprefix(", ").partition("=")
        if word := re.match(r"[A-Za-z0-9][\w.@:/-]*(?=, |\)$)", rest):
            args[key], end = word[0], word.end()  # text, unless it is a number or true or the like
        with suppress(ValueError):
            value, length = json.JSONDecoder().raw_decode(rest)
            if not word or length == word.end():
                args[key], end = value, length
        if key not in args or not key:
            return None
        rest = rest[end:]
    for tool in tools:  # `id=52` is text where the tool wants text
        for key, details in tool["parameters"].get("properties", {}).items():
            if tool["name"] == name and key in args and details.get("type") == "string":
                args[key] = args[key] if isinstance(args[key], str) else json.dumps(args[key])
    return Step(thought, name, args)


def _sum_in(thought: str) -> str:
    """The sum with which a thought ends."""
    expression = found[0] if (found := _SUM.search(thought[-400:])) else ""
    while expression.startswith("(") and expression.count("(") > expression.count(")"):
        expression = expression[1:]
    return expression
