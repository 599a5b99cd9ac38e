"""Read requests and write responses in the form of the Chat Completions API."""

import time
from uuid import uuid4

from agentkit.core import Ask, Json, Message, Phrase, Reply
from agentkit.watch.wire.common import (
    ApiError,
    arguments_of,
    checked,
    objects_in,
    refuse_parameters,
    sse,
    tool_spec,
    unsupported,
)

UNSUPPORTED = ("functions", "logprobs", "audio", "web_search_options")
_NOT_PASSED_ON = ("messages", "tools", "stop", "temperature", "stream", "stream_options", "n")


def read(body: Json) -> Ask:
    refuse_parameters(body, UNSUPPORTED)
    if body.get("n") not in (None, 1):
        raise unsupported(Phrase("several choices in one reply"), "n")
    if not (messages := objects_in(body.get("messages"), "messages")):
        raise ApiError(Phrase("`messages` is empty."), param="messages")
    for message in messages:
        _check(message)
    tools = objects_in(body.get("tools") or [], "tools")
    form = checked(body.get("response_format") or {}, dict, "response_format")
    schema = checked(form.get("json_schema") or {}, dict, "response_format").get("schema")
    return Ask(
        messages,
        tools=[tool_spec(tool.get("type"), tool.get("function")) for tool in tools],
        stop=checked(body.get("stop") or [], str | list, "stop"),
        schema=checked(schema, dict | None, "response_format"),
        temperature=checked(body.get("temperature"), int | float | None, "temperature"),
        options={k: v for k, v in body.items() if k not in _NOT_PASSED_ON and v is not None},
    )


def _check(message: Message) -> None:
    role = checked(message.get("role"), str, "messages.role")
    if isinstance(checked(message.get("content"), str | list | None, "messages.content"), list):
        objects_in(message["content"], "messages.content")
    if role == "tool":
        checked(message.get("tool_call_id"), str, "messages.tool_call_id")
    if message.get("tool_calls") is None:
        message.pop("tool_calls", None)
    for call in objects_in(message.get("tool_calls", []), "messages.tool_calls"):
        function = checked(call.get("function"), dict, "messages.tool_calls.function")
        checked(function.get("name"), str, "messages.tool_calls.function.name")


def response_body(reply: Reply) -> Json:
    choice = {
        "index": 0,
        "message": assistant_message(reply),
        "finish_reason": _finish_reason(reply),
    }
    return _head(reply, "chat.completion") | {"choices": [choice], "usage": _usage(reply)}


def stream(reply: Reply, body: Json) -> str:
    head, delta = _head(reply, "chat.completion.chunk"), assistant_message(reply)
    for index, call in enumerate(delta.get("tool_calls", [])):
        call["index"] = index
    chunks: list[Json] = [
        {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": _finish_reason(reply)}]},
    ]
    if isinstance(wanted := body.get("stream_options"), dict) and wanted.get("include_usage"):
        chunks.append({"choices": [], "usage": _usage(reply)})
    return "".join(sse(head | chunk) for chunk in chunks) + "data: [DONE]\n\n"


def assistant_message(reply: Reply) -> Message:
    message: Message = reply.message | {"content": reply.text or (None if reply.calls else "")}
    for written, call in zip(message.get("tool_calls", []), reply.calls, strict=True):
        written["function"]["arguments"] = arguments_of(call)
    return message


def model_info(name: str) -> Json:
    return {"id": name, "object": "model", "created": 0, "owned_by": "agentkit"}


def _head(reply: Reply, kind: str) -> Json:
    head = {"id": f"chatcmpl-{uuid4().hex}", "object": kind, "created": int(time.time())}
    return head | {"model": reply.model or reply.source}


def _finish_reason(reply: Reply) -> str:
    if reply.cut_off:
        return "length"
    return "tool_calls" if reply.calls else "stop"


def _usage(reply: Reply) -> Json:
    read, written = reply.prompt_tokens, reply.completion_tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}
