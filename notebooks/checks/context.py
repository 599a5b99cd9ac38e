"""Checks for the lessons on the window, memory, retrieval and MCP."""

import re
from contextlib import chdir
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent
from typing import Any

from agentkit.core import Call, Message, user
from agentkit.core.phrase import Phrase, message_of
from agentkit.host.textfiles import FileError
from agentkit.lessons.debugging import expect_a_fork
from agentkit.lessons.writing import (
    Wrong,
    events,
    exercise,
    expect,
    expect_a,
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

from .messages import FINISH_THE_FORK, NEVER_ASKS, RETURN_A_FINISHED_RUN, USE_THE_GIVEN_MODEL


@exercise
def first_and_last(work: Any) -> None:
    longest = vary((6, 2, "045"), [(7, 3, "0456"), (9, 4, "05678")])
    for count, keep, expected in [longest, (2, 2, "01"), (5, 1, "04"), (0, 2, "")]:
        history = [user(str(number)) for number in range(count)]
        _, requests = played(work, "Now?", ["Fine."], history=history, keep=keep)
        expect(requests, NEVER_ASKS)
        kept = "".join(message["content"] for message in requests[0].messages[1:-1])
        expect(
            kept == expected,
            Phrase(
                "Of {count}, with keep={keep}, it should keep {expected}, not {kept}.",
                count=count,
                keep=keep,
                expected=list(expected),
                kept=list(kept),
            ),
        )


@exercise
def dog_skill(work: Any) -> None:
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
    run, (before, after) = played(function_calling, "May my dog come?", script, [load_skill])
    expect(not events(run, "observation")[0].error, Phrase("Its name should be dogs."))
    description = re.search(r"description:(.*)", text)
    expect(
        description and re.search(r"\w", description[1]),
        Phrase("The description should say when to load it."),
    )
    expect(
        "3" not in f"{before.tools}",
        Phrase("The price is in the description, which is always sent."),
    )
    expect("3" in text_of(after), Phrase("The instructions should give the price, in digits."))


@tool
def recall(query: str = "") -> str:
    """Search what is known about the user."""
    return "- lives in Kestow"


@exercise
def recall_first(work: Any) -> None:
    town = vary("Kestow")
    memory = replace(recall, function=lambda query="": f"- lives in {town}")
    run, requests = played(work, f"Where do I {vary('live')}?", [f"In {town}."], [memory])
    calls = [(call.tool, call.args) for call in events(run, "action")]
    expect(
        calls == [("recall", {"query": run.task})],
        Phrase("Call recall once, with the task as query."),
    )
    expect(
        requests and town in requests[0].messages[0]["content"],
        Phrase("The system prompt lacks what was recalled."),
    )
    expect(run.answer == f"In {town}.", Phrase("It should return function_calling's answer."))


@exercise
def had_it_recalled(work: Any) -> None:
    def model(messages: list[Message]) -> Any:
        calls = [Call("calculator", {"expression": "1 + 1"}), Call("recall", {})]
        return calls if len(messages) == 2 else f"You {messages[-1]['content']}"

    run, _ = played(function_calling, "Where do I live?", model, [calculator, recall])
    fact = f"live in {vary('Fenwold')}"
    fork = expect_a_fork(work(run, fact), run)
    expect(fork.status == "done", FINISH_THE_FORK)
    expect(fork.answer == f"You {fact}", Phrase("Change the result of recall, and no other."))


@exercise
def search_again(work: Any) -> None:
    name, fact = vary(("Lake Senna", "62"), [("Mount Harl", "1365"), ("Red Tram", "45")])
    run, requests = played(work, name, ["unused"])
    expect(not requests, Phrase("The first search found it, so there is no need to ask the model."))
    expect(fact in str(run.answer), Phrase("It should return the text of the search."))
    run, requests = played(work, vary("insects"), ["moths"])
    expect(
        searches(run) == [run.task, "moths"], Phrase("Search for the task, and then for the reply.")
    )
    expect(
        requests and run.task in text_of(requests[0]),
        Phrase("The model needs to be told the task."),
    )
    expect(
        "Moth Museum" in str(run.answer), Phrase("It should return the text of the last search.")
    )


@exercise
def cafe_server(work: Any) -> None:
    from mcp.server import MCPServer

    guest = vary("Mia")
    with mcp_tools(expect_a(MCPServer, work())) as tools:
        names = sorted(offered.name for offered in tools)
        expect(
            names == ["book_table", "free_tables"], Phrase("Its tools are {names}.", names=names)
        )
        script = [Call("free_tables", {}), Call("book_table", {"name": guest}), "Booked."]
        run, _ = played(function_calling, "A table, please.", script, tools)
        waiting = [call.tool for call in run.pending]
        expect(waiting != ["free_tables"], Phrase("free_tables waits. Mark it as read-only."))
        expect(
            waiting, Phrase("book_table should take `name` and wait, so it must not be read-only.")
        )
        run.approve(run.pending[0].id)
        free, booked = (event.text for event in events(run.finish(), "observation"))
    expect(free == "3", Phrase("free_tables should give 3, not {free}.", free=repr(free)))
    expect(
        guest in booked,
        Phrase("book_table should name the guest, but gave {booked}.", booked=repr(booked)),
    )


@exercise
def night_shift(work: Any) -> None:
    from mcp.server import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("stock", log_level=None)
    count = vary("count")
    left = str(vary(12))
    server.add_tool(lambda: left, count, annotations=ToolAnnotations(read_only_hint=True))
    server.add_tool(lambda: "Ordered.", "order")
    model = Scripted([Call(count, {}), f"There are {left}."])
    run = work("How many are left?", server, model)
    expect(isinstance(run, Run) and run.status == "done", RETURN_A_FINISHED_RUN)
    expect(model.requests, USE_THE_GIVEN_MODEL)
    offered = [spec["name"] for spec in model.requests[0].tools]
    expect(
        offered == [count],
        Phrase(
            "The model should be offered only {count}, not {offered}.", count=count, offered=offered
        ),
    )
    expect(
        events(show_with_verdict(run), "observation")[0].text == left,
        Phrase("The server had already stopped. Finish the run inside the `with` block."),
    )
