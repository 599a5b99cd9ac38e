"""The words for an event, whatever it is drawn on."""

import json

from agentkit.core import Event, Json, Message, Reply

TITLES = {"approval": "Needs approval", "prompt": "Your turn", "text": "Says"}


def title(event: Event) -> str:
    if event.kind == "observation" and event.error:
        return "Observation (error)"
    if event.kind == "answer" and event.stop_reason != "finished":
        return f"Answer (stopped: {event.stop_reason})"
    return TITLES.get(event.kind, event.kind.capitalize())


def body(event: Event) -> str:
    match event.kind:
        case "action":
            return call_text(event.tool, event.args)
        case "approval":
            return f"{call_text(event.tool, event.args)}\n{event.reason}"
        case "prompt" if event.request and event.request.messages:
            return f"You are the model. Reply to:\n{event.request.messages[-1].get('content')}"
    if "text" in event.fields:
        return str(event.text)
    return json.dumps(event.fields, ensure_ascii=False)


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
    if event.kind == "observation":
        by = event.fields.get("by", "tool")
        return {"tool": f"tool: {event.tool}", "person": "written by a person"}.get(by, str(by))
    return reply_author(event.reply) if event.reply and event.kind != "prompt" else ""


def reply_author(reply: Reply) -> str:
    sources = {
        "live": f"live: {reply.model}",
        "recorded": f"recorded from {reply.model}",
        "person": "written by a person",
    }
    return sources.get(reply.source, reply.source)
