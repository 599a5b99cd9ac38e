"""Checks for the lesson on other frameworks."""

from pathlib import Path
from typing import Any

from agentkit.core import Ask, Call
from agentkit.core.phrase import Phrase
from agentkit.lessons.writing import (
    Exercise,
    events,
    expect,
    expect_a,
    expect_equal,
    played,
    show_with_verdict,
    vary,
)
from agentkit.models import Scripted
from agentkit.patterns import function_calling
from agentkit.run import Run
from agentkit.watch import watching

from .messages import (
    RETURN_THE_REPLY,
    THE_ANSWER,
)

SAVED_RUNS = Path(__file__).parents[1] / "frameworks" / "runs"

plain_agent = Exercise("plain_agent")


def _watch_agent(work: Any, script: list[Any]) -> tuple[object, Run, list[Ask]]:
    """Watch the agent on a scripted model. Return its answer, the run and the requests."""
    from openai import OpenAI

    tools = [{"type": "function", "function": {"name": "look"}}]
    model = Scripted(script)
    with watching(model) as watcher:
        answer = work(OpenAI(), "Look around.", tools, lambda name, arguments: f"saw {arguments}")
    expect(len(model.requests) == len(script), Phrase("It should go on until a reply has no call."))
    return answer, show_with_verdict(watcher.run), model.requests


@plain_agent.part(Phrase("It offers the tools until a reply has no call, and returns that reply."))
def _(work: Any) -> None:
    reply = vary("OK")
    answer, _, requests = _watch_agent(work, [Call("look", {"at": 1}), Call("look", {}), reply])
    expect(all(request.tools for request in requests), Phrase("Offer the tools in every request."))
    expect_equal(answer, reply, THE_ANSWER, RETURN_THE_REPLY)


@plain_agent.part(
    Phrase("It runs every call with its own arguments, and sends each result."), points=2
)
def _(work: Any) -> None:
    at = vary(2, [9])
    two_calls = [Call("look", {"at": 1}), Call("look", {"at": at})]
    _, run, _ = _watch_agent(work, [two_calls, Call("look", {}), "OK"])
    results = [event.text for event in events(run, "observation") if event.tool]
    expect(
        len(results) == 3,
        Phrase("Each call needs its result, after the message that made the call."),
    )
    expect(f'"at": {at}' in results[1], Phrase("Pass each call's own arguments to run_tool."))


where_it_went_wrong = Exercise("where_it_went_wrong")


def _saved_run(name: str) -> Run:
    return show_with_verdict(Run.load(SAVED_RUNS / f"{name}.json", model="recorded"))


@where_it_went_wrong.part(Phrase("It returns the number of the event before the first error."))
def _(work: Any) -> None:
    what = Phrase("The result for {given}", given="smolagents")
    expect_equal(work(_saved_run("smolagents")), 1, what)
    for late in (2, 3, 7):
        calculations = [
            Call("calculator", {"expression": f"1 / {late - n}"}) for n in range(1, late + 2)
        ]
        run, _ = played(function_calling, "Divide", [*calculations, "Done."])
        expect_equal(work(run), 2 * late - 1, Phrase("The result for the run below"))


@where_it_went_wrong.part(Phrase("It returns None for a run with no error, and only then."))
def _(work: Any) -> None:
    expect(work(_saved_run("langgraph")) is None, Phrase("A run with no error should give None."))
    failed = _saved_run("smolagents")
    expect_a(int, work(failed))
    fixed = show_with_verdict(failed.fork(2, "It worked."))
    expect(
        work(fixed) is None, Phrase("Go by `error`, and not by the first observation of any sort.")
    )
