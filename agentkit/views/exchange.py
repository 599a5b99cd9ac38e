"""The exact request that a model was given, with its new messages marked, and the raw reply."""

import json
import re
from collections.abc import Sequence

from agentkit.core import Event, Json, Message, Reply
from agentkit.core.messages import text_in
from agentkit.host.language import gettext
from agentkit.views.bylines import LOGGED, author, reply_author
from agentkit.views.markup import escape, folded, heading, muted, verbatim
from agentkit.views.wording import other_fields_text

_MESSAGE_STYLE = "padding:2px 8px;margin:4px 0;border-left:"
_NEW_STYLE = _MESSAGE_STYLE + "4px solid #2e9e44;background:#2e9e4418"
_OLD_STYLE = _MESSAGE_STYLE + "2px solid #8886"
# Text gets the font for code if it begins like JSON, or has a code block or an indented line.
_SIGN_OF_CODE = re.compile(r'\A\s*(\{|\[[{"])|^(```|    |\t)', re.MULTILINE)


def exchange(reply: Reply, earlier: Sequence[Event] | None = None, task: str = "") -> str:
    """Draw a request and its reply.

    Given the run's `earlier` events, it also shows which messages are new and who wrote each.
    """
    request = reply.request.content()
    if earlier is None:
        messages = "".join(map(_message, request["messages"]))
    else:
        others = [event for event in earlier if event.reply is not reply]
        messages = _annotated_messages(reply.request.messages, others, task, reply)
    if reply.source == LOGGED:
        return _logged_exchange(messages, reply)
    parts = [heading(gettext("Request")), messages, _other_fields(request)]
    if reply.sent and reply.sent["messages"] != request["messages"]:
        sent = "".join(map(_message, reply.sent["messages"])) + _other_fields(reply.sent)
        parts.append(folded(gettext("As it was rewritten for this model and sent"), sent))
    elif reply.sent:
        parts.append(folded(gettext("Other fields, as sent"), _other_fields(reply.sent)))
    if notice := _grammar_notice(reply.sent or {}):
        parts.append(f"<div>{muted(notice)}</div>")
    if reply.raw or reply.text or reply.calls or reply.source != "person":
        parts += [heading(gettext("Raw reply"), _author_and_cost(reply)), _raw_reply(reply)]
    return "".join(parts)


def _logged_exchange(messages: str, reply: Reply) -> str:
    caution = gettext(
        "These come from the log, and are shown in OpenAI's form. The real request may have "
        "differed: a log often leaves out the tools and the settings."
    )
    parts = [heading(gettext("The messages before this reply")), f"<div>{muted(caution)}</div>"]
    parts += [messages, heading(gettext("Reply"), reply_author(reply)), _raw_reply(reply)]
    return "".join(parts)


def other_logged_fields(event: Event) -> str:
    """Draw what a log holds about a message or a run, apart from its text."""
    details = event.fields.get("details")
    return verbatim(json.dumps(details, ensure_ascii=False, indent=1), code=True) if details else ""


def traffic(event: Event) -> str:
    """Draw the messages that passed between agentkit and a tool's MCP server."""
    headings = {"client": gettext("To the MCP server"), "server": gettext("From the MCP server")}
    return "".join(
        heading(headings.get(str(entry.get("from")), ""))
        + verbatim(json.dumps(entry.get("message"), ensure_ascii=False, indent=1), code=True)
        for entry in event.fields.get("traffic", [])
    )


def _grammar_notice(sent: Json) -> str:
    """Say so if a grammar limited what the model could write."""
    if "grammar" in sent:
        return gettext("A grammar held the reply to its form, but did not choose its content.")
    if "response_format" in sent:
        return gettext("The server was asked for a reply in JSON, which it ensures with a grammar.")
    if "tools" in sent and sent.get("model") == "local":
        return gettext(
            "Where the model began a call, a grammar held it to a tool and its arguments."
        )
    return ""


