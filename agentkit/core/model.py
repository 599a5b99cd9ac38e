"""What a model is: something that answers an `Ask` with a `Reply`."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Protocol

from agentkit.core.messages import Message, assistant
from agentkit.core.requests import Ask, Call
from agentkit.core.tool import Json

OnToken = Callable[[str], None]  # it may raise ModelError, to break the reply off


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    reasoning: str = ""
    source: str = "scripted"  # who wrote it: "live", "recorded", "scripted" or "person"
    model: str = ""
    prompt_tokens: int = 0
    completion_tokens: int = 0
    seconds: float = 0.0
    cut_off: bool = False  # it ran out of tokens
    repairs: list[str] = field(default_factory=list)  # what it took to make it usable
    warning: str = ""  # for the person, about the model
    schema_error: str = field(default="", repr=False)  # how it breaks the request's schema
    echo: Json = field(default_factory=dict, repr=False)  # what the provider wants sent back
    raw: str = field(default="", repr=False)  # as it arrived, if that differs from `text`
    sent: Json | None = field(default=None, repr=False)  # the request, in this model's own form
    # The runner fills in these two.
    id: str = ""
    request: Ask = field(default_factory=lambda: Ask([]), repr=False)

    def __post_init__(self) -> None:
        calls = [replace(call, offered=self.request.tool_names) for call in self.calls]
        object.__setattr__(self, "calls", calls)

    def __str__(self) -> str:
        return self.text

    @property
    def message(self) -> Message:
        """This reply as a turn of the conversation."""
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
            call_id = f"call_{id}_{number}".replace(".", "_") if call.id in taken else call.id
            taken.add(call_id)
            calls.append(replace(call, id=call_id))
        return replace(self, id=id, request=request, calls=calls)


def _call_in_message(call: Call) -> Json:
    # Providers refuse a history that holds broken JSON, even their own.
    arguments = json.dumps(call.args if isinstance(call.args, dict) else {}, ensure_ascii=False)
    function = {"name": str(call.tool), "arguments": arguments}
    return {"id": call.id, "type": "function", "function": function}


class Model(Protocol):
    @property
    def live(self) -> bool:
        """Live models are asked on another thread. The rest answer in turn, so runs repeat."""

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        """Reply, or raise ModelError. None means that a person will write the reply."""
