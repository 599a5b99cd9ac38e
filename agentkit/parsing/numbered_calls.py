"""Read a plan whose lines are calls, each with a name for its result: `#E1 = search[lake]`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from agentkit.core import Call, Tool
from agentkit.parsing.lenient_json import Unreadable
from agentkit.parsing.step import parse_step

PLAN_FORMAT = """\
Write one call a line, and nothing else:
#E1 = tool_name[argument]
#E2 = tool_name[{"parameter": "value", "other": "#E1"}]"""
VARIABLE = re.compile(r"#E\d+")
_LINE = re.compile(r"(#E\d+)[`*]*[ \t]*=[ \t]*(.*[^\s`])")


class NumberedCall(NamedTuple):
    variable: str
    call: Call
    line: str  # as it was written


def parse_numbered_calls(text: str, tools: Sequence[Tool], cut_off: bool) -> list[NumberedCall]:
    if cut_off:
        raise Unreadable("Your plan was cut off. Write a shorter one.")
    calls: dict[str, NumberedCall] = {}
    for line in _LINE.finditer(text):
        variable, step = line[1], parse_step(f"Action: {line[2]}", tools)
        if _LINE.search(line[2]):
            raise Unreadable(f"The line of {variable} has several calls. Write one call a line.")
        if step.is_finish:
            continue
        if variable in calls:
            raise Unreadable(f"Two lines set {variable}.")
        if unknown := set(VARIABLE.findall(line[2])) - calls.keys():
            raise Unreadable(f"{variable} uses {min(unknown)}, which no earlier line sets.")
        calls[variable] = NumberedCall(variable, step.call, line[0])
    return list(calls.values())
