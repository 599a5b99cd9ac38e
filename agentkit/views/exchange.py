"""The exact request that the model got, with what is new in it marked, and the raw reply."""

import json
from collections.abc import Sequence
from itertools import takewhile

from agentkit.core import Event, Json, Message, Reply
from agentkit.core.messages import text_in
from agentkit.host.language import gettext
from agentkit.views.markup import escape, folded, heading, muted, verbatim
from agentkit.views.wording import author, message_text, reply_author

_MESSAGE = "padding:2px 8px;margin:4px 0;border-left:"
_NEW, _OLD = "4px solid #2e9e44;background:#2e9e4418", "2px solid #8886"


def exchange(reply: Reply, earlier: Sequence[Event] | None = None, task: str = "") -> str:
    """With the run's `earlier` events, it can tell what is new and who wrote each message."""
    asked = reply.request.content()
    if earlier is None:
        messages = "".join(map(_message, asked["messages"]))
    else:
        messages = _marked(reply, [event for event in earlier if event.reply is not reply], task)
    parts = [heading(gettext("Request")), messages, _settings(asked)]
    if reply.sent and reply.sent["messages"] != asked["messages"]:
        sent = "".join(map(_message, reply.sent["messages"])) + _settings(reply.sent)
        parts.append(folded(gettext("As it was rewritten for this model and sent"), sent))
    elif reply.sent:
        parts.append(folded(gettext("Other fields, as sent"), _settings(reply.sent)))
    if form := _grammar_notice(reply.sent or {}):
        parts.append(f"<div>{muted(form)}</div>")
    if reply.raw or reply.text or reply.calls or reply.source != "person":
        parts += [heading(gettext("Raw reply"), _author_and_cost(reply)), _raw(reply)]
    return "".join(parts)


def traffic(event: Event) -> str:
    """What passed between agentkit and a tool's server."""
    senders = {"client": gettext("To the MCP server"), "server": gettext("From the MCP server")}
    return "".join(
        heading(senders.get(str(entry.get("from")), ""))
        + verbatim(json.dumps(entry.get("message"), ensure_ascii=False, indent=1), code=True)
        for entry in event.fields.get("traffic", [])
    )


def _grammar_notice(sent: Json) -> str:
    if "grammar" in sent:
        return gettext(
            "A grammar held the reply to its form. No wording or choice was made for it."
        )
    if "response_format" in sent:
        return gettext("The server was asked to hold the reply to JSON, which a grammar does.")
    if "tools" in sent and sent.get("model") == "local":
        return gettext(
            "Where the model began a call, a grammar held it to a tool and its arguments."
        )
    return ""


def _marked(reply: Reply, earlier: list[Event], task: str) -> str:
    messages = reply.request.messages
    asked = (event.reply for event in earlier if event.reply and event.kind != "prompt")
    replies = list({id(each): each for each in asked}.values())
    # Roles and branches take turns, so "the last request" is the one that this one carries on.
    shared = [_shared_length(messages, each.request.messages) for each in replies]
    old = max(shared, default=0)
    turns = {
        n: each for n, each in zip(shared, replies, strict=True) if n == len(each.request.messages)
    }
    authors = _authors(messages, turns, earlier, task)
    shown = [_message(m, authors[n], is_new=n >= old) for n, m in enumerate(messages)]
    before = folded(gettext("Sent before too: {count} messages", count=old), "".join(shown[:old]))
    return before * bool(old) + "".join(shown[old:])


def _shared_length(messages: list[Message], others: list[Message]) -> int:
    # The log hands on one list's messages to the next, so the last one being there says it all.
    if others and len(others) <= len(messages) and messages[len(others) - 1] is others[-1]:
        return len(others)
    pairs = zip(messages, others, strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] is pair[1] or pair[0] == pair[1], pairs))


def _authors(
    messages: list[Message], turns: dict[int, Reply], earlier: list[Event], task: str
) -> list[str]:
    """`turns` has the reply that was given after the first so many messages."""
    results = {event.text: event for event in earlier if event.kind == "observation"}
    texts = [text_in(message) for message in messages]
    asked_at = max((number for number, text in enumerate(texts) if text == task), default=0)

    def author_of(number: int) -> str:
        role, text = messages[number]["role"], texts[number]
        if role == "assistant":
            return reply_author(turns[number]) if number in turns else gettext("the model, earlier")
        if role == "user" and (number < asked_at or text == task):
            return gettext("written by a person")
        text = text.removeprefix("Observation: ")
        if role != "system" and (result := results.get(text)):
            return author(result)
        if role != "system" and (result := results.get(text.rpartition("\n\n")[0])):
            return gettext("{author}, and then a reminder by the pattern", author=author(result))
        return gettext("a tool") if role == "tool" else gettext("written by the pattern")

    return [author_of(number) for number in range(len(messages))]


def _settings(request: Json) -> str:
    # `actions` is left out: the prompt lists those tools already.
    shown = {
        k: v for k, v in request.items() if k not in ("messages", "actions") and v not in (None, [])
    }
    lines = (f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in shown.items())
    return verbatim("\n".join(lines), code=True) if shown else ""


def _message(message: Message, written_by: str = "", is_new: bool = False) -> str:
    label = f"<i>{escape(message['role'])}</i> {muted(written_by)}"
    label += f" <b>{gettext('new')}</b>" * is_new
    text = verbatim(message_text(message), code=True)
    look = f'class="ak-message{" ak-new" * is_new}" style="{_MESSAGE}{_NEW if is_new else _OLD}"'
    return f"<div {look}>{label}{text}</div>"


def _raw(reply: Reply) -> str:
    if reply.calls and not reply.raw:
        return verbatim(json.dumps(reply.message, ensure_ascii=False), code=True)
    return verbatim(reply.raw or reply.text, code=True)


def _author_and_cost(reply: Reply) -> str:
    cost = gettext(
        "{read} tokens in, {written} out, {seconds:.1f} s",
        read=reply.prompt_tokens,
        written=reply.completion_tokens,
        seconds=reply.seconds,
    )
    return f"{reply_author(reply)}; {cost}" if reply.prompt_tokens else reply_author(reply)
