"""Human in the loop: function calling in which a call that waits for approval blocks no other.

This file does not check for approval. The runner does that for every pattern, so neither a prompt
nor a mistake in a pattern can bypass the check. See core/gate.py.
"""

from collections.abc import Sequence

from agentkit.core import Answer, Call, Message, Parallel, Result, Steps, Tool
from agentkit.patterns.function_calling import PROMPT, tool_loop
from agentkit.patterns.parts.conversation import initial_messages


def hitl(
    task: str,
    tools: Sequence[Tool],
    max_steps: int = 8,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Safe calls run at once; risky ones wait for you to approve, edit or reject them."""
    messages = initial_messages(PROMPT, system_prompt, history, task)
    return (yield from tool_loop(messages, tools, max_steps, run_calls=run_when_allowed))


def run_when_allowed(calls: list[Call]) -> Steps[list[Result]]:
    # Each call gets its own branch to wait in. Only one tool runs at a time, but a branch that
    # waits for a person does not count against that limit, so a later safe call can overtake it.
    results: list[Result] = yield Parallel([run_call(call) for call in calls], limit=1)
    return results


def run_call(call: Call) -> Steps[Result]:
    result: Result = yield call
    return result
