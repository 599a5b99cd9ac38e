"""Say how a request differs from the one that the log holds for its place."""

from itertools import zip_longest
from os.path import commonprefix

from agentkit.core.events import Event, Place
from agentkit.core.requests import Ask, Call

_NEW_WORDING = (
    "agentkit's wording has changed since this run was saved. "
    "Its logged replies are kept, and new requests use the new wording."
)
REWORDED = Event("warning", Place("main", 0), {"text": _NEW_WORDING, "by": "agentkit"})


def describe_mismatch(logged: Event, request: object) -> str:
    if isinstance(request, Ask) and logged.kind in ("reply", "prompt") and logged.request:
        difference = between_asks(logged.request, request)
    elif isinstance(request, Call) and logged.kind == "action":
        difference = (
            f"the call was {logged.tool}({logged.args}), now {request.tool}({request.args})"
        )
    else:
        difference = f"the log has a {logged.kind} where it now yields {type(request).__name__}"
    return (
        f"The pattern no longer does what the log says: {difference}. "
        "`run.go_live()` keeps what still matches and goes on live from there."
    )


def between_asks(old: Ask, new: Ask) -> str:
    for number, (before, now) in enumerate(zip_longest(old.messages, new.messages), 1):
        if before != now:
            return f"message {number} {_change(before, now)}"
    was, now_is = old.content(), new.content()
    changed = [name for name in was | now_is if was.get(name) != now_is.get(name)]
    first = next(iter(changed), "")
    names = " and ".join(changed)
    return f"the request differs in its {names}: it {_change(was.get(first), now_is.get(first))}"


def _change(before: object, now: object) -> str:
    start = max(0, len(commonprefix([str(before), str(now)])) - 30)  # noqa: RUF071
    excerpt = slice(start, start + 90)
    return f"had «{str(before)[excerpt]}» and now has «{str(now)[excerpt]}»"
