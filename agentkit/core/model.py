"""A model is anything that answers an `Ask` with a `Reply`."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

from agentkit.core.messages import Message, assistant
from agentkit.core.requests import Ask, Call
from agentkit.core.tool import Json

# A model calls this with each piece of its reply. It may raise ModelError to stop the model.
OnToken = Callable[[str], None]


@dataclass(frozen=True)
class Reply:
    """What a model answered. A pattern gets one back for each `Ask` that it yields."""

    text: str = ""
    calls: list[Call] = field(default_factory=list)
    reasoning: str = ""
    source: str = "scripted"  # who wrote it: "live", "recorded", "scripted" or "person"
    model: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = field(default=0, repr=False)  # the prompt's tokens that came from a cache
    seconds: float = 0.0
    cut_off: bool = False  # the model reached its limit of tokens
    repairs: list[str] = field(default_factory=list)  # what was fixed to make the reply usable
    warning: str = ""  # something that the user should know about the model
    schema_error: str = field(default="", repr=False)  # how it breaks the request's schema
    echo: Json = field(default_factory=dict, repr=False)  # fields that the provider wants sent back
    raw: str = field(default="", repr=False)  # the text as it arrived, if `text` differs
    sent: Json | None = field(default=None, repr=False)  # the request, in this model's own form
    # The runner fills in these two.
    id: str = ""
    request: Ask = field(default_factory=lambda: Ask([]), repr=False)

    def __post_init__(self) -> None:
        calls = [replace(call, offered=self.request.tool_names) for call in self.calls]
        object.__setattr__(self, "calls", calls)  # a frozen dataclass has no other way to set it

    def __str__(self) -> str:
        return self.text

    @property
    def message(self) -> Message:
        """This reply as a chat message, to add to the conversation."""
        message = assistant(self.text) | self.echo
        if self.calls:
            extras = self.echo.get("tool_calls") or [{}] * len(self.calls)
            pairs = zip(self.calls, extras, strict=True)
            message["tool_calls"] = [_call_in_message(call) | extra for call, extra in pairs]
        return message

    def to(self, request: Ask, id: str) -> "Reply":
        """Tie this reply to its request, and give each call an id that no other call has."""
        taken = {"", *(message.get("tool_call_id") for message in request.messages)}
        calls = []
        for number, call in enumerate(self.calls, 1):
            call_id = call.id
            if call_id in taken:
                call_id = f"call_{id}_{number}".replace(".", "_")
            taken.add(call_id)
            calls.append(replace(call, id=call_id))
        return replace(self, id=id, request=request, calls=calls)


def _call_in_message(call: Call) -> Json:
    # Providers refuse a conversation that holds broken JSON, even if their own model wrote it.
    arguments = json.dumps(call.args if isinstance(call.args, dict) else {}, ensure_ascii=False)
    function = {"name": call.tool, "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


class Model(Protocol):
    @property
    def live(self) -> bool:
        """True if replies take time, so that the model is asked in the background.

        Recorded and scripted models are asked one at a time, so their runs repeat exactly.
        """

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        """Return a reply, or raise ModelError. Return None if a person will write the reply."""
