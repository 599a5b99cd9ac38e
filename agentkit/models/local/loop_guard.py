"""A small model goes round in circles. When it repeats a call, it is made to answer instead."""

from collections.abc import Callable
from dataclasses import replace

from agentkit.core import Json, Message, Reply
from agentkit.models.local.transcript import step_in, work_done
from agentkit.parsing import Step

REPEATED = "The model repeated a call to {tool}, so it was asked again with calls ruled out."


def without_loops(
    write_step: Callable[[list[Json]], Reply], tools: list[Json], messages: list[Message]
) -> Reply:
    """`write_step` asks the model for its next step, allowing only the tools that it is given."""
    reply = write_step(tools)
    call = step_in(reply.text)
    if call is None or call.is_finish or not _is_repeat(call, messages):
        return reply
    again = write_step([])  # offered the other tools, it would call one for no reason
    return replace(
        again,
        repairs=[REPEATED.format(tool=call.tool), *again.repairs],
        prompt_tokens=reply.prompt_tokens + again.prompt_tokens,
        completion_tokens=reply.completion_tokens + again.completion_tokens,
        seconds=round(reply.seconds + again.seconds, 3),
    )


def _is_repeat(call: Step, messages: list[Message]) -> bool:
    results = [
        result
        for step, result in work_done(messages)
        if (step.tool, step.args) == (call.tool, call.args)
    ]
    # An error may pass, so a call that has failed once gets a second try.
    return len(results) > 1 or any(not result.startswith("Error") for result in results)
