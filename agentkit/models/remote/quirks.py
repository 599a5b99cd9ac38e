"""Quirks are the parts of a request that a particular server refuses or demands.

They are learned from the server's own errors, because a list of model names would go out of date.
"""

import json
import re
from typing import Any, NamedTuple

from agentkit.core import Json, Phrase
from agentkit.models.remote.failures import Refusal

# A 500 is usually a crash, whose message may contain any word. So it counts as a refusal of a field
# only if one of these words stands near the field's name.
_REFUSES = r"unsupported|not support|requires|unknown|unrecognized|not allowed|不支持"


class Quirk(NamedTuple):
    name: str
    complaint: str  # a regular expression for the server's words
    remedy: Phrase  # what agentkit does about it

    @property
    def repair(self) -> Phrase:
        """The sentence that the trace shows."""
        return Phrase("The server refused the request, so agentkit {remedy}.", remedy=self.remedy)


def _left_out(field: str) -> Phrase:
    return Phrase("left out {field}", field=field)


NO_TOOLS = Quirk(
    "tools",
    r"not support (tool|function)|(tools?|function call\w*)\W+(is |are )?(not |un)supported"
    r"|enable-auto-tool-choice|--jinja|support tool use"
    r"|(unrecognized|unknown|unsupported) (\w+ ){0,2}\w+:? \W*tools\b",
    Phrase("described the tools in the prompt"),
)
QUIRKS = [
    Quirk("reasoning_effort", r"reasoning_effort", Phrase('set reasoning_effort to "none"')),
    Quirk("enable_thinking", r"enable_thinking", Phrase("turned enable_thinking off")),
    Quirk(
        "reasoning_wanted",
        r"(missing|required).*reasoning_content|reasoning_content.*(missing|must|required)",
        Phrase("sent reasoning_content back in every turn"),
    ),
    Quirk(
        "echo",
        r"reasoning_content|reasoning_details|extra_content",
        Phrase("left earlier reasoning out"),
    ),
    Quirk(
        "system",
        r"""['"`]system\\?['"`]|system (role|message|prompt)|role:? system|developer instruction""",
        Phrase("sent the system prompt as a user's message"),
    ),
    Quirk("stream_options", r"stream_options|include_usage", _left_out("stream_options")),
    Quirk("stop", r"\bstop\b|stop_?sequences", _left_out("stop")),
    Quirk("temperature", r"\btemperature\b", _left_out("temperature")),
    Quirk("max_tokens", r"\bmax_tokens\b", _left_out("max_tokens")),
    Quirk(
        "json_schema",
        r"response_format|json_schema|\bschema\b",
        Phrase("asked for JSON without a schema"),
    ),
    Quirk("json_object", r"response_format|json_object|json mode", _left_out("response_format")),
    Quirk("stream", r"\bstream(ing)?\b", Phrase("asked for the reply in one piece")),
    NO_TOOLS,
]


def find_quirk(refusal: Refusal, body: Json, known: set[str]) -> Quirk | None:
    """Return the first new quirk that explains the refusal and whose remedy changes the request."""
    if not refusal.is_about_a_field:
        return None
    messages = body["messages"]
    complaint = json.dumps(_without_our_request(refusal.error), ensure_ascii=False)
    if refusal.status == 500:
        near = re.finditer(
            rf"[^.:]{{0,40}}(?:{_REFUSES})[^.]{{0,40}}", complaint[:2000], re.IGNORECASE
        )
        complaint = " ".join(match[0] for match in near)
    # Any quirk that is not listed here applies if the request has a field with its name.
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
    """Remove the copy of our request that some servers send back, since it names every field."""
    if isinstance(error, dict):
        keys = [key for key in error if key not in ("input", "body")]
        return {key: _without_our_request(error[key]) for key in keys}
    if isinstance(error, list):
        return [_without_our_request(item) for item in error]
    return error
