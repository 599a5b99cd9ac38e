"""Checks for the lessons on the window, memory, retrieval and MCP."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from agentkit.core import Call, Message, user
from agentkit.host.textfiles import FileError
from agentkit.lessons.checks.expecting import (
    Wrong,
    events,
    exercise,
    expect,
    expect_a_fork,
    gives,
    played,
    searches,
    text_of,
)
from agentkit.models import Scripted
from agentkit.patterns import function_calling
from agentkit.run import Run
from agentkit.tools import calculator, mcp_tools, skills, tool


@exercise
def first_and_last(work: Any) -> None:
    for count, keep, wanted in [(6, 2, "045"), (2, 2, "01"), (5, 1, "04"), (0, 2, "")]:
        history = [user(str(number)) for number in range(count)]
        _, asked = played(work, "Now?", ["Fine."], history=history, keep=keep)
        kept = "".join(message["content"] for message in asked[0].messages[1:-1])
        expect(
            kept == wanted,
            f"Of {count}, with keep={keep}, it should keep {list(wanted)}, not {list(kept)}.",
        )


@exercise
def dog_skill(work: Any) -> None:
    with TemporaryDirectory() as folder:
        Path(folder, "SKILL.md").write_text(str(work()), "utf-8")
        try:
            load_skill = skills(folder)
        except FileError as error:
            raise Wrong(str(error).replace(str(Path(folder, "SKILL.md")), "It")) from None
    script = [Call("load_skill", {"name": "dogs"}), "Done."]
    run, (before, after) = played(function_calling, "May my dog come?", script, [load_skill])
    expect(not events(run, "observation")[0].error, "Its name should be dogs.")
    expect("3" not in f"{before.tools}", "The price is in the description, which is always sent.")
    expect("3" in text_of(after), "The instructions should give the price, in digits.")


@tool
def recall(query: str = "") -> str:
    """Search what is known about the user."""
    return "- lives in Kestow"


@exercise
def recall_first(work: Any) -> None:
    run, asked = played(work, "Where do I live?", ["In Kestow."], [recall])
    calls = [(each.tool, each.args) for each in events(run, "action")]
    expect(calls == [("recall", {"query": run.task})], "Call recall once, with the task as query.")
    expect(
        "Kestow" in asked[0].messages[0]["content"], "The system prompt lacks what was recalled."
    )
    expect(run.answer == "In Kestow.", "It should return function_calling's answer.")


@exercise
def had_it_recalled(work: Any) -> None:
    def model(messages: list[Message]) -> Any:
        calls = [Call("calculator", {"expression": "1 + 1"}), Call("recall", {})]
        return calls if len(messages) == 2 else f"You {messages[-1]['content']}"

    run, _ = played(function_calling, "Where do I live?", model, [calculator, recall])
    fork = expect_a_fork(work(run, "live in Fenwold"), run)
    expect(fork.status == "done", "Finish the fork.")
    expect(fork.answer == "You live in Fenwold", "Change the result of recall, and no other.")


@exercise
def search_again(work: Any) -> None:
    run, asked = played(work, "Lake Senna", ["unused"])
    expect(not asked, "The first search found it, so there is no need to ask the model.")
    expect("62" in str(run.answer), "It should return the text of the search.")
    run, asked = played(work, "insects", ["moths"])
    expect(searches(run) == ["insects", "moths"], "Search for the task, and then for the reply.")
    expect("insects" in text_of(asked[0]), "The model needs to be told the task.")
    expect("Moth Museum" in str(run.answer), "It should return the text of the last search.")


@exercise
def merge(work: Any) -> None:
    gives(work, [["a", "b"], ["b"]], ["b", "a"], "What is in both lists earns twice.")
    gives(work, [["a", "b", "c"], ["d", "c", "a"]], ["a", "c", "d", "b"])


@exercise
def cafe_server(work: Any) -> None:
    with mcp_tools(work()) as tools:
        names = sorted(each.name for each in tools)
        expect(names == ["book_table", "free_tables"], f"Its tools are {names}.")
        script = [Call("free_tables", {}), Call("book_table", {"name": "Mia"}), "Booked."]
        run, _ = played(function_calling, "A table, please.", script, tools)
        waiting = [call.tool for call in run.pending]
        expect(waiting != ["free_tables"], "free_tables waits. Mark it as read-only.")
        expect(waiting, "book_table should take `name` and wait, so it must not be read-only.")
        run.approve(run.pending[0].id)
        free, booked = (event.text for event in events(run.finish(), "observation"))
    expect(free == "3", f"free_tables should give 3, not {free!r}.")
    expect("Mia" in booked, f"book_table should name the guest, but gave {booked!r}.")


@exercise
def night_shift(work: Any) -> None:
    from mcp.server import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("stock", log_level=None)
    server.add_tool(lambda: "12", "count", annotations=ToolAnnotations(read_only_hint=True))
    server.add_tool(lambda: "Ordered.", "order")
    model = Scripted([Call("count", {}), "There are 12."])
    run = work("How many are left?", server, model)
    expect(isinstance(run, Run) and run.status == "done", "It should return a finished run.")
    offered = [each["name"] for each in model.requests[0].tools]
    expect(offered == ["count"], f"The model should be offered only count, not {offered}.")
    expect(events(run, "observation")[0].text == "12", "The server had gone. Finish in the `with`.")
