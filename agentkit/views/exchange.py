"""Inside a step: the exact request that the model got, and its raw reply."""

import json

from agentkit.core import Json, Message, Reply
from agentkit.views.markup import escape, folded, muted, verbatim
from agentkit.views.wording import message_text, reply_author


def exchange(reply: Reply) -> str:
    asked = reply.request.content()
    parts = ["<div><b>Request</b></div>", _request(asked)]
    if reply.sent and reply.sent["messages"] != asked["messages"]:
        parts.append(folded("As it was rewritten for this model and sent", _request(reply.sent)))
    elif reply.sent:
        parts.append(folded("Other fields, as sent", _settings(reply.sent)))
    if reply.raw or reply.text or reply.calls or reply.source != "person":
        parts += [f"<div><b>Raw reply</b> {muted(_receipt(reply))}</div>", _raw(reply)]
    return "".join(parts)


def _request(request: Json) -> str:
    return "".join(map(_message, request["messages"])) + _settings(request)


def _settings(request: Json) -> str:
    # `actions` is left out: the prompt lists those tools already.
    shown = {
        k: v for k, v in request.items() if k not in ("messages", "actions") and v not in (None, [])
    }
    lines = (f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in shown.items())
    return verbatim("\n".join(lines), code=True) if shown else ""


def _message(message: Message) -> str:
    text = message_text(message)
    style = "border-left:2px solid #8886;padding-left:8px;margin:4px 0"
    return f'<div style="{style}"><i>{escape(message["role"])}</i>{verbatim(text, code=True)}</div>'


def _raw(reply: Reply) -> str:
    if reply.calls and not reply.raw:
        return verbatim(json.dumps(reply.message, ensure_ascii=False), code=True)
    return verbatim(reply.raw or reply.text, code=True)


def _receipt(reply: Reply) -> str:
    tokens = (
        f"{reply.prompt_tokens} tokens in, {reply.completion_tokens} out, {reply.seconds:.1f} s"
    )
    return f"{reply_author(reply)}; {tokens}" if reply.prompt_tokens else reply_author(reply)
