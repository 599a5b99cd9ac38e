"""What a server refuses, learned from its own 400s. A list of model names would go stale."""

import json
import re
from typing import Any, NamedTuple

from agentkit.core import Json
from agentkit.models.remote.failures import Refusal

# A 500 is mostly a crash, whose message may hold any word. It must say this of the field itself.
_REFUSES = r"unsupported|not support|requires|unknown|unrecognized|not allowed|不支持"


class Quirk(NamedTuple):
    name: str
    complaint: str  # a regular expression for the server's words
    remedy: str  # for the trace


QUIRKS = [
    Quirk("reasoning_effort", r"reasoning_effort", 'set reasoning_effort to "none"'),
    Quirk("enable_thinking", r"enable_thinking", "turned enable_thinking off"),
    Quirk(
        "reasoning_wanted",
        r"(missing|required).*reasoning_content|reasoning_content.*(missing|must|required)",
        "sent reasoning_content back in every turn",
    ),
    Quirk(
        "echo", r"reasoning_content|reasoning_details|extra_content", "left earlier reasoning out"
    ),
    Quirk(
        "system",
        r"""['"`]system\\?['"`]|system (role|message|prompt)|role:? system|developer instruction""",
        "sent the system prompt as a user's message",
    ),
    Quirk("stream_options", r"stream_options|include_usage", "left out stream_options"),
    Quirk("stop", r"\bstop\b|stop_?sequences", "left out stop"),
    Quirk("temperature", r"\btemperature\b", "left out temperature"),
    Quirk("max_tokens", r"\bmax_tokens\b", "left out max_tokens"),
    Quirk(
        "json_schema", r"response_format|json_schema|\bschema\b", "asked for JSON without a schema"
    ),
    Quirk("json_object", r"response_format|json_object|json mode", "left out response_format"),
    Quirk("stream", r"\bstream(ing)?\b", "asked for the reply in one piece"),
    Quirk(
        "tools",
        r"not support (tool|function)|(tools?|function call\w*)\W+(is |are )?(not |un)supported"
        r"|enable-auto-tool-choice|--jinja|support tool use"
        r"|(unrecognized|unknown|unsupported) (\w+ ){0,2}\w+:? \W*tools\b",
        "described the tools in the prompt",
    ),
]


def find_quirk(refusal: Refusal, body: Json, known: set[str]) -> Quirk | None:
    """The first quirk that explains the complaint, and whose remedy would change the request."""
    messages, complaint = (
        body["messages"],
        json.dumps(_without_our_request(refusal.error), ensure_ascii=False),
    )
    if refusal.status == 500:
        near = re.finditer(
            rf"[^.:]{{0,40}}(?:{_REFUSES})[^.]{{0,40}}", complaint[:2000], re.IGNORECASE
        )
        complaint = " ".join(match[0] for match in near)
    applies = {
        "reasoning_effort": "tools" in body,
        "enable_thinking": True,
        "reasoning_wanted": any(message["role"] == "assistant" for message in messages),
        "echo": "reasoning_wanted" not in known and any(len(message) > 2 for message in messages),
        "system": any(message["role"] == "system" for message in messages),
        "json_schema": "response_format" in body,
        "json_object": "response_format" in body,
    }
    for quirk in QUIRKS:
        is_new = quirk.name not in known and applies.get(quirk.name, quirk.name in body)
        if is_new and re.search(quirk.complaint, complaint, re.IGNORECASE | re.DOTALL):
            return quirk
    return None


def _without_our_request(error: Any) -> Any:
    """Without the copy of our request that some servers send back, which names every field."""
    if isinstance(error, dict):
        return {
            key: _without_our_request(v) for key, v in error.items() if key not in ("input", "body")
        }
    return [_without_our_request(item) for item in error] if isinstance(error, list) else error
