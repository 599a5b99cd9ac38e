"""Debugging exercises: here is a failed run; find where it went wrong, and prove it with a fork."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from agentkit.core import Event
from agentkit.core.events import Place
from agentkit.lessons.writing import CHECKS, Wrong, expect, show_with_verdict
from agentkit.run import Run
from agentkit.run.log_edits import NotChangeable, NotText


@dataclass
class Failure:
    """The run's model must be a scripted function, since no recording has a student's fork."""

    run: Run
    at: int  # the event at which it went wrong; any that came from the same reply will do too
    is_mended: Callable[[Run], object]  # asked of the finished fork


FAILURES: dict[str, Callable[[], Failure]] = {}


def debugging(make: Callable[[], Failure]) -> Callable[[], Failure]:
    """Add an exercise of this name. The student's function takes the run, and returns a fork."""
    FAILURES[make.__name__] = make
    CHECKS[make.__name__] = lambda work: _check(work, make())
    return make


def failed_run(name: str) -> Run:
    """The run that the debugging exercise of this name is about."""
    if name not in FAILURES:
        raise ValueError(f"There is no debugging exercise named {name!r}.")
    return FAILURES[name]().run.finish()


def expect_a_fork(given: object, of: Run) -> Run:
    if not (isinstance(given, Run) and given is not of and given.recipe is of.recipe):
        raise Wrong("It should return a fork of the run that it is given: run.fork(number, text).")
    return show_with_verdict(given)


def _check(work: Any, failure: Failure) -> None:
    run = failure.run.finish()
    fork = expect_a_fork(_forked_by(work, run), run)
    changes = [entry for entry in fork.log.entries if _is_by_a_person(entry)]
    expect(len(changes) == 1, "Change exactly one event: give the fork a number and a new text.")
    change = changes[0]
    if change.place != _origin(run, run.events[failure.at - 1]):
        numbers = [each.seq for each in run.events if _origin(run, each) == change.place] or [1]
        where = f"Your fork changes what event {numbers[0]} says."
        if len(numbers) > 1:
            where = f"The events {numbers} came from one reply, which your fork changes."
        expect(numbers[0] > failure.at, f"{where} Nothing was wrong there yet.")
        raise Wrong(f"{where} By then, the mistake had been made.")
    # Made again here, so that it goes on with the exercise's own model.
    text = (change.reply.raw or change.reply.text) if change.reply else change.text
    fork = show_with_verdict(run.fork(failure.at, text)).finish()
    expect(
        not (change.reply and fork.answer and fork.answer in text),
        "That is the right event, but your text ends the run. Mend the step, and let it go on.",
    )
    expect(
        failure.is_mended(fork),
        "That is the right event, but the run still goes wrong with your text. Open it below.",
    )


def _forked_by(work: Any, run: Run) -> object:
    """`fork` explains itself in words that the first lessons have not taught."""
    try:
        return work(run)
    except NotChangeable:
        raise Wrong("That event cannot be changed. Try another.") from None
    except NotText:
        raise Wrong("A fork takes a text. Put it in quotes.") from None


def _is_by_a_person(entry: Event) -> bool:
    if entry.kind == "reply":
        return bool(entry.reply and entry.reply.source == "person")
    return bool(entry.fields.get("edited"))


def _origin(run: Run, event: Event) -> Place:
    """Where a fork at this event makes its change."""
    if event.kind == "observation":
        return event.place
    replies = (entry for entry in run.log.of_kind("reply") if entry.reply is event.reply)
    return next(replies, event).place
