"""Find out who wrote an event. A note is tied to the latest reply, even if code wrote its text."""

import json
import re
from dataclasses import replace

from agentkit.core import Call, Event, Reply

_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt])')


def with_true_author(event: Event) -> Event:
    """Mark the event as the pattern's own if it says anything that its reply did not."""
    if not event.reply or event.fields.get("by", "model") != "model":
        return event
    if event.kind in ("repair", "warning"):
        return replace(event, fields=event.fields | {"by": "agentkit"})
    if _is_from(event.reply, event):
        return event
    return replace(event, fields=event.fields | {"by": "pattern"})


def _is_from(reply: Reply, event: Event) -> bool:
    if event.kind == "action":
        called = Call(event.tool, event.args).content()
        if any(call.content() == called for call in reply.calls):
            return True
        values = event.args.values() if isinstance(event.args, dict) else [event.args]
        return _are_in(reply, [event.tool, *(each for each in values if type(each) in (str, int))])
    if event.kind == "plan":  # `text` is only a heading, and older steps came from older replies
        steps = event.fields.get("steps", [])
        return _are_in(reply, [step["text"] for step in steps if step["status"] == "waiting"])
    return _are_in(reply, [event.fields.get("text", "")])


def _are_in(reply: Reply, texts: list[object]) -> bool:
    """Say whether the reply holds these texts, ignoring case, punctuation and JSON escapes."""
    called = json.dumps([call.args for call in reply.calls], default=str)
    written = f"{reply.reasoning} {reply.text} {reply.raw} {called}"
    unescaped = _ESCAPE.sub(lambda escape: json.loads(f'"{escape[0]}"'), written)
    letters = _letters(f"{written} {unescaped}")
    return all(_letters(str(text)) in letters for text in texts)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()
