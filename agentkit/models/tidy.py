"""What every reply goes through before a pattern sees it, whoever wrote it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from agentkit.core import Ask, Model, Reply
from agentkit.core.model import OnToken
from agentkit.host.keys import hide_keys
from agentkit.models.remote.request import forced_tool
from agentkit.parsing import Unreadable, parse_step
from agentkit.parsing.calls import calls_in_text, resembles_a_call
from agentkit.parsing.reasoning import split_reasoning
from agentkit.parsing.step import begins_as_a_step
from agentkit.parsing.structured import schema_error

RECOVERED = (
    "The model wrote its tool call as text, and the call was read from there. If this keeps "
    "happening, the server is not handling tools: set AGENTKIT_TOOL_CALLS=prompt."
)


@dataclass
class Tidied:
    model: Model

    @property
    def live(self) -> bool:
        return self.model.live

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        reply = self.model(request, on_token)
        return reply and tidy(reply, request)


def tidy(reply: Reply, request: Ask) -> Reply:
    """Hide keys, set <think> text apart, and turn calls that came as text into calls."""
    shown = {
        name: hide_keys(getattr(reply, name))
        for name in ("text", "reasoning", "raw", "echo", "repairs")
    }
    calls = [replace(call, args=hide_keys(call.args)) for call in reply.calls]
    arrived = reply = replace(reply, **shown, calls=calls)

    reasoning, text = split_reasoning(reply.text)
    reply = replace(reply, text=text, reasoning=f"{reply.reasoning}\n{reasoning}".strip())
    uses_calls = request.tools or any(message["role"] == "tool" for message in request.messages)
    if uses_calls and not reply.calls:
        reply = _with_calls_from_text(reply, request)
    if request.schema and not reply.calls:
        reply = replace(reply, schema_error=schema_error(reply.text, request.schema, reply.cut_off))
    warnings = [reply.warning, *(w for w in _warnings(reply, request) if w not in reply.warning)]
    reply = replace(reply, warning=" ".join(filter(None, warnings)))
    return replace(reply, raw=reply.raw or arrived.text) if reply.text != arrived.text else reply


def _warnings(reply: Reply, request: Ask) -> Iterator[str]:
    called = [str(call.tool) for call in reply.calls]
    if reply.cut_off:
        yield "The reply was cut off at the model's limit on length."
    if called and not request.tools:
        yield f"The request offered no functions, so these calls cannot run: {', '.join(called)}."
    if (forced := forced_tool(request)) and forced not in called:
        yield f"The request demanded a call of {forced}, but the model did not make one."


def _with_calls_from_text(reply: Reply, request: Ask) -> Reply:
    calls, said = calls_in_text(reply.text, request.tools)
    if not calls and (begins_as_a_step(reply.text) or resembles_a_call(reply.text)):
        with suppress(Unreadable):
            step = parse_step(reply.text, request.tools, reply.cut_off)
            if step.answer is not None:
                return replace(reply, text=step.answer, reasoning=reply.reasoning or step.thought)
            if any(tool["name"] == step.tool for tool in request.tools):
                calls, said = calls_in_text(step.text, request.tools)
    if not calls:
        return reply
    if said.startswith("Thought:") and not reply.reasoning:
        reply, said = replace(reply, reasoning=said.removeprefix("Thought:").strip()), ""
    # Text is the only way in which a person or a script can write a call, so that is no repair.
    repairs = [RECOVERED] if reply.source == "live" and not reply.repairs else []
    return replace(reply, text=said, calls=calls, repairs=reply.repairs + repairs)