def _annotated_messages(
    messages: list[Message], earlier: list[Event], task: str, latest: Reply
) -> str:
    """Draw the messages with their authors, and fold away those that were sent before."""
    replies = {
        id(event.reply): event.reply for event in earlier if event.reply and event.kind != "prompt"
    }
    # Roles and branches take turns, so this request may continue any of the earlier ones.
    old_count = 0
    reply_at: dict[int, Reply] = {}
    for reply in replies.values():
        shared = _shared_length(messages, reply.request.messages)
        old_count = max(old_count, shared)
        if shared == len(reply.request.messages):
            reply_at[shared] = reply

    if latest.source == LOGGED:  # a message's role is all that a log says about its author
        authors = [""] * len(messages)
    else:
        authors = _authors(messages, reply_at, earlier, task, latest.model)
    drawn = [
        _message(message, authors[index], is_new=index >= old_count)
        for index, message in enumerate(messages)
    ]
    old, new = "".join(drawn[:old_count]), "".join(drawn[old_count:])
    if not old:
        return new
    if latest.source == LOGGED:
        return folded(gettext("Earlier messages: {count}", count=old_count), old) + new
    return folded(gettext("Messages that were sent before: {count}", count=old_count), old) + new


def _shared_length(messages: list[Message], others: list[Message]) -> int:
    """Count the messages with which both lists begin."""
    # The log reuses one request's message objects in the next, so if the last is shared, all are.
    if others and len(others) <= len(messages) and messages[len(others) - 1] is others[-1]:
        return len(others)
    for index, (message, other) in enumerate(zip(messages, others, strict=False)):
        if message is not other and message != other:
            return index
    return min(len(messages), len(others))


def _authors(
    messages: list[Message], reply_at: dict[int, Reply], earlier: list[Event], task: str, model: str
) -> list[str]:
    """Say who wrote each message. `reply_at[n]` is the reply to the first n messages.

    A model is named only if it is not `model`, to which the messages are now sent.
    """
    results = {event.text: event for event in earlier if event.kind == "observation"}
    texts = [text_in(message) for message in messages]
    task_index = max((index for index, text in enumerate(texts) if text == task), default=0)

    def author_of(index: int) -> str:
        role, text = messages[index]["role"], texts[index]
        if role == "assistant" and index in reply_at:
            return reply_author(reply_at[index], with_model=reply_at[index].model != model)
        if role == "assistant":
            return gettext("the model, earlier")
        if role == "user" and (index < task_index or text == task):
            return gettext("written by a person")
        text = text.removeprefix("Observation: ")
        if role != "system" and (result := results.get(text)):
            return author(result)
        if role != "system" and (result := results.get(text.rpartition("\n\n")[0])):
            return gettext("{author}, and then a reminder by the pattern", author=author(result))
        return gettext("a tool") if role == "tool" else gettext("written by the pattern")

    return [author_of(index) for index in range(len(messages))]


def _other_fields(request: Json) -> str:
    # `actions` is left out, because the prompt already lists those tools.
    lines = [
        f"{name}: {json.dumps(value, ensure_ascii=False)}"
        for name, value in request.items()
        if name not in ("messages", "actions") and value not in (None, [])
    ]
    return verbatim("\n".join(lines), code=True) if lines else ""


def _message(message: Message, written_by: str = "", is_new: bool = False) -> str:
    label = f"<i>{escape(message['role'])}</i> {muted(written_by)}"
    attributes = f'class="ak-message" style="{_OLD_STYLE}"'
    if is_new:
        label += f" <b>{gettext('new')}</b>"
        attributes = f'class="ak-message ak-new" style="{_NEW_STYLE}"'
    return f"<div {attributes}>{label}{_content_and_fields(message)}</div>"


def _content_and_fields(message: Message) -> str:
    content, fields = text_in(message), other_fields_text(message)
    return (_words(content) if content else "") + (verbatim(fields, code=True) if fields else "")


def _words(text: str) -> str:
    return verbatim(text, code=bool(_SIGN_OF_CODE.search(text)))


def _raw_reply(reply: Reply) -> str:
    if reply.calls and not reply.raw:
        return verbatim(json.dumps(reply.message, ensure_ascii=False), code=True)
    return _words(reply.raw or reply.text)


def _author_and_cost(reply: Reply) -> str:
    if not reply.prompt_tokens:
        return reply_author(reply)
    cost = gettext(
        "{read} tokens in, {written} out, {seconds} s",
        read=reply.prompt_tokens,
        written=reply.completion_tokens,
        seconds=f"{reply.seconds:.1f}",
    )
    return f"{reply_author(reply)}; {cost}"
