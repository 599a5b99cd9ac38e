from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal

import pytest

from agentkit import Call, Run, ToolError, tool
from agentkit.models import Scripted
from agentkit.tools import Executor, Registry, calculator
from tests.helpers import of_kind


@dataclass
class Seat:
    row: int


@tool
def book(
    title: str,
    seats: list[Seat],
    kind: Literal["adult", "child"] = "adult",
    json: int | None = None,
):
    """Book tickets.

    Args:
        title: The film's name.
    """
    return {"title": title, "rows": [seat.row for seat in seats], "kind": kind}


def test_a_tool_is_described_by_its_hints_and_docstring_and_is_still_a_function():
    assert (book.name, book.description, book.parameters["required"]) == (
        "book",
        "Book tickets.",
        ["title", "seats"],
    )
    assert book.parameters["properties"]["title"] == {
        "type": "string",
        "description": "The film's name.",
    }
    assert (
        Registry([book])
        .describe()
        .startswith('- book(title: string, seats: array of Seat, kind?: "adult" | "child", ')
    )
    assert book("Up", [Seat(1)])["rows"] == [1]


def test_arguments_are_converted_and_a_result_becomes_json():
    result = Executor(Registry([book])).execute(book, {"title": 1917, "seats": [{"row": "2"}]}, [])
    assert result.text == '{"title": "1917", "rows": [2], "kind": "adult"}'


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ({"seats": []}, "title: Field required"),
        ({"title": "Up", "seats": [{"row": "front"}]}, "seats.0.row"),
        ({"title": "Up", "seats": [], "kind": "dog"}, "'adult' or 'child'"),
        ({"title": "Up", "seats": [], "snacks": 1}, "snacks"),
        ('{"title": "U', "cut off"),
    ],
)
def test_wrong_arguments_are_named(args, complaint):
    with pytest.raises(ToolError, match=complaint):
        Executor(Registry([book])).check("book", args)


def anything(*args): ...
def opaque(thing: ThreadPoolExecutor): ...


@pytest.mark.parametrize("function", [anything, opaque])
def test_a_function_that_a_model_could_not_call_is_refused(function):
    with pytest.raises(TypeError, match=function.__name__):
        tool(function)


def test_a_long_result_has_an_excerpt_that_says_it_is_cut():
    long = tool(name="long")(lambda: "x" * 50_000)
    assert (
        Executor(Registry()).execute(long, {}, []).excerpt
        == "x" * 8000 + "\n[cut: 42,000 more characters]"
    )


def test_a_tool_that_exits_is_only_an_error():
    def quits():
        raise SystemExit(3)

    assert Executor(Registry()).execute(tool(quits), {}, []).text == "Error: SystemExit: 3"


def test_of_many_threads_registering_one_name_exactly_one_wins():
    registry = Registry()

    def work(number):
        registry.register(replace(calculator, name=f"own{number}"))
        registry.describe()
        registry.remove(f"own{number}")
        try:
            return bool(registry.register(calculator))
        except ValueError:
            return False

    with ThreadPoolExecutor(16) as pool:
        assert sum(pool.map(work, range(400))) == 1
    assert (list(registry), registry.get("own1")) == ([calculator], None)


def test_a_tool_removed_during_a_run_is_an_error_for_the_model():
    registry = Registry([calculator])
    run = Run(
        "function_calling",
        "task",
        registry,
        Scripted([Call("calculator", {"expression": "1"}), "ok"]),
    )
    next(run)
    registry.remove("calculator")
    assert "no tool named" in of_kind(run.finish(), "observation")[0].text
