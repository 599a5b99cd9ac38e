"""Chat messages are plain dicts, in the form that OpenAI-compatible servers accept."""

from typing import Any

Message = dict[str, Any]


def system(text: str) -> Message:
    return {"role": "system", "content": text}


def user(text: str) -> Message:
    return {"role": "user", "content": text}


def assistant(text: str) -> Message:
    return {"role": "assistant", "content": text}


def tool_result(call_id: str, text: str) -> Message:
    return {"role": "tool", "tool_call_id": call_id, "content": text}


def text_in(message: Message) -> str:
    """Return a message's text. Its content may be a list of parts, such as texts and images."""
    content = message.get("content") or ""
    if isinstance(content, list):
        return "\n".join(map(_text_of_part, content))
    return str(content)


def _text_of_part(part: Any) -> str:
    if isinstance(part, dict):
        return str(part.get("text", f"[{part.get('type')}]"))
    return str(part)
