"""Chat messages: plain dicts, in the form that OpenAI-compatible servers take."""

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
    """Other programs may send the content as a list of parts, such as texts and images."""
    if isinstance(content := message.get("content") or "", list):
        return "\n".join(map(_text_of_part, content))
    return str(content)


def _text_of_part(part: Any) -> str:
    return str(part.get("text", f"[{part.get('type')}]") if isinstance(part, dict) else part)
