"""Put every reply into one standard form before a pattern sees it, whichever model wrote it."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from agentkit.core import Ask, Model, Phrase, Reply, join_phrases
from agentkit.core.model import OnToken
from agentkit.host.keys import hide_keys
from agentkit.models.remote.request import forced_tool
from agentkit.parsing import Unreadable, parse_step
from agentkit.parsing.calls import calls_in_text, resembles_a_call
from agentkit.parsing.reasoning import split_reasoning
from agentkit.parsing.step import begins_as_a_step
from agentkit.parsing.structured import schema_error
from agentkit.parsing.typed import schema_to_check

RECOVERED = Phrase(
    "The model wrote its tool call as text, and the call was read from there. If this keeps "
    "happening, the server is not handling tools: set AGENTKIT_TOOL_CALLS=prompt."
)


@dataclass
class NormalisedModel:
    """A model whose replies are put into the standard form."""

    model: Model

    @property
    def live(self) -> bool:
        return self.model.live

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        began = time.monotonic()
        reply = self.model(request, on_token)
        if reply and self.live and not reply.seconds:  # a user's own model may not time itself
            reply = replace(reply, seconds=round(time.monotonic() - began, 3))
        return reply and normalise_reply(reply, request)


def normalise_reply(reply: Reply, request: Ask) -> Reply:
    """Hide keys, separate <think> text from the answer, and read calls that came as text."""
    reply = _with_keys_hidden(reply)
    original_text = reply.text

    reasoning, text = split_reasoning(reply.text)
    reply = replace(reply, text=text, reasoning=f"{reply.reasoning}\n{reasoning}".strip())
    uses_calls = request.tools or any(message["role"] == "tool" for message in request.messages)
    if uses_calls and not reply.calls:
        reply = _with_calls_from_text(reply, request)
    if request.schema and not reply.calls:
        error = schema_error(reply.text, schema_to_check(request), reply.cut_off)
        reply = replace(reply, schema_error=error)
    for warning in _warnings(reply, request):
        if warning not in reply.warning:  # a reply may come through here a second time
            reply = replace(reply, warning=join_phrases([reply.warning, warning]))
    if reply.text != original_text and not reply.raw:
        reply = replace(reply, raw=original_text)
    return reply


def _with_keys_hidden(reply: Reply) -> Reply:
    return replace(
        reply,
        text=hide_keys(reply.text),
        calls=[replace(call, args=hide_keys(call.args)) for call in reply.calls],
        reasoning=hide_keys(reply.reasoning),
        raw=hide_keys(reply.raw),
        echo=hide_keys(reply.echo),
        repairs=hide_keys(reply.repairs),
    )


def _warnings(reply: Reply, request: Ask) -> Iterator[Phrase]:
    called = [call.tool for call in reply.calls]
    if reply.cut_off:
        yield Phrase("The reply was cut off at the model's limit on length.")
    if called and not request.tools:
        yield Phrase(
            "The request offered no functions, so these calls cannot run: {tools}.",
            tools=", ".join(called),
        )
    forced = forced_tool(request)
    if forced and forced not in called:
        yield Phrase(
            "The request demanded a call of {tool}, but the model did not make one.", tool=forced
        )


def _with_calls_from_text(reply: Reply, request: Ask) -> Reply:
    """Read tool calls, or a ReAct step, that the model wrote in its text."""
    calls, prose = calls_in_text(reply.text, request.tools)
    if not calls and (begins_as_a_step(reply.text) or resembles_a_call(reply.text)):
        with suppress(Unreadable):
            step = parse_step(reply.text, request.tools, reply.cut_off)
            if step.answer is not None:
                return replace(reply, text=step.answer, reasoning=reply.reasoning or step.thought)
            if any(tool["name"] == step.tool for tool in request.tools):
                calls, prose = calls_in_text(step.text, request.tools)
    if not calls:
        return reply
    if prose.startswith("Thought:") and not reply.reasoning:
        reply = replace(reply, reasoning=prose.removeprefix("Thought:").strip())
        prose = ""
    # A person or a script can only write a call as text, so for them it is not a repair.
    repairs = [RECOVERED] if reply.source == "live" and not reply.repairs else []
    return replace(reply, text=prose, calls=calls, repairs=reply.repairs + repairs)
