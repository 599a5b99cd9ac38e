"""Human in the loop: function calling in which a call that waits for a person holds up no other.

There is no check for approval here. The runner holds gated calls, in every pattern, so no
prompt and no slip in a pattern can get round it. See core/gate.py.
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
    # Each call gets a branch to wait in. They still run one at a time, in the model's order.
    results: list[Result] = yield Parallel([run_call(call) for call in calls], limit=1)
    return results


def run_call(call: Call) -> Steps[Result]:
    result: Result = yield call
    return result
