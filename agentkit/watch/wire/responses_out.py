"""Write a reply in the form of the Responses API."""

import time
from collections.abc import Iterator
from uuid import uuid4

from agentkit.core import Json, Reply
from agentkit.watch.wire.common import arguments_of, sse

# A response repeats these parts of its request, and some clients read them there.
_REPEATED = (
    "instructions",
    "max_output_tokens",
    "metadata",
    "previous_response_id",
    "reasoning",
    "temperature",
    "top_p",
)


def response_body(reply: Reply, body: Json) -> Json:
    read, written = reply.prompt_tokens, reply.completion_tokens
    return {
        "id": f"resp_{reply.id}",
        "object": "response",
        "created_at": int(time.time()),
        "model": reply.model or reply.source,
        "status": "incomplete" if reply.cut_off else "completed",
        "incomplete_details": {"reason": "max_output_tokens"} if reply.cut_off else None,
        "error": None,
        "output": list(_items(reply)),
        "parallel_tool_calls": body.get("parallel_tool_calls") is not False,
        "tool_choice": body.get("tool_choice") or "auto",
        "tools": body.get("tools") or [],
        "text": {"format": {"type": "text"}} | (body.get("text") or {}),
        **{name: body.get(name) for name in _REPEATED},
        "usage": {
            "input_tokens": read,
            "output_tokens": written,
            "total_tokens": read + written,
            "input_tokens_details": {"cached_tokens": reply.cached_tokens, "cache_write_tokens": 0},
            "output_tokens_details": {"reasoning_tokens": 0},
        },
    }


def stream(response: Json) -> str:
    return "".join(
        sse({"type": f"response.{name}", "sequence_number": number, **data}, f"response.{name}")
        for number, (name, data) in enumerate(_events(response))
    )


def _items(reply: Reply) -> Iterator[Json]:
    if reply.text or not reply.calls:
        part = {"type": "output_text", "text": reply.text, "annotations": []}
        message = {"type": "message", "role": "assistant", "content": [part]}
        yield message | {"id": f"msg_{uuid4().hex}", "status": "completed"}
    for call in reply.calls:
        item = {"type": "function_call", "id": f"fc_{uuid4().hex}", "status": "completed"}
        yield item | {"call_id": call.id, "name": call.tool, "arguments": arguments_of(call)}


def _events(response: Json) -> Iterator[tuple[str, Json]]:
    begun: Json = response | {"status": "in_progress", "output": [], "usage": None}
    yield "created", {"response": begun}
    yield "in_progress", {"response": begun}
    for index, item in enumerate(response["output"]):
        empty: Json = {"content": []} if item["type"] == "message" else {"arguments": ""}
        yield (
            "output_item.added",
            {"output_index": index, "item": item | empty | {"status": "in_progress"}},
        )
        yield from _content_events(item, {"output_index": index, "item_id": item["id"]})
        yield "output_item.done", {"output_index": index, "item": item}
    yield response["status"], {"response": response}


def _content_events(item: Json, at: Json) -> Iterator[tuple[str, Json]]:
    if item["type"] == "function_call":
        yield "function_call_arguments.delta", at | {"delta": item["arguments"]}
        yield "function_call_arguments.done", at | {k: item[k] for k in ("name", "arguments")}
        return
    at, (part,) = at | {"content_index": 0}, item["content"]
    yield "content_part.added", at | {"part": part | {"text": ""}}
    yield "output_text.delta", at | {"delta": part["text"], "logprobs": []}
    yield "output_text.done", at | {"text": part["text"], "logprobs": []}
    yield "content_part.done", at | {"part": part}
