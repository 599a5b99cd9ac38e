"""What a check is written with, ours or a teacher's. See docs/writing-a-lesson.md."""

import functools
import inspect
import string
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from random import Random
from typing import Any, TypeVar

from agentkit.core import Ask, Event, Reply, Result, Steps, Tool
from agentkit.models import Scripted
from agentkit.run import Run
from agentkit.toolsets import lesson_tools

T = TypeVar("T")
Check = Callable[[Any], str | None]  # it may return a remark, to show with a pass
CHECKS: dict[str, Check] = {}


class Wrong(Exception):
    """The work does not do what was asked. The message says how."""


@dataclass
class Attempt:
    """One application of a check."""

    rng: Random | None = None  # only when it is marked
    run: Run | None = None  # the latest that it played, for the student to see


_attempt: ContextVar[Attempt | None] = ContextVar("attempt", default=None)


@contextmanager
def attempting(rng: Random | None) -> Iterator[Attempt]:
    token = _attempt.set(attempt := Attempt(rng))
    try:
        yield attempt
    finally:
        _attempt.reset(token)


def exercise(check: Check) -> Check:
    """From now on, this checks the student's function or tool of the same name."""
    CHECKS[check.__name__] = check
    return check


def vary(shown: T, others: Sequence[T] = ()) -> T:
    """`shown` in a student's notebook, and one of `others` when it is marked.

    With no `others`, a text becomes a nonsense word, and a whole number a larger one.
    """
    if not (others or isinstance(shown, str | int)):
        raise TypeError(f"Give vary a list of others to choose from, in place of {shown!r}.")
    if not ((attempt := _attempt.get()) and (rng := attempt.rng)):
        return shown
    made_up: Any
    if others:
        made_up = rng.choice(others)
    elif isinstance(shown, int):
        made_up = shown + rng.randint(1, 20)
    else:
        made_up = "".join(rng.choices(string.ascii_lowercase, k=8))
    return made_up  # type: ignore[no-any-return]


def expect(is_so: object, otherwise: str) -> None:
    if not is_so:
        raise Wrong(otherwise)


def gives(work: Any, args: Sequence[object], wanted: object, advice: str = "") -> None:
    call = f"{name_of(work)}({', '.join(map(repr, args))})"
    given = work(*args)
    if given is None and wanted is not None:
        advice = "Did you forget `return`? What is printed is not returned."
    elif isinstance(wanted, list | tuple | dict | str) and not isinstance(given, type(wanted)):
        advice = f"It should be a {type(wanted).__name__}."
    expect(given == wanted, f"{call} should give {wanted!r}, but gave {given!r}. {advice}".strip())


def expect_a(kind: type[T], given: object) -> T:
    """Gives back what the work returned, if it is of this kind."""
    expect(given is not None, "Did you forget `return`? What is printed is not returned.")
    if kind is str and isinstance(given, Reply | Result):
        raise Wrong(f"It returns the whole {type(given).__name__}. Return its `.text`.")
    if not isinstance(given, kind):
        raise Wrong(f"It should return a {kind.__name__}, not {given!r}.")
    return given


def played(
    pattern: Any, task: str, script: Any, tools: Sequence[Tool] | None = None, **options: Any
) -> tuple[Run, list[Ask]]:
    """Run a pattern on a scripted model. Gives the finished run, and what the model was asked."""
    model = Scripted(script)
    is_students = inspect.isfunction(pattern) and "agentkit." not in str(pattern.__module__)
    watched = _minding_its_answer(pattern) if is_students else pattern
    run = show_with_verdict(
        Run(watched, task, lesson_tools() if tools is None else tools, model, **options)
    )
    for event in run:
        is_the_patterns = not event.reply or event.fields.get("by") == "pattern"
        if is_students and event.kind == "action" and is_the_patterns:
            _check_the_call(event, run.recipe.tools)
    expect(run.stop_reason != "model_error", "It asks the model more often than it should.")
    expect(run.status != "failed", f"The run failed: {run.events[-1].fields.get('text')}")
    return run, model.requests


def show_with_verdict(run: Run) -> Run:
    """Have this run shown under the verdict."""
    if attempt := _attempt.get():
        attempt.run = run
    return run


def _minding_its_answer(pattern: Any) -> Any:
    """A Run takes any answer and makes text of it, but an exercise asks for the text."""
    if not inspect.isgeneratorfunction(pattern):
        return pattern

    @functools.wraps(pattern)
    def minded(*args: Any, **options: Any) -> Steps[Any]:
        answer = yield from pattern(*args, **options)
        return expect_a(str, answer) if isinstance(answer, Reply | Result | list) else answer

    return minded


def _check_the_call(call: Event, tools: Sequence[Tool]) -> None:
    """A run hands a bad call back as an error for the model to read, which a student may miss."""
    known = {tool.name: tool.parameters for tool in tools}
    expect(call.tool in known, f"There is no tool named {call.tool}. The tools are: {list(known)}.")
    needed = known[call.tool].get("required", [])
    form = "{" + ", ".join(f'"{name}": ...' for name in needed) + "}"
    expect(
        isinstance(call.args, dict) and call.args.keys() >= set(needed),
        f'A call\'s arguments are a dict with their names: Call("{call.tool}", {form}).',
    )


def result_of(steps: Any, tools: Sequence[Tool]) -> tuple[Any, Run]:
    """What a part of a pattern returns."""
    expect(inspect.isgenerator(steps), "It has no `yield`, so it cannot call a tool.")
    returned = []

    def pattern(task: str, tools: Sequence[Tool]) -> Any:
        returned.append((yield from steps))
        return "Done."

    run, _ = played(pattern, "A check", [], tools)
    return returned[0] if returned else None, run


def name_of(work: object) -> str:
    return str(getattr(work, "__name__", None) or getattr(work, "name", ""))


def events(run: Run, kind: str) -> list[Event]:
    return [event for event in run.events if event.kind == kind]


def searches(run: Run) -> list[object]:
    return [each.args.get("query") for each in events(run, "action") if each.tool == "search"]


def text_of(request: Ask) -> str:
    return "\n".join(str(message.get("content")) for message in request.messages)
