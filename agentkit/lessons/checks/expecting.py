"""What the checks are written with."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any

from agentkit.core import Ask, Event, Tool
from agentkit.models import Scripted
from agentkit.run import Run
from agentkit.toolsets import lesson_tools

Check = Callable[[Any], None]
CHECKS: dict[str, Check] = {}


class Wrong(Exception):
    """The work does not do what was asked. The message says how."""


def exercise(check: Check) -> Check:
    CHECKS[check.__name__] = check
    return check


def expect(is_so: object, otherwise: str) -> None:
    if not is_so:
        raise Wrong(otherwise)


def gives(work: Any, args: Sequence[object], wanted: object, advice: str = "") -> None:
    call = f"{getattr(work, '__name__', None) or work.name}({', '.join(map(repr, args))})"
    given = work(*args)
    expect(given == wanted, f"{call} should give {wanted!r}, but gave {given!r}. {advice}".strip())


def played(
    pattern: Any, task: str, script: Any, tools: Sequence[Tool] | None = None, **options: Any
) -> tuple[Run, list[Ask]]:
    """The finished run, and what the scripted model was asked."""
    model = Scripted(script)
    run = Run(pattern, task, lesson_tools() if tools is None else tools, model, **options).finish()
    expect(run.stop_reason != "model_error", "It asks the model more often than it should.")
    expect(run.status != "failed", f"The run failed: {run.events[-1].fields.get('text')}")
    return run, model.requests


def result_of(steps: Any, tools: Sequence[Tool]) -> tuple[Any, Run]:
    """What a part of a pattern returns."""
    expect(inspect.isgenerator(steps), "It has no `yield`, so it cannot call a tool.")
    returned = []

    def pattern(task: str, tools: Sequence[Tool]) -> Any:
        returned.append((yield from steps))
        return "Done."

    run, _ = played(pattern, "A check", [], tools)
    return returned[0] if returned else None, run


def expect_a_fork(given: object, of: Run) -> Run:
    if not (isinstance(given, Run) and given is not of and given.recipe is of.recipe):
        raise Wrong("It should return a fork of the run that it is given.")
    return given


def events(run: Run, kind: str) -> list[Event]:
    return [event for event in run.events if event.kind == kind]


def searches(run: Run) -> list[object]:
    return [each.args.get("query") for each in events(run, "action") if each.tool == "search"]


def text_of(request: Ask) -> str:
    return "\n".join(str(message.get("content")) for message in request.messages)
