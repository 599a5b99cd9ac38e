"""The words for an event, whatever it is drawn on."""

import json
import re

from agentkit.core import Event, Json, Message, Reply
from agentkit.core.messages import text_in
from agentkit.core.result import excerpt_of
from agentkit.host.language import gettext, translate
from agentkit.patterns.about import PATTERNS, about_of, card_for
from agentkit.views import advice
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


def title(event: Event) -> str:
    kind = gettext(TITLES.get(event.kind, event.kind.capitalize()))
    if advice.needs_a_model(event):
        return gettext("Needs a reply")
    if event.kind == "observation" and event.error:
        return gettext("Observation (error)")
    if event.kind == "answer" and _did_not_pass(event.stop_reason):
        return gettext("Answer (not passed: {reason})", reason=event.stop_reason)
    if event.kind == "answer" and event.stop_reason != "finished":
        return gettext("Answer (stopped: {reason})", reason=event.stop_reason)
    if event.kind == "critique":
        return gettext("Critique: ✓ passed") if event.passed else gettext("Critique: ✗ not passed")
    if event.kind == "plan" and event.fields.get("text") and not event.fields.get("is_progress"):
        return f"{kind}: {translate(event.text)}"  # the pattern's heading, and not the model's
    if is_node(event):
        return f"{kind} {event.node} ({event.node_type}): {status_text(event.status)}"
    if (card := card_for(event)) and card.title:
        words = card.title(event) if callable(card.title) else card.title
        return re.sub(
            r"\{(\w+)\}", lambda gap: str(event.fields.get(gap[1], gap[0])), gettext(words)
        )
    return kind


def previous_text(event: Event) -> str:
    """The earlier text that this one's card shows its changes from."""
    card = card_for(event)
    return str(event.fields.get(card.compare_with) or "") if card else ""


def _did_not_pass(stop_reason: str) -> bool:
    return any(stop_reason in about_of(pattern).not_passed for pattern in PATTERNS.values())


def body(event: Event) -> str:
    match event.kind:
        case "node" if is_node(event):
            return node_text(event)
        case "action":
            return call_text(event.tool, event.args)
        case "approval":
            return f"{call_text(event.tool, event.args)}\n{translate(gettext(event.reason))}"
        case "plan" if not event.fields.get("is_progress"):
            return "\n".join(map(step_text, event.steps))
        case "prompt" if event.request and event.request.messages:
            last = text_in(event.request.messages[-1])
            return f"{gettext('You are the model. Reply to:')}\n{last}{advice.on_your_turn()}"
        case "error":
            return advice.on_failure(event)
        case "warning" | "repair":
            return advice.for_here(event.text)
        case "plan" | "end":
            return translate(event.text)
        case "observation" if "edited_args" in event.fields:
            return f"{call_text(event.tool, event.edited_args)}\n{_result_text(event)}"
        case "observation" if event.fields.get("by") == "tool":
            return _result_text(event)
    if "text" in event.fields:
        return str(event.text)
    fields = {name: value for name, value in event.fields.items() if name != "by"}
    return json.dumps(fields, ensure_ascii=False)


def _result_text(observation: Event) -> str:
    """Return as much of a tool's result as a model reads."""
    return observation.text if "never_cut" in observation.fields else excerpt_of(observation.text)


def footnote(event: Event) -> str:
    """Our words that a model or a program reads stay as they are, with the translation below."""
    text, by = event.fields.get("text"), event.fields.get("by", "model")
    if event.kind == "observation" and by == "tool" and _result_text(event) != text:
        return gettext("A model reads only this much. Code gets the whole result.")
    is_ours = by not in ("model", "tool", "person") or event.fields.get("error")
    if not (is_ours and isinstance(text, str) and body(event) == text):
        return ""
    return words if (words := translate(text)) != text else ""


def step_text(step: Json) -> str:
    return f"{step['order']}. [{status_text(step['status'])}] {step['text']}"


def status_text(status: str) -> str:
    return f"{STATUS_MARKS.get(status, '')} {gettext(status)}".strip()


def branch(event: Event) -> str:
    """Such as "branch 2", for an event inside a Parallel."""
    numbers = [part.rpartition(".")[2] for part in event.scope.split("/")[1:]]
    numbers = numbers if len(numbers) <= 6 else ["…", *numbers[-5:]]
    return gettext("branch {number}", number=".".join(numbers)) if numbers else ""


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
    lines = [text_in(message), others and json.dumps(others, ensure_ascii=False)]
    return "\n".join(str(line) for line in lines if line)


def author(event: Event) -> str:
    """Who wrote it. A replayed or scripted reply never passes for a live one."""
    match by := str(event.fields.get("by", "model")):
        case "model":
            return reply_author(event.reply) if event.reply and event.kind != "prompt" else ""
        case "tool":
            return gettext("tool: {name}", name=event.fields.get("tool"))
        case "person":
            return gettext("written by a person")
        case "pattern":
            return gettext("written by the pattern")
    return gettext(by)


def byline(event: Event) -> str:
    if event.fields.get("is_progress"):  # the pattern's own bookkeeping
        return branch(event)
    purpose = event.request.purpose if event.request else ""
    return ", ".join(filter(None, [branch(event), gettext(purpose), *_credits(event)]))


def _credits(event: Event) -> list[str]:
    """The author, and who decided on the call behind it."""
    who = event.fields.get("approved_by") or event.fields.get("rejected_by")
    if event.kind != "observation" or not who:
        return [author(event)]
    who = gettext("a person") if who == "person" else who
    if "rejected_by" in event.fields:
        return [gettext("rejected by {who}", who=who), author(event) * ("edited" in event.fields)]
    if "edited_args" in event.fields:
        return [author(event), gettext("edited and approved by {who}", who=who)]
    return [author(event), gettext("approved by {who}", who=who)]


def reply_author(reply: Reply) -> str:
    sources = {
        "live": gettext("live: {model}", model=reply.model),
        "recorded": gettext("recorded from {model}", model=reply.model),
        "person": gettext("written by a person"),
        "scripted": gettext("scripted"),
    }
    return sources.get(reply.source, reply.source)
