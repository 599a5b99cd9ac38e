"""Convert the messages of Anthropic's API to chat messages, which every model here accepts."""

import json
from typing import Any

from agentkit.core import Json, Message, tool_result
from agentkit.watch.wire.common import checked, objects_in


def as_chat_messages(messages: Any, system: Any = None) -> list[Message]:
    """Convert Anthropic's messages and system prompt to chat messages.

    Thinking becomes `reasoning_content`, and the result of a call that failed has `is_error`. A
    block that has no counterpart, such as a document, stays in the content as it is.
    """
    converted = [{"role": "system", "content": _content(_blocks(system))}] if system else []
    for message in objects_in(messages, "messages"):
        role = checked(message.get("role"), str, "messages.role")
        blocks = _blocks(message.get("content"))
        if role == "assistant":
            converted.append(_assistant_message(blocks))
            continue
        # Anthropic puts results in a user's turn. In a chat, each is a message of its own.
        results = _of_type(blocks, "tool_result")
        converted += map(_tool_message, results)
        others = [block for block in blocks if block["type"] != "tool_result"]
        if others or not results:
            converted.append({"role": role, "content": _content(others)})
    return converted


def _assistant_message(blocks: list[Json]) -> Message:
    others = [block for block in blocks if block["type"] not in ("thinking", "tool_use")]
    message: Message = {"role": "assistant", "content": _content(others)}
    if thinking := _joined(_of_type(blocks, "thinking"), "thinking"):
        message["reasoning_content"] = thinking
    if calls := _of_type(blocks, "tool_use"):
        message["tool_calls"] = [_tool_call(call) for call in calls]
    return message


def _tool_call(block: Json) -> Json:
    name = checked(block.get("name"), str, "tool_use.name")
    arguments = json.dumps(checked(block.get("input"), dict, "tool_use.input"), ensure_ascii=False)
    id = checked(block.get("id"), str, "tool_use.id")
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def _tool_message(block: Json) -> Message:
    id = checked(block.get("tool_use_id"), str, "tool_result.tool_use_id")
    message = tool_result(id, _content(_blocks(block.get("content") or "")))
    if block.get("is_error") or block.get("status") == "failed":
        message["is_error"] = True
    elif block.get("is_error") is False:
        message["is_error"] = False
    return message


def _blocks(content: Any) -> list[Json]:
    """Return the content as a list of blocks. A string is short for one block of text."""
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    blocks = objects_in(content, "content")
    for block in blocks:
        checked(block.get("type"), str, "content.type")
    return blocks


def _of_type(blocks: list[Json], kind: str) -> list[Json]:
    return [block for block in blocks if block["type"] == kind]


def _content(blocks: list[Json]) -> Any:
    """Return one string if all the blocks are text, because some servers accept nothing else."""
    if blocks == _of_type(blocks, "text"):
        return _joined(blocks, "text")
    return [_part(block) for block in blocks]


def _joined(blocks: list[Json], field: str) -> str:
    return "\n\n".join(checked(block.get(field), str, f"content.{field}") for block in blocks)


def _part(block: Json) -> Json:
    match block:
        case {"type": "text"}:
            return {"type": "text", "text": _joined([block], "text")}
        case {"type": "image", "source": {"type": "url", "url": str(url)}}:
            return {"type": "image_url", "image_url": {"url": url}}
        case {"type": "image", "source": {"media_type": str(media_type), "data": str(data)}}:
            return {"type": "image_url", "image_url": {"url": f"data:{media_type};base64,{data}"}}
    return block
