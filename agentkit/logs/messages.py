"""Check a conversation's messages, and put them in the form that OpenAI's API uses today."""

import json
from typing import Any

from agentkit.core import Call, Json, Message, Phrase
from agentkit.core.result import value_in
from agentkit.host.textfiles import FileError
from agentkit.watch.wire.anthropic_in import as_chat_messages
from agentkit.watch.wire.common import ApiError, checked, objects_in

MAX_MESSAGES = 5000  # in one conversation
_ANTHROPIC_BLOCKS = ("tool_use", "tool_result", "thinking", "image")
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
    if not any(part.get("type") in _ANTHROPIC_BLOCKS for part in _parts(message)):
        return [message]
    # Keep the message's other fields, such as `model`.
    return [message | each for each in as_chat_messages([message])]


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
    if part["type"] in _UNREADABLE_PARTS:
        return f"[{part['type']}]"
    if part["type"] in ("text", "input_text", "output_text", "refusal"):
        return _as_text(part.get("text", part.get("refusal")))
    return _as_text(part)


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
