"""Checks for the lessons on the window, memory, retrieval and MCP."""

import re
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent
from typing import Any

from agentkit.core import Ask, Call, Message, Tool, user
from agentkit.core.phrase import Phrase, message_of
from agentkit.host.textfiles import FileError
from agentkit.lessons.debugging import expect_a_fork
from agentkit.lessons.writing import (
    Exercise,
    Wrong,
    events,
    expect,
    expect_a,
    expect_equal,
    played,
    searches,
    show_with_verdict,
    text_of,
    vary,
)
from agentkit.models import Scripted
from agentkit.patterns import function_calling
from agentkit.run import Run
from agentkit.tools import calculator, mcp_tools, skills, tool

from .messages import (
    FINISH_THE_FORK,
    NEVER_ASKS,
    RETURN_A_FINISHED_RUN,
    THE_ANSWER,
    THE_QUERIES,
    USE_THE_GIVEN_MODEL,
)

first_and_last = Exercise("first_and_last")


def _expect_it_keeps(work: Any, count: int, keep: int, expected: str) -> None:
    """Play a history of `count` messages, each of which is one digit."""
    history = [user(str(number)) for number in range(count)]
    _, requests = played(work, "Now?", ["Fine."], history=history, keep=keep)
    expect(requests, NEVER_ASKS)
    kept = [message["content"] for message in requests[0].messages[1:-1]]
    what = Phrase("What is kept of {count} messages with keep={keep}", count=count, keep=keep)
    expect_equal(kept, list(expected), what)


@first_and_last.part(Phrase("It keeps the first message and the last `keep` messages."), points=2)
def _(work: Any) -> None:
    for count, keep, expected in [(6, 2, "045"), (5, 1, "04"), (7, 3, "0456"), (9, 4, "05678")]:
        _expect_it_keeps(work, count, keep, expected)


@first_and_last.part(Phrase("With a short or empty history, no message comes twice."))
def _(work: Any) -> None:
    for count, expected in [(4, "023"), (2, "01"), (0, "")]:
        _expect_it_keeps(work, count, 2, expected)


dog_skill = Exercise("dog_skill")


def _play_skill(work: Any) -> tuple[str, list[Ask]]:
    """Return the skill's text, and the requests before and after a model loads it."""
    with TemporaryDirectory() as folder:
        text = dedent(expect_a(str, work()).strip("\n"))
        expect("\n " not in text, Phrase("Remove the spaces at the start of each line."))
        Path(folder, "SKILL.md").write_text(text, "utf-8")
        try:
            with chdir(folder):  # so that an error says "SKILL.md", and not a temporary path
                load_skill = skills(".")
        except FileError as error:
            raise Wrong(message_of(error)) from None
    script = [Call("load_skill", {"name": "dogs"}), "Done."]
    run, requests = played(function_calling, "May my dog come?", script, [load_skill])
    expect(not events(run, "observation")[0].error, Phrase("Its name should be dogs."))
    return text, requests


@dog_skill.part(Phrase("It is a skill named dogs, whose description says when to load it."))
def _(work: Any) -> None:
    text, _ = _play_skill(work)
    description = re.search(r"description:(.*)", text)
    expect(
        description and re.search(r"\w", description[1]),
        Phrase("The description should say when to load it."),
    )


@dog_skill.part(Phrase("The model sees the price only after it has loaded the skill."))
def _(work: Any) -> None:
    _, (before, after) = _play_skill(work)
    expect(
        "3" not in f"{before.tools}",
        Phrase("The price is in the description, which is always sent."),
    )
    expect("3" in text_of(after), Phrase("The instructions should give the price, in digits."))


@tool
def recall(query: str = "") -> str:
    """Search what is known about the user."""
    return "- lives in Kestow"


recall_first = Exercise("recall_first")


def _play_recalling(work: Any, town: str) -> tuple[Run, list[Ask]]:
    memory = replace(recall, function=lambda query="": f"- lives in {town}")
    return played(work, f"Where do I {vary('live')}?", [f"In {town}."], [memory])


@recall_first.part(Phrase("It calls recall, with the task as its query."))
def _(work: Any) -> None:
    run, _ = _play_recalling(work, "Kestow")
    expect_equal(
        [(call.tool, call.args) for call in events(run, "action")],
        [("recall", {"query": run.task})],
        Phrase("The list of calls that ran"),
        Phrase("Call recall once, with the task as query."),
    )


@recall_first.part(
    Phrase("function_calling answers, with the memory in its system prompt."), points=2
)
def _(work: Any) -> None:
    town = vary("Kestow")
    run, requests = _play_recalling(work, town)
    expect(
        requests and town in requests[0].messages[0]["content"],
        Phrase("The system prompt lacks what was recalled."),
    )
    advice = Phrase("It should return function_calling's answer.")
    expect_equal(run.answer, f"In {town}.", THE_ANSWER, advice)


