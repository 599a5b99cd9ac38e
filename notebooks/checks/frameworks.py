"""Checks for the lesson on other frameworks."""

from pathlib import Path
from typing import Any

from agentkit.core import Call
from agentkit.core.phrase import Phrase
from agentkit.lessons.writing import events, exercise, expect, played, show_with_verdict, vary
from agentkit.models import Scripted
from agentkit.patterns import function_calling
from agentkit.run import Run
from agentkit.watch import watching

SAVED_RUNS = Path(__file__).parents[1] / "frameworks" / "runs"


@exercise
def plain_agent(work: Any) -> None:
    from openai import OpenAI

    tools = [{"type": "function", "function": {"name": "look"}}]
    at = vary(2)
    reply = vary("OK")
    script: list[Any] = [
        [Call("look", {"at": 1}), Call("look", {"at": at})],
        Call("look", {}),
        reply,
    ]
    model = Scripted(script)
    with watching(model) as watcher:
        answer = work(OpenAI(), "Look around.", tools, lambda name, arguments: f"saw {arguments}")
    expect(len(model.requests) == 3, Phrase("It should go on until a reply has no call."))
    results = [
        event.text for event in events(show_with_verdict(watcher.run), "observation") if event.tool
    ]
    expect(
        all(request.tools for request in model.requests),
        Phrase("Offer the tools in every request."),
    )
    expect(
        len(results) == 3,
        Phrase("Each call needs its result, after the message that made the call."),
    )
    expect(f'"at": {at}' in results[1], Phrase("Pass each call's own arguments to run_tool."))
    expect(
        answer == reply,
        Phrase("It should return the last reply's text, not {answer}.", answer=repr(answer)),
    )


@exercise
def where_it_went_wrong(work: Any) -> None:
    runs = {path.stem: Run.load(path, model="recorded") for path in SAVED_RUNS.glob("*.json")}
    actual = work(runs["smolagents"])
    expect(
        actual == 1,
        Phrase(
            "In the smolagents run it is event 1, before the first error, not {actual}.",
            actual=actual,
        ),
    )
    expect(work(runs["langgraph"]) is None, Phrase("A run with no error should give None."))
    cut = runs["smolagents"].fork(2, "It worked.")
    expect(
        work(cut) is None, Phrase("Go by `error`, and not by the first observation of any sort.")
    )
    late = vary(2, range(3, 8))
    calculations = [
        Call("calculator", {"expression": f"1 / {late - n}"}) for n in range(1, late + 2)
    ]
    actual = work(played(function_calling, "Divide", [*calculations, "Done."])[0])
    expect(
        actual == 2 * late - 1,
        Phrase(
            "In another run it is event {expected}, not {actual}.",
            expected=2 * late - 1,
            actual=actual,
        ),
    )
