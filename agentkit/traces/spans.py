"""The spans that describe a run, made from its log.

The log records how long each reply and call took, but not when it began. So each branch's spans
are placed end to end, and the time that a person took to decide is left out.
"""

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
    error: str = ""  # the type of the error, if there was one
    start: float = 0.0  # in seconds after the start of the run
    children: list["Span"] = field(default_factory=list)


def spans_of(run: Run) -> Span:
    """Return the run's span, which has a child for each model call and each tool call."""
    root = _run_span(run)
    branch_ends: dict[str, float] = {}  # when the latest span of each scope ends
    for entry in list(run.log.entries):
        if entry.kind == "reply" and entry.reply:
            span = _chat_span(entry.reply)
        elif entry.kind == "observation" and (action := run.log.last(entry.place, "action")):
            span = _tool_span(action, entry)
        else:
            continue
        # A branch waits for its parents and its children, but not for the branches beside it.
        ends = [end for scope, end in branch_ends.items() if _are_nested(scope, entry.scope)]
        span.start = max(ends, default=0.0)
        span.attributes["agentkit.scope"] = entry.scope
        branch_ends[entry.scope] = span.start + span.seconds
        root.children.append(span)
    root.seconds = max(branch_ends.values(), default=0.0)
    return root


def _are_nested(scope: str, other: str) -> bool:
    """Say whether two scopes are the same, or one is inside the other."""
    return f"{scope}/".startswith(f"{other}/") or f"{other}/".startswith(f"{scope}/")


def _run_span(run: Run) -> Span:
    name = run.recipe.pattern_name.removeprefix("custom:")
    attributes = {
        "gen_ai.operation.name": "invoke_agent",
        "gen_ai.agent.name": name,
        "gen_ai.provider.name": "agentkit",
        "agentkit.status": run.status,
    }
    content = {"gen_ai.input.messages": [_message({"role": "user", "content": run.task})]}
    if run.answer is not None:
        answer = _message({"role": "assistant", "content": run.answer})
        content["gen_ai.output.messages"] = [answer | {"finish_reason": "stop"}]
    error = str(run.stop_reason) if run.status == "failed" else ""
    return Span(f"invoke_agent {name}", attributes, content, error=error)


def _chat_span(reply: Reply) -> Span:
    model = reply.model or reply.source
    request = reply.request
    finish = _finish_reason(reply)
    attributes: Json = {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": "openai" if reply.sent else "agentkit",  # the API that was used
        "gen_ai.request.model": model,
        "gen_ai.request.temperature": (reply.sent or {}).get("temperature"),
        "gen_ai.response.finish_reasons": [finish],
        "gen_ai.usage.input_tokens": reply.prompt_tokens or None,
        "gen_ai.usage.output_tokens": reply.completion_tokens or None,
        "agentkit.reply.source": reply.source,  # so that a recorded reply is not taken for live
        "agentkit.purpose": request.purpose or None,
    }
    content = {
        "gen_ai.input.messages": [_message(message) for message in request.messages],
        "gen_ai.output.messages": [_message(reply.message) | {"finish_reason": finish}],
        "gen_ai.tool.definitions": [{"type": "function", **tool} for tool in request.tools] or None,
    }
    return Span(f"chat {model}", attributes, content, reply.seconds)


def _finish_reason(reply: Reply) -> str:
    if reply.cut_off:
        return "length"
    return "tool_call" if reply.calls else "stop"


def _tool_span(action: Event, result: Event) -> Span:
    attributes = {
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.type": "function",
        "gen_ai.tool.name": action.tool,
        "gen_ai.tool.call.id": action.id,
        "agentkit.result.by": str(result.fields.get("by")),
    }
    content = {
        "gen_ai.tool.call.arguments": result.fields.get("edited_args", action.args),
        "gen_ai.tool.call.result": result.text,
    }
    error = ""
    if result.error:
        error = "rejected" if "rejected_by" in result.fields else "tool_error"
    return Span(f"execute_tool {action.tool}", attributes, content, result.seconds, error)


def _message(message: Message) -> Json:
    """Convert a chat message to the form that the conventions define."""
    text = text_in(message)
    if message["role"] == "tool":
        part = {"type": "tool_call_response", "id": message.get("tool_call_id"), "response": text}
        return {"role": "tool", "parts": [part]}
    parts: list[Json] = [{"type": "text", "content": text}] if text else []
    for call in message.get("tool_calls") or []:
        parts.append({"type": "tool_call", "id": call.get("id"), **call["function"]})
    return {"role": message["role"], "parts": parts}
