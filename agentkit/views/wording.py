"""The words for an event, whatever it is drawn on."""

import json

from agentkit.core import Event, Json, Message, Reply
from agentkit.views.flow_graph import is_node, node_text

STATUS_MARKS = {
    "waiting": "○",
    "running": "►",
    "done": "✓",
    "partial": "◐",
    "failed": "✗",
    "replaced": "–",
}
TITLES = {"approval": "Needs approval", "prompt": "Your turn", "text": "Says"}
ROUTES = {"answer": "answer it", "act": "act after approval", "person": "hand to a person"}


def title(event: Event) -> str:
    if event.kind == "observation" and event.error:
        return "Observation (error)"
    if event.kind == "answer" and event.stop_reason != "finished":
        failed_critic = event.stop_reason in ("max_reflections", "max_rounds")
        return f"Answer ({'not passed' if failed_critic else 'stopped'}: {event.stop_reason})"
    if event.kind == "critique":
        return "Critique: ✓ passed" if event.passed else "Critique: ✗ not passed"
    if is_node(event):
        return f"Node {event.node} ({event.node_type}): {status_text(event.status)}"
    if event.kind == "route" and event.fields.get("route") in ROUTES:
        return f"Route: {ROUTES[event.route]}"
    if "need_replan" in event.fields:
        return "Review: replan" if event.need_replan else "Review: keep the plan"
    if {"before", "after"} <= event.fields.keys():
        return f"{event.kind.capitalize()}: {event.before} → {event.after} characters"
    return TITLES.get(event.kind, event.kind.capitalize())


def body(event: Event) -> str:
    match event.kind:
        case "node" if is_node(event):
            return node_text(event)
        case "action":
            return call_text(event.tool, event.args)
        case "approval":
            return f"{call_text(event.tool, event.args)}\n{event.reason}"
        case "plan" if not event.fields.get("is_progress"):
            return "\n".join([event.fields.get("text", ""), *map(step_text, event.steps)]).strip()
        case "prompt" if event.request and event.request.messages:
            return f"You are the model. Reply to:\n{event.request.messages[-1].get('content')}"
    if "text" in event.fields:
        return str(event.text)
    fields = {name: value for name, value in event.fields.items() if name != "by"}
    return json.dumps(fields, ensure_ascii=False)


def step_text(step: Json) -> str:
    return f"{step['order']}. [{status_text(step['status'])}] {step['text']}"


def status_text(status: str) -> str:
    return f"{STATUS_MARKS.get(status, '')} {status}".strip()


def branch(event: Event) -> str:
    """Such as "branch 2", for an event inside a Parallel."""
    numbers = [part.rpartition(".")[2] for part in event.scope.split("/")[1:]]
    return f"branch {'.'.join(numbers)}" if numbers else ""


def call_text(tool: str, args: Json | str) -> str:
    """Text stays letter for letter as the tool gets it, with no escapes added."""
    if isinstance(args, str):
        return f"{tool}({args}"
    values = (
        f'{name}="{value}"'
        if isinstance(value, str)
        else f"{name}={json.dumps(value, ensure_ascii=False)}"
        for name, value in args.items()
    )
    return f"{tool}({', '.join(values)})"


def message_text(message: Message) -> str:
    others = {key: value for key, value in message.items() if key not in ("role", "content")}
    lines = [message.get("content"), others and json.dumps(others, ensure_ascii=False)]
    return "\n".join(str(line) for line in lines if line)


def author(event: Event) -> str:
    """Who wrote it. A replayed or scripted reply never passes for a live one."""
    by = str(event.fields.get("by", "model"))
    if by != "model":
        return {"tool": f"tool: {event.fields.get('tool')}", "person": "written by a person"}.get(
            by, by
        )
    return reply_author(event.reply) if event.reply and event.kind != "prompt" else ""


def byline(event: Event) -> str:
    if event.fields.get("is_progress"):  # the pattern's own bookkeeping
        return branch(event)
    purpose = event.request.purpose if event.request else ""
    return ", ".join(filter(None, [branch(event), purpose, author(event)]))


def reply_author(reply: Reply) -> str:
    sources = {
        "live": f"live: {reply.model}",
        "recorded": f"recorded from {reply.model}",
        "person": "written by a person",
    }
    return sources.get(reply.source, reply.source)
