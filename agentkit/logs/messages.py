"""Check a conversation's messages, and put them in the form that OpenAI's API uses today."""

import json
import re
from itertools import groupby
from typing import Any

from agentkit.core import Call, Json, Message, Phrase
from agentkit.core.result import value_in
from agentkit.host.textfiles import FileError
from agentkit.watch.wire.anthropic_in import as_chat_messages
from agentkit.watch.wire.common import ApiError, checked, objects_in

MAX_MESSAGES = 5000  # in one conversation
_ANTHROPIC_BLOCK = re.compile(r"tool_use$|tool_result$|^thinking$|^image$")
_PAYLOADS = {"source", "data", "image", "image_url", "input_audio", "file", "file_id", "file_data"}
_UNREADABLE_PARTS = (
    "image",
    "image_url",
    "input_image",
    "input_audio",
    "file",
    "document",
    "redacted_thinking",
)
_CONTENT_FIELDS = ("content", "tool_calls", "function_call", "refusal")


def chat_messages(messages: list[Any], system: Any, where: str) -> list[Message]:
    """Return the system prompt and the messages, or raise a FileError that names a wrong one."""
    if len(messages) > MAX_MESSAGES:
        raise FileError(
            Phrase(
                "{where}: this conversation has more than {limit} messages, which is the limit.",
                where=where,
                limit=f"{MAX_MESSAGES:,}",
            )
        )
    converted = [{"role": "system", "content": system}] if system else []
    for number, message in enumerate(messages, 1):
        try:
            converted += _converted(message)
        except ApiError as error:
            template = Phrase("{where}, message {number}: {cause}")
            raise FileError(Phrase(template, where=where, number=number, cause=error)) from None
    return converted


def _converted(message: Any) -> list[Message]:
    role = checked(message.get("role") if isinstance(message, dict) else None, str, "role")
    message = message | {"role": role.strip().lower()}
    if not any(name in message for name in _CONTENT_FIELDS):
        checked(None, str, "content")
    calls_in(message)  # report a damaged call now, and not when the run is shown
    is_anthropics = any(_ANTHROPIC_BLOCK.search(str(part.get("type"))) for part in _parts(message))
    if not is_anthropics or message["role"] in ("tool", "function"):
        return [message]
    # Keep the message's other fields, such as `model`.
    return [message | each for each in as_chat_messages(_with_server_tools_apart(message))]


def _with_server_tools_apart(message: Message) -> list[Message]:
    """Split a turn at the results of Anthropic's own tools, which the assistant did not write."""
    if message["role"] != "assistant":
        return [message]
    turns: list[Message] = []
    for is_a_result, group in groupby(message["content"], _is_a_server_result):
        blocks = [_as_an_ordinary_block(block) for block in group]
        turns.append({"role": "user" if is_a_result else "assistant", "content": blocks})
    return turns


def _is_a_server_result(block: Any) -> bool:
    return _is_a_part(block) and str(block["type"]).endswith("_tool_result")


def _as_an_ordinary_block(block: Any) -> Any:
    if _is_a_server_result(block):
        text = text_of({"role": "tool", "content": block.get("content")})
        return block | {"type": "tool_result", "content": text}
    is_a_call = _is_a_part(block) and str(block["type"]).endswith("_tool_use")
    return block | {"type": "tool_use"} if is_a_call else block


def _parts(message: Message) -> list[Json]:
    content = message.get("content")
    return [part for part in content if isinstance(part, dict)] if isinstance(content, list) else []


def calls_in(message: Message) -> list[Call]:
    """Return a message's tool calls. Older logs have one `function_call`, with no id."""
    written = objects_in(message.get("tool_calls") or [], "tool_calls")
    if message.get("function_call"):
        written.append({"function": message["function_call"]})
    calls = []
    for call in written:
        function = checked(call.get("function") or call.get("custom"), dict, "tool_calls.function")
        name = checked(function.get("name"), str, "function.name")
        arguments = function.get("arguments", function.get("input"))
        calls.append(Call(name, _arguments(arguments), str(call.get("id") or "")))
    return calls


def _arguments(written: Any) -> Json | str:
    """Return the arguments as an object. Anything else, such as broken JSON, stays as text."""
    text = _as_text(written or {})
    value = value_in(text)
    return value if isinstance(value, dict) else text


def text_of(message: Message) -> str:
    """Return everything that a message says. An image or a file is only named, in brackets."""
    content = message.get("content")
    is_parts = isinstance(content, list) and all(map(_is_a_part, content))
    if is_parts and (content or message["role"] != "tool"):  # a tool may return an empty list
        texts = [_text_of_part(part) for part in _parts(message)]
    else:
        texts = [_as_text(content)]
    return "\n".join(filter(None, [*texts, _as_text(message.get("refusal"))]))


def reasoning_of(message: Message) -> str:
    return _as_text(message.get("reasoning_content") or message.get("reasoning"))


def _is_a_part(value: Any) -> bool:
    return isinstance(value, dict) and "type" in value


def _text_of_part(part: Json) -> str:
    if part["type"] in _UNREADABLE_PARTS and part.keys() & _PAYLOADS:  # or it is a tool's own data
        return f"[{part['type']}]"
    if part["type"] in ("text", "input_text", "output_text", "refusal") and (
        part.keys() & {"text", "refusal"}
    ):
        return _as_text(part.get("text", part.get("refusal")))
    return _as_text(part)


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
