"""Explain how a request differs from the one that the log holds for the same place."""

from itertools import zip_longest
from os.path import commonprefix

from agentkit.core.events import Event
from agentkit.core.phrase import Phrase
from agentkit.core.requests import Ask, Call


def describe_mismatch(logged: Event, request: object) -> Phrase:
    if isinstance(request, Ask) and logged.kind in ("reply", "prompt") and logged.request:
        difference = difference_between(logged.request, request)
    elif isinstance(request, Call) and logged.kind == "action":
        difference = Phrase(
            "the call was {old}, now {new}",
            old=f"{logged.tool}({logged.args})",
            new=f"{request.tool}({request.args})",
        )
    else:
        difference = Phrase(
            "the log has a {kind} where it now yields {request}",
            kind=logged.kind,
            request=type(request).__name__,
        )
    return Phrase(
        "The pattern no longer does what the log says: {difference}. "
        "`run.go_live()` keeps what still matches and goes on live from there.",
        difference=difference,
    )


def difference_between(old: Ask, new: Ask) -> Phrase:
    """Describe the first difference between two requests to a model."""
    for number, (before, now) in enumerate(zip_longest(old.messages, new.messages), 1):
        if before != now:
            return Phrase("message {number} {change}", number=number, change=_change(before, now))
    old_parts, new_parts = old.content(), new.content()
    changed = [name for name in old_parts | new_parts if old_parts.get(name) != new_parts.get(name)]
    first = changed[0] if changed else ""
    return Phrase(
        "the request differs in its {names}: it {change}",
        names=", ".join(changed),
        change=_change(old_parts.get(first), new_parts.get(first)),
    )


def _change(before: object, now: object) -> Phrase:
    """Quote both values around the point at which they begin to differ."""
    start = max(0, len(commonprefix([str(before), str(now)])) - 30)  # noqa: RUF071
    excerpt = slice(start, start + 90)
    return Phrase(
        "had «{old}» and now has «{new}»", old=str(before)[excerpt], new=str(now)[excerpt]
    )
