"""Turn an Ask into the body of a chat completion request, in the form that a server accepts."""

import hashlib
import re
from collections.abc import Set
from dataclasses import replace

from agentkit.core import Ask, Json, Message, Reply

_STANDARD_KEYS = ("role", "content", "name", "tool_calls", "tool_call_id", "id", "type", "function")


def wire_name(name: str) -> str:
    """Spell a tool's name as providers allow: at most 64 letters, digits, `_` and `-`."""
    plain = name.replace(".", "__")
    if re.fullmatch(r"[\w-]{1,64}", plain, re.ASCII):
        return plain
    tag = hashlib.sha256(name.encode("utf-8", "replace")).hexdigest()[:8]
    return re.sub(r"[^\w-]", "", plain, flags=re.ASCII)[:50] + f"tool_{tag}"


def restore_tool_names(reply: Reply, request: Ask) -> Reply:
    """Undo `wire_name`, so that the reply's calls name their tools as the pattern does."""
    names = {wire_name(tool["name"]): tool["name"] for tool in request.tools}
    calls = [replace(call, tool=names.get(call.tool, call.tool)) for call in reply.calls]
    return replace(reply, calls=calls)


def forced_tool(request: Ask) -> str:
    """Return the name of the tool that the request's `tool_choice` demands, if it names one."""
    match (request.options or {}).get("tool_choice"):
        case {"function": {"name": str(name)}}:
            return name
    return ""


def forced_tool_spec(request: Ask) -> Json | None:
    """Return the description of the demanded tool, if the request also offers that tool."""
    return next((tool for tool in request.tools if tool["name"] == forced_tool(request)), None)


def request_body(request: Ask, model: str, options: Json, quirks: Set[str]) -> Json:
    messages = [_adapt_message(message, quirks) for message in request.messages]
    body: Json = {"model": model, "messages": messages, "stream": True, **options}
    body |= (request.options or {}) | {"model": model}
    if "stream" not in quirks:
        body["stream_options"] = {"include_usage": True}
    if request.tools:
        functions = [tool | {"name": wire_name(tool["name"])} for tool in request.tools]
        body["tools"] = [{"type": "function", "function": function} for function in functions]
    if forced := forced_tool(request):
        body["tool_choice"] = {"type": "function", "function": {"name": wire_name(forced)}}
    if request.temperature is not None:
        body["temperature"] = request.temperature
    if request.stop:
        body["stop"] = request.stop
    if request.schema and "json_schema" not in quirks:
        schema = {"name": "reply", "schema": request.schema}
        body.setdefault("response_format", {"type": "json_schema", "json_schema": schema})
    elif request.schema and "json_object" not in quirks:
        body["response_format"] = {"type": "json_object"}
    body = {name: value for name, value in body.items() if name not in quirks}
    if "reasoning_effort" in quirks:
        body["reasoning_effort"] = "none"
    if "enable_thinking" in quirks:
        body["enable_thinking"] = False
    return body


def _adapt_message(message: Message, quirks: Set[str]) -> Message:
    """Adapt a message to the quirks. An unchanged one is not copied, so the log holds it once."""
    if message["role"] == "system" and "system" in quirks:
        return message | {"role": "user"}
    if message["role"] != "assistant":
        return message
    if "reasoning_wanted" in quirks:
        message = {"reasoning_content": ""} | message
    calls = message.get("tool_calls", [])
    if "echo" in quirks:
        message = _standard_fields(message)
        calls = [_standard_fields(call) for call in calls]
    calls = [_with_wire_name(call) for call in calls]
    return message if calls == message.get("tool_calls", []) else message | {"tool_calls": calls}


def _with_wire_name(call: Json) -> Json:
    return call | {"function": call["function"] | {"name": wire_name(call["function"]["name"])}}


def _standard_fields(item: Json) -> Json:
    return {key: value for key, value in item.items() if key in _STANDARD_KEYS}
