"""A node's list of tools is a limit, and not only an offer: a model may call any name."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from agentkit.core import Call, Observation, Parallel, Result, Steps, Tool


def limited(steps: Steps[Any], tools: Sequence[Tool]) -> Steps[Any]:
    """Pass on all that a pattern yields, but for calls to other tools."""
    result = None
    while True:
        try:
            request = steps.send(result)
        except StopIteration as end:
            return end.value
        if isinstance(request, Parallel):
            result = yield replace(request, branches=[limited(b, tools) for b in request.branches])
        elif isinstance(request, Call) and all(tool.name != request.tool for tool in tools):
            result = yield from refuse(request)
        else:
            result = yield request


def refuse(call: Call) -> Steps[Result]:
    refusal = yield Observation(f"Error: {call.tool!r} is not one of your tools.", call.tool)
    return Result(refusal.text, error=True)
