"""Turn a conversation's messages into the entries of a run's log."""

import json
from typing import NamedTuple

from agentkit.core import Ask, Event, Json, Message, Phrase, Reply, join_phrases
from agentkit.logs.messages import calls_in, reasoning_of, text_of
from agentkit.views.bylines import LOGGED
from agentkit.watch.conversations import Conversation, looks_like_an_error

NO_CALL = Phrase("The log has no call for the next result.")


class OpenCall(NamedTuple):
    """A call whose result has not come yet."""

    id: str  # as the log has it, so it may be empty or used twice
    action: Event


def entries_for(messages: list[Message], model: str, ending: str, details: Json) -> list[Event]:
    """Return an event for everything in the messages, and a last one that says `ending`."""
    conversation = Conversation("main")
    entries: list[Event] = []
    open_calls: list[OpenCall] = []  # those of the latest reply come first
    for index, message in enumerate(messages):
        if message["role"] == "assistant":
            reply = _reply(message, messages[:index], model)
            place = conversation.next_place()
            cards = conversation.cards_of(reply, place)
            entries += [Event("reply", place, {}, "", reply), *cards]
            actions = [card for card in cards if card.kind == "action"]
            open_calls[:0] = map(OpenCall, [call.id for call in reply.calls], actions)
        elif message["role"] in ("tool", "function"):
            entries += _result(message, _take_call(message, open_calls), conversation)
        else:
            entries.append(conversation.card("message", **_fields(message), by=message["role"]))

    if open_calls:
        tools = ", ".join(call.action.tool for call in open_calls)
        unanswered = Phrase("It has no result for these calls: {tools}.", tools=tools)
        ending = join_phrases([ending, unanswered])
    return [*entries, conversation.card("end", text=ending, by="agentkit", details=details)]


def _reply(message: Message, earlier: list[Message], model: str) -> Reply:
    is_only_text = message.keys() == {"role", "content"} and isinstance(message["content"], str)
    return Reply(
        text_of(message),
        calls_in(message),
        reasoning_of(message),
        source=LOGGED,
        model=str(message.get("model") or model),
        raw="" if is_only_text else json.dumps(message, ensure_ascii=False),
        request=Ask(earlier),
    )


def _take_call(result: Message, open_calls: list[OpenCall]) -> Event | None:
    """Find the call that a result answers, and take it off the list.

    Logs reuse ids and leave them out, so the tool's name and the order of the calls count too.
    """
    id = str(result.get("tool_call_id") or "")
    candidates = [call for call in open_calls if call.id == id]
    candidates = candidates or [call for call in open_calls if not (id and call.id)]
    named = [call for call in candidates if call.action.tool == result.get("name")]
    if not candidates:
        return None
    call = (named or candidates)[0]
    open_calls.remove(call)
    return call.action


def _result(message: Message, action: Event | None, conversation: Conversation) -> list[Event]:
    fields = _fields(message)
    is_error = bool(message.get("is_error", looks_like_an_error(fields["text"])))
    # Every observation needs `seconds`. The views show no time for one that came from a log.
    fields |= {"error": is_error, "by": "tool", "never_cut": True, "seconds": 0.0}
    if action:
        fields |= {"id": action.id, "tool": action.tool}
        return [Event("observation", action.place, fields, action.fingerprint)]
    return [
        conversation.card("warning", text=NO_CALL, by="agentkit"),
        conversation.card("observation", tool=str(message.get("name") or ""), **fields),
    ]


def _fields(message: Message) -> Json:
    """Return a message's text, and as `details` whatever else it holds."""
    details = {name: value for name, value in message.items() if name not in ("role", "content")}
    return {"text": text_of(message), "source": LOGGED} | ({"details": details} if details else {})
