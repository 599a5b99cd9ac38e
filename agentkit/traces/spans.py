"""From a run's log to the spans that describe it.

The log knows how long each reply and call took, but not when. So each branch's spans are laid end
to end, and the time that a person took is not in them.
"""

import json
from dataclasses import dataclass, field

from agentkit.core import Event, Json, Message, Reply
from agentkit.core.messages import text_in
from agentkit.run import Run


@dataclass
class Span:
    name: str
    attributes: Json
    content: Json  # prompts, replies, arguments and results: sent only when asked for
    seconds: float = 0.0
    error: str = ""  # its type
    start: float = 0.0  # after the run's own
    children: list["Span"] = field(default_factory=list)


def spans_of(run: Run) -> Span:
    name = run.recipe.pattern_name.removeprefix("custom:")
    attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}
    attributes |= {"gen_ai.provider.name": "agentkit", "agentkit.status": run.status}
    content = {"gen_ai.input.messages": [_message({"role": "user", "content": run.task})]}
    if run.answer is not None:
        answer = _message({"role": "assistant", "content": run.answer})
        content["gen_ai.output.messages"] = [answer | {"finish_reason": "stop"}]
    root = Span(f"invoke_agent {name}", attributes, content)
    root.error = str(run.stop_reason) if run.status == "failed" else ""

    clocks: dict[str, float] = {}  # how far each branch has got
    for entry in list(run.log.entries):
        if entry.kind == "reply" and entry.reply:
            span = _chat_span(entry.reply)
        elif entry.kind == "observation" and (action := run.log.last(entry.place, "action")):
            span = _tool_span(action, entry)
        else:
            continue
        related = [t for scope, t in clocks.items() if _are_nested(scope, entry.scope)]
        span.start = max(related, default=0.0)
        span.attributes["agentkit.scope"] = entry.scope
        clocks[entry.scope] = span.start + span.seconds
        root.children.append(span)
    root.seconds = max(clocks.values(), default=0.0)
    return root


def _are_nested(scope: str, other: str) -> bool:
    return f"{scope}/".startswith(f"{other}/") or f"{other}/".startswith(f"{scope}/")


def _chat_span(reply: Reply) -> Span:
    model, request = reply.model or reply.source, reply.request
    finish = "length" if reply.cut_off else "tool_call" if reply.calls else "stop"
    attributes: Json = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai" if reply.sent else "agentkit",  # the API that was spoken
        "gen_ai.request.model": model,
        "gen_ai.request.temperature": (reply.sent or {}).get("temperature"),
        "gen_ai.response.finish_reasons": [finish],
        "gen_ai.usage.input_tokens": reply.prompt_tokens or None,
        "gen_ai.usage.output_tokens": reply.completion_tokens or None,
        "agentkit.reply.source": reply.source,  # so that a recording does not pass for live
        "agentkit.purpose": request.purpose or None,
    }
    content = {
        "gen_ai.input.messages": [_message(message) for message in request.messages],
        "gen_ai.output.messages": [_message(reply.message) | {"finish_reason": finish}],
        "gen_ai.tool.definitions": [{"type": "function", **tool} for tool in request.tools] or None,
    }
    return Span(f"chat {model}", attributes, content, reply.seconds)


def _tool_span(action: Event, result: Event) -> Span:
    attributes = {"gen_ai.operation.name": "execute_tool", "gen_ai.tool.type": "function"}
    attributes |= {"gen_ai.tool.name": action.tool, "gen_ai.tool.call.id": action.id}
    attributes["agentkit.result.by"] = str(result.fields.get("by"))
    arguments = result.fields.get("edited_args", action.args)
    content = {"gen_ai.tool.call.arguments": arguments, "gen_ai.tool.call.result": result.text}
    error = "rejected" if "rejected_by" in result.fields else "tool_error"
    return Span(
        f"execute_tool {action.tool}", attributes, content, result.seconds, error * result.error
    )


def _message(message: Message) -> Json:
    text = text_in(message)
    if message["role"] == "tool":
        part = {"type": "tool_call_response", "id": message.get("tool_call_id"), "response": text}
        return {"role": "tool", "parts": [part]}
    parts: list[Json] = [{"type": "text", "content": text}] * bool(text)
    for call in message.get("tool_calls") or []:
        parts.append({"type": "tool_call", "id": call.get("id"), **call["function"]})
    return {"role": message["role"], "parts": parts}


def as_attribute(value: object) -> str:
    """An attribute cannot be nested, and must be whole UTF-8."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return text.encode("utf-8", "replace").decode()
