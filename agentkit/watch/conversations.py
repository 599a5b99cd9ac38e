"""Sort a program's requests into conversations. Each conversation is a branch of the run."""

import re
from dataclasses import dataclass, field, replace
from itertools import count

from agentkit.core import Ask, Event, Json, Message, Phrase, Reply
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.core.messages import text_in
from agentkit.models.differences import difference_between

PROGRAM = "the program"
# The API does not mark errors, or results that are sent as a user's text. These words usually do.
_ERROR = re.compile(r"\s*(Call id: \S+\s+)?(error\b|an error occurred|traceback|\w*error:)", re.I)
_RESULT = re.compile(r"\s*(Call id: \S+\s+)?(Observation|Error)\b")


@dataclass(eq=False)
class Conversation:
    scope: str
    position: int = 0
    request: Ask = field(default_factory=lambda: Ask([]))  # the latest request
    reply: Reply | None = None  # the reply to that request, once there is one
    open_calls: dict[str, Event] = field(
        default_factory=dict
    )  # the calls with no result yet, by id
    calls: dict[str, Place] = field(default_factory=dict)  # the latest call that had each id

    def card(self, kind: str, reply: Reply | None = None, **fields: object) -> Event:
        return Event(kind, self.next_place(), fields, kind, reply)

    def next_place(self) -> Place:
        self.position += 1
        return Place(self.scope, self.position)

    def take(self, request: Ask) -> list[Event]:
        """Make this the latest request, and return a card for each new result or turn in it."""
        before = self.request
        # A request usually begins with the one before it. Then they share that part in memory.
        if request.messages[: len(before.messages)] == before.messages:
            request = replace(
                request, messages=before.messages + request.messages[len(before.messages) :]
            )
        self.request = request
        self.reply = None
        if not before.messages:  # the first conversation's question is the run's task
            return [self._turn(request.messages[-1])] if self.scope != "main" else []
        cards = [self._result_or_turn(message) for message in _after_last_reply(request.messages)]
        self.open_calls.clear()
        return cards

    def cards_of(self, reply: Reply, reply_place: Place) -> list[Event]:
        """Return the cards that show a reply: its reasoning, its text and its calls."""
        self.reply = reply
        self.position = reply_place.position
        texts = {"thought": reply.reasoning, "text": reply.text}
        cards = [self.card(kind, reply, text=text) for kind, text in texts.items() if text]
        self.open_calls = {}
        for call in reply.calls:
            place = self.next_place()
            fields = {"id": place.id, "tool": call.tool, "args": call.args}
            self.open_calls[call.id] = Event("action", place, fields, call.fingerprint, reply)
            self.calls[call.id] = place
            cards.append(self.open_calls[call.id])
        # Even an empty reply gets a card, so that stepping pauses before the program receives it.
        return cards or [self.card("text", reply, text="")]

    def _result_or_turn(self, message: Message) -> Event:
        text = text_in(message)
        action = self.open_calls.pop(message.get("tool_call_id", ""), None)
        if not (action or message["role"] == "tool" or _RESULT.match(text)):
            return self._turn(message)
        fields: Json = {
            "text": text,
            "error": looks_like_an_error(text),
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
        """Score how surely the request continues this conversation. The score is 0 if not."""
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
        quotes_our_reply = any(
            text and text in turn for text in [self.reply.text, *self.open_calls]
        )
        return 2 * count + 1 if quotes_our_reply else 2 * count


class Conversations:
    def __init__(self, log: Log) -> None:
        self._by_scope: dict[str, Conversation] = {}
        edited = (entry for entry in log.of_kind("observation") if entry.fields.get("edited"))
        self._edits = {entry.place: entry.text for entry in edited}
        self._unmatched_replies = log.of_kind("reply")  # a fork begins with some

    def place(self, request: Ask, log: Log) -> tuple[Conversation, Place, list[Event]]:
        """Return a request's conversation, the place for its reply, and its new cards."""
        conversation = self.continued_by(request)
        request = self.with_edited_results(request, conversation)
        logged = self._match_to_log(request, conversation)
        if logged:
            conversation = self.named(logged.scope)
        conversation = conversation or self.new(log)
        cards = [card for card in conversation.take(request) if not log.last(card.place, card.kind)]
        if not logged:
            return conversation, conversation.next_place(), cards
        if logged.request and logged.fingerprint != request.fingerprint:
            text = Phrase(
                "This time the program asked something else, but it got the logged reply."
                "\n{difference}",
                difference=difference_between(logged.request, request),
            )
            cards.append(Event("warning", Place(logged.scope, 0), {"text": text, "by": "agentkit"}))
        return conversation, logged.place, cards

    def _match_to_log(self, request: Ask, conversation: Conversation | None) -> Event | None:
        """Find where the log has this request, since a program may send them in any order.

        A tool that reads the clock makes every later request differ. So if there is no equal
        request, one with as many messages is accepted.
        """
        candidates = self._unmatched_replies
        if conversation:
            candidates = [entry for entry in candidates if entry.scope == conversation.scope]
        equal = [entry for entry in candidates if entry.fingerprint == request.fingerprint]
        similar = [
            entry
            for entry in candidates
            if entry.request and len(entry.request.messages) == len(request.messages)
        ]
        if matches := equal or similar:
            self._unmatched_replies.remove(matches[0])
            return matches[0]
        return None

    def with_edited_results(self, request: Ask, conversation: Conversation | None) -> Ask:
        """Replace the results of the program's tools with any that a person wrote in a fork."""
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
        """Return the conversation that the request continues, or None if it begins a new one."""

        def match_score(conversation: Conversation) -> int:
            return conversation.match_score(self.with_edited_results(request, conversation))

        latest_first = list(reversed(self._by_scope.values()))
        # A framework may rewrite or trim the past, but a result still names its call.
        answered = {m.get("tool_call_id") for m in _after_last_reply(request.messages)}
        by_call = [each for each in latest_first if answered & each.open_calls.keys()]
        best = max(by_call or latest_first, key=match_score, default=None)
        return best if best and (by_call or match_score(best)) else None

    def named(self, scope: str) -> Conversation:
        return self._by_scope.setdefault(scope, Conversation(scope))

    def new(self, log: Log) -> Conversation:
        logged = {entry.scope for entry in log.of_kind("reply")}
        scopes = ("main" if number == 1 else f"main/0.{number}" for number in count(1))
        return self.named(next(s for s in scopes if s not in self._by_scope and s not in logged))


def looks_like_an_error(result: str) -> bool:
    return bool(_ERROR.match(result))


def _after_last_reply(messages: list[Message]) -> list[Message]:
    """Return the messages that follow the model's last turn."""
    for index in reversed(range(len(messages))):
        if messages[index]["role"] == "assistant":
            return messages[index + 1 :]
    return messages
