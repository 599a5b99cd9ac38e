"""Which conversation a request carries on, and what is new in it. Each is a branch of the run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import count

from agentkit.core import Ask, Event, Json, Message, Reply
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.core.messages import text_in

PROGRAM = "the program"
# The API does not mark a result that is an error, or that comes as text. These words usually do.
_ERROR = re.compile(r"\s*(Call id: \S+\s+)?(error\b|an error occurred|traceback|\w*error:)", re.I)
_RESULT = re.compile(r"\s*(Call id: \S+\s+)?(Observation|Error)\b")


@dataclass(eq=False)
class Conversation:
    scope: str
    position: int = 0
    request: Ask = field(default_factory=lambda: Ask([]))  # its latest
    reply: Reply | None = None  # to that, once there is one
    open_calls: dict[str, Event] = field(default_factory=dict)  # by id, those with no result yet
    calls: dict[str, Place] = field(default_factory=dict)  # the latest call that had each id

    def card(self, kind: str, reply: Reply | None = None, **fields: object) -> Event:
        return Event(kind, self.next_place(), fields, kind, reply)

    def next_place(self) -> Place:
        self.position += 1
        return Place(self.scope, self.position)

    def take(self, request: Ask) -> list[Event]:
        """Make it the latest request, and give a card for each result or turn that it brings."""
        before, is_new = self.request, not self.request.messages
        # A request mostly begins with the one before it. Then they share that part in memory.
        if request.messages[: len(before.messages)] == before.messages:
            request = replace(
                request, messages=before.messages + request.messages[len(before.messages) :]
            )
        self.request, self.reply = request, None
        if is_new:  # the first conversation's question is the run's task
            return [self._turn(request.messages[-1])] if self.scope != "main" else []
        roles = [message["role"] for message in request.messages]
        after_the_reply = len(roles) - roles[::-1].index("assistant") if "assistant" in roles else 0
        cards = [self._result_or_turn(message) for message in request.messages[after_the_reply:]]
        self.open_calls.clear()
        return cards

    def cards_of(self, reply: Reply) -> list[Event]:
        self.reply = reply
        remarks = {"warning": reply.warning, "repair": " ".join(reply.repairs)}
        words = remarks | {"thought": reply.reasoning, "text": reply.text}
        cards = [self.card(kind, reply, text=text) for kind, text in words.items() if text]
        self.open_calls = {}
        for call in reply.calls:
            place = self.next_place()
            fields = {"id": place.id, "tool": str(call.tool), "args": call.args}
            self.open_calls[call.id] = Event("action", place, fields, call.fingerprint, reply)
            self.calls[call.id] = place
        # Even an empty reply has a card, or it could not be held.
        return cards + list(self.open_calls.values()) or [self.card("text", reply, text="")]

    def _result_or_turn(self, message: Message) -> Event:
        text = text_in(message)
        action = self.open_calls.pop(message.get("tool_call_id", ""), None)
        if not (action or message["role"] == "tool" or _RESULT.match(text)):
            return self._turn(message)
        fields: Json = {
            "text": text,
            "error": bool(_ERROR.match(text)),
            "seconds": 0.0,
            "by": PROGRAM,
        }
        if not action and len(self.open_calls) == 1:  # smolagents sends a result as a user's turn
            action = self.open_calls.popitem()[1]
        if not action:
            return self.card("observation", tool="", **fields)
        fields |= {"id": action.id, "tool": action.tool, "call_id": message.get("tool_call_id", "")}
        return Event("observation", action.place, fields, action.fingerprint)

    def _turn(self, message: Message) -> Event:
        return self.card("message", text=text_in(message), by=PROGRAM)

    def match_score(self, request: Ask) -> int:
        """How surely the request carries this conversation on. 0 if it does not."""
        if not self.reply:
            return 0
        count = len(self.request.messages)
        if (
            len(request.messages) <= count
            or request.messages[count - 1] != self.request.messages[-1]
        ):
            return 0
        if request.messages[:count] != self.request.messages:
            return 0
        # Two conversations may begin alike, and differ only in the reply that each got.
        turn = text_in(request.messages[count])
        is_ours = any(each and each in turn for each in [self.reply.text, *self.open_calls])
        return 2 * count + is_ours


class Conversations:
    def __init__(self, log: Log) -> None:
        self._by_scope: dict[str, Conversation] = {}
        edited = (entry for entry in log.of_kind("observation") if entry.fields.get("edited"))
        self._edits = {entry.place: entry.text for entry in edited}

    def with_edited_results(self, request: Ask, conversation: Conversation | None) -> Ask:
        """Put in the results that a person wrote, since the program's tools give their own."""
        if not self._edits:
            return request
        messages = []
        for message in request.messages:
            place = self._place_of(message.get("tool_call_id", ""), conversation)
            if place and place in self._edits:
                message = message | {"content": self._edits[place]}
            messages.append(message)
        return replace(request, messages=messages)

    def _place_of(self, call_id: str, conversation: Conversation | None) -> Place | None:
        """Find a call by its id. A provider may use the same id in every conversation."""
        if conversation and call_id in conversation.calls:
            return conversation.calls[call_id]
        places = [each.calls[call_id] for each in self._by_scope.values() if call_id in each.calls]
        return places[0] if len(places) == 1 else None

    def continued_by(self, request: Ask) -> Conversation | None:
        def match_score(conversation: Conversation) -> int:
            return conversation.match_score(self.with_edited_results(request, conversation))

        latest_first = list(reversed(self._by_scope.values()))
        # A framework may rewrite or trim the past, but a result still names its call.
        answered = {m.get("tool_call_id") for m in _after_the_last_turn(request.messages)}
        by_call = [each for each in latest_first if answered & each.open_calls.keys()]
        best = max(by_call or latest_first, key=match_score, default=None)
        return best if best and (by_call or match_score(best)) else None

    def named(self, scope: str) -> Conversation:
        return self._by_scope.setdefault(scope, Conversation(scope))

    def new(self, log: Log) -> Conversation:
        logged = {entry.scope for entry in log.of_kind("reply")}
        scopes = ("main" if number == 1 else f"main/0.{number}" for number in count(1))
        return self.named(next(s for s in scopes if s not in self._by_scope and s not in logged))


def _after_the_last_turn(messages: list[Message]) -> Iterator[Message]:
    for message in reversed(messages):
        if message["role"] == "assistant":
            return
        yield message