had_it_recalled = Exercise("had_it_recalled")


@had_it_recalled.part(
    Phrase("It returns a finished fork, in which recall gave the fact."), points=2
)
def _(work: Any) -> None:
    def model(messages: list[Message]) -> Any:
        calls = [Call("calculator", {"expression": "1 + 1"}), Call("recall", {})]
        return calls if len(messages) == 2 else f"You {messages[-1]['content']}"

    run, _ = played(function_calling, "Where do I live?", model, [calculator, recall])
    fact = f"live in {vary('Fenwold')}"
    fork = expect_a_fork(work(run, fact), run)
    expect(fork.status == "done", FINISH_THE_FORK)
    advice = Phrase("Change the result of recall, and no other.")
    expect_equal(fork.answer, f"You {fact}", THE_ANSWER, advice)


search_again = Exercise("search_again")


@search_again.part(Phrase("If the first search finds something, it returns that at once."))
def _(work: Any) -> None:
    name, fact = vary(("Lake Senna", "62"), [("Mount Harl", "1365"), ("Red Tram", "45")])
    run, requests = played(work, name, ["unused"])
    expect(not requests, Phrase("The first search found it, so there is no need to ask the model."))
    expect(fact in str(run.answer), Phrase("It should return the text of the search."))


@search_again.part(Phrase("If it finds nothing, it searches for the model's keywords."), points=2)
def _(work: Any) -> None:
    run, requests = played(work, vary("insects"), ["moths"])
    advice = Phrase("Search for the task, and then for the reply.")
    expect_equal(searches(run), [run.task, "moths"], THE_QUERIES, advice)
    expect(
        requests and run.task in text_of(requests[0]),
        Phrase("The model needs to be told the task."),
    )
    expect(
        "Moth Museum" in str(run.answer), Phrase("It should return the text of the last search.")
    )


cafe_server = Exercise("cafe_server")


def _connect_to_the_cafe(work: Any) -> Any:
    from mcp.server import MCPServer

    return mcp_tools(expect_a(MCPServer, work()))


def _play_at_the_cafe(tools: list[Tool], call: Call) -> Run:
    names = sorted(offered.name for offered in tools)
    expect_equal(names, ["book_table", "free_tables"], Phrase("The list of tools"))
    return played(function_calling, "A table, please.", [call, "Done."], tools)[0]


@cafe_server.part(Phrase("free_tables runs without approval, and gives 3."))
def _(work: Any) -> None:
    with _connect_to_the_cafe(work) as tools:
        run = _play_at_the_cafe(tools, Call("free_tables", {}))
    expect(not run.pending, Phrase("free_tables waits. Mark it as read-only."))
    expect_equal(events(run, "observation")[0].text, "3", "free_tables()")


@cafe_server.part(Phrase("book_table waits for a person, and then names the guest."))
def _(work: Any) -> None:
    guest = vary("Mia")
    with _connect_to_the_cafe(work) as tools:
        run = _play_at_the_cafe(tools, Call("book_table", {"name": guest}))
        expect(
            run.pending,
            Phrase("book_table should take `name` and wait, so it must not be read-only."),
        )
        run.approve(run.pending[0].id)
        booked = events(run.finish(), "observation")[0].text
    expect(
        guest in booked,
        Phrase("book_table should name the guest, but gave {booked}.", booked=repr(booked)),
    )


night_shift = Exercise("night_shift")


def _play_the_night(work: Any, safe_tool: str, left: str) -> tuple[Run, list[Ask]]:
    from mcp.server import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("stock", log_level=None)
    server.add_tool(lambda: left, safe_tool, annotations=ToolAnnotations(read_only_hint=True))
    server.add_tool(lambda: "Ordered.", "order")
    model = Scripted([Call(safe_tool, {}), f"There are {left}."])
    run = work("How many are left?", server, model)
    expect(isinstance(run, Run) and run.status == "done", RETURN_A_FINISHED_RUN)
    expect(model.requests, USE_THE_GIVEN_MODEL)
    return show_with_verdict(run), model.requests


@night_shift.part(Phrase("It returns a finished run that has used the server."))
def _(work: Any) -> None:
    left = str(vary(12, [19]))
    run, _ = _play_the_night(work, "count", left)
    expect(
        events(run, "observation")[0].text == left,
        Phrase("The server had already stopped. Finish the run inside the `with` block."),
    )


@night_shift.part(Phrase("The model is offered only the tools that need no approval."), points=2)
def _(work: Any) -> None:
    safe_tool = vary("count")
    _, requests = _play_the_night(work, safe_tool, "12")
    offered = [spec["name"] for spec in requests[0].tools]
    expect_equal(offered, [safe_tool], Phrase("The list of tools"))
