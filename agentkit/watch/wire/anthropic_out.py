"""Write replies and errors in the form of Anthropic's Messages API."""

import json
from collections.abc import Iterator
from dataclasses import replace
from uuid import uuid4

from agentkit.core import Json, Reply
from agentkit.core.result import value_in
from agentkit.watch.wire.anthropic_request import prefill_of, wants_thinking
from agentkit.watch.wire.common import ApiError, sse

SIGNATURE = "placeholder-from-agentkit"  # only Anthropic can sign a thinking block
_ERROR_TYPES = {
    400: "invalid_request_error",
    401: "authentication_error",
    404: "not_found_error",
    413: "request_too_large",
}


def response_body(reply: Reply, body: Json) -> Json:
    reply, stop_sequence = _ended_at_a_stop_sequence(reply)
    return {
        "id": f"msg_{uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": reply.model or reply.source,
        "content": list(_blocks(reply, body)),
        "stop_reason": "stop_sequence" if stop_sequence else _stop_reason(reply),
        "stop_sequence": stop_sequence,
        "usage": {
            "input_tokens": reply.prompt_tokens - reply.cached_tokens,
            "output_tokens": reply.completion_tokens,
            "cache_creation_input_tokens": 0,
            "cache_read_input_tokens": reply.cached_tokens,
        },
    }


def stream(response: Json) -> str:
    return "".join(sse({"type": name, **data}, name) for name, data in _events(response))


def error_body(error: ApiError) -> Json:
    kind = _ERROR_TYPES.get(error.status, "api_error")
    return {"type": "error", "error": {"type": kind, "message": str(error)}}


def model_info(name: str) -> Json:
    about = {"display_name": name, "created_at": "1970-01-01T00:00:00Z", "lifecycle": "active"}
    return {"id": name, "type": "model", **about}


def _ended_at_a_stop_sequence(reply: Reply) -> tuple[Reply, str | None]:
    """Return the reply up to its first stop sequence, and that sequence, if it can be known."""
    stops = reply.request.stop
    if found := [stop for stop in stops if stop and stop in reply.text]:  # a script does not stop
        first = min(found, key=reply.text.index)
        return replace(reply, text=reply.text.partition(first)[0], calls=[]), first
    # A server removes the sequence. But if it is a closing tag, the tag is still open in the text.
    text = prefill_of(reply.request) + reply.text
    open_tags = (stop for stop in stops if stop.startswith("</") and f"<{stop[2:]}" in text)
    return reply, None if reply.cut_off or reply.calls else next(open_tags, None)


def _stop_reason(reply: Reply) -> str:
    if reply.cut_off:
        return "max_tokens"
    return "tool_use" if reply.calls else "end_turn"


def _blocks(reply: Reply, body: Json) -> Iterator[Json]:
    if reply.reasoning and wants_thinking(body):
        yield {"type": "thinking", "thinking": reply.reasoning, "signature": SIGNATURE}
    if reply.text or not reply.calls:
        yield {"type": "text", "text": _after_the_prefill(reply)}
    for call in reply.calls:
        # The input must be an object, so arguments that could not be read are wrapped in one.
        arguments = call.args if isinstance(call.args, dict) else {"INVALID_JSON": call.args}
        yield {"type": "tool_use", "id": call.id, "name": call.tool, "input": arguments}


def _after_the_prefill(reply: Reply) -> str:
    """Remove the prefill from the start of the reply, because many models repeat it.

    If the prefill and the reply together are valid JSON, as "[" and "[1]]" are, it is no repeat.
    """
    prefill = prefill_of(reply.request)
    is_a_continuation = not isinstance(value_in(prefill + reply.text), str)
    return reply.text if is_a_continuation else reply.text.removeprefix(prefill)


def _events(response: Json) -> Iterator[tuple[str, Json]]:
    usage = response["usage"]
    begun: Json = {"content": [], "stop_reason": None, "stop_sequence": None}
    yield "message_start", {"message": response | begun | {"usage": usage | {"output_tokens": 0}}}
    for index, block in enumerate(response["content"]):
        empty, deltas = _in_pieces(block)
        yield "content_block_start", {"index": index, "content_block": block | empty}
        for delta in deltas:
            yield "content_block_delta", {"index": index, "delta": delta}
        yield "content_block_stop", {"index": index}
    ending = {name: response[name] for name in ("stop_reason", "stop_sequence")}
    yield "message_delta", {"delta": ending, "usage": usage}
    yield "message_stop", {}


def _in_pieces(block: Json) -> tuple[Json, list[Json]]:
    """Return the fields that are empty when a block starts, and the deltas that fill them."""
    if block["type"] == "text":
        return {"text": ""}, [{"type": "text_delta", "text": block["text"]}]
    if block["type"] == "tool_use":
        arguments = json.dumps(block["input"])
        return {"input": {}}, [{"type": "input_json_delta", "partial_json": arguments}]
    return {"thinking": "", "signature": ""}, [
        {"type": "thinking_delta", "thinking": block["thinking"]},
        {"type": "signature_delta", "signature": block["signature"]},
    ]
