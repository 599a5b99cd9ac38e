"""Tools as students write them, and what they return."""

import asyncio
import functools
import itertools
import sqlite3
import subprocess
import sys
import threading
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated

import numpy
import pandas
import pytest
from pydantic import BaseModel, Field

from agentkit import Call, Run, ToolError, tool
from agentkit.core import Phrase, threads
from agentkit.host.browser import NotInBrowser
from agentkit.host.language import in_language, translate
from agentkit.models import Scripted
from agentkit.tools import Executor, Registry, coroutines, mcp_tools, python
from tests.helpers import of_kind


def result_of(function, **args):
    (registered,) = Registry([function])
    script = Scripted([Call(registered.name, args), "ok"])
    return of_kind(Run("function_calling", "task", [registered], script).finish(), "observation")[0]


def test_pydantics_field_gives_default_description_and_limits():
    @tool
    def order(
        item: str = Field(description="What"),
        size: str = Field(default="small", description="How big"),
        extras: list[str] = Field(default_factory=list),  # noqa: B008
        count: Annotated[int, Field(ge=1)] = 1,
    ):
        return [item, size, extras, count]

    size = {"default": "small", "description": "How big", "type": "string"}
    assert (order.parameters["required"], order.parameters["properties"]["size"]) == (
        ["item"],
        size,
    )
    assert result_of(order, item="tea").text == '["tea", "small", [], 1]'
    assert "count: Input should be greater" in result_of(order, item="tea", count=0).text


def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper


def price(count: int, each: int = 1):
    """Give a price."""
    return count * each


class Shop:
    each = 3

    def plain(self, count: int):
        """Give a price."""
        return count * self.each

    method = tool(plain)
    wrapped = tool(logged(plain))
    of_the_class = tool(classmethod(plain))
    class_on_top = classmethod(tool(plain))
    static = staticmethod(tool(functools.partial(price, each=3)))
    __call__ = plain

    @tool
    async def later(self, count: int):
        """Give a price."""
        await asyncio.sleep(0)
        return count * self.each


@pytest.mark.parametrize(
    "function",
    [
        *(getattr(Shop(), name) for name in ("plain", "method", "wrapped", "later", "static")),
        Shop.of_the_class,
        Shop.class_on_top,
        Shop(),
        functools.partial(price, each=3),
        functools.partial(tool(price), each=3),
        functools.cache(Shop().plain),
        logged(Shop().later.function),
        tool(tool(Shop().plain)),
    ],
)
def test_anything_callable_works_even_inside_a_running_loop(function):
    async def as_in_a_notebook():
        return result_of(function, count="2").text

    (registered,) = Registry([function])
    assert (registered.description, list(registered.parameters["properties"])) == (
        "Give a price.",
        ["count"],
    )
    assert asyncio.run(as_in_a_notebook()) == "6"


def test_each_object_has_its_own_tool_and_a_partial_still_needs_approval():
    one, other = Shop(), Shop()
    other.each = 5
    assert (one.method(1), other.method(1)) == (3, 5)
    with pytest.raises(TypeError, match="from an object"):
        Registry([Shop.method])
    assert tool(functools.partial(tool(needs_approval=True)(price), each=2)).needs_approval


@dataclass
class Seat:
    row: int


class Ticket(BaseModel):
    day: date


class Plain:
    def __init__(self):
        self.name, self._secret = "Ada", 1


class Unprintable:
    def __str__(self):
        raise RuntimeError


def a_row():
    with sqlite3.connect(":memory:") as database:
        database.row_factory = sqlite3.Row
        return database.execute("SELECT 1 AS n").fetchall()


async def ticks():
    yield 1
    yield 2


def list_that_contains_itself():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("make", "text"),
    [
        (lambda: {date(2027, 1, 2): Seat(3)}, '{"2027-01-02": {"row": 3}}'),
        (lambda: Ticket(day=date(2027, 1, 2)), '{"day": "2027-01-02"}'),
        (lambda: "茶".encode(), "茶"),
        (lambda: {"png": b"\x89PNG"}, '{"png": "(4 bytes that are not text)"}'),
        (lambda: (n * n for n in range(3)), "[0, 1, 4]"),
        (lambda: ticks(), "[1, 2]"),
        (lambda: {(1, 2): {Decimal("1.5")}}, '{"1,2": ["1.5"]}'),
        (lambda: {"a": 1}.keys(), '["a"]'),
        (lambda: numpy.array([[1.5, 2]]), "[[1.5, 2.0]]"),
        (lambda: pandas.DataFrame({"n": [7]}), ",n"),
        (lambda: a_row(), '[{"n": 1}]'),
        (lambda: Plain(), '{"name": "Ada"}'),
        (lambda: Unprintable(), "(Unprintable)"),
        (lambda: list_that_contains_itself(), "[[["),
        (lambda: None, "null"),
    ],
)
def test_a_tool_that_succeeded_gives_useful_text(make, text):
    result = result_of(tool(name="make")(make))
    assert (result.error, result.text[: len(text)]) == (False, text)


def test_a_generator_or_a_coroutine_that_fails_is_an_error():
    def pages():
        yield 1
        raise ToolError("Page 2 is torn.")

    async def quits():
        sys.exit(3)

    assert result_of(pages).text == "Error: Page 2 is torn."
    assert result_of(quits).text == "Error: SystemExit: 3"
    assert result_of(Shop().later, count=1).text == "3"


def test_a_date_put_in_the_state_does_not_undo_the_call():
    @tool(uses_state=True)
    def book(state):
        state["day"] = date(2027, 1, 2)

    result = Executor(Registry()).execute(book, {}, [])
    assert (result.error, result.changes) == (False, [{"path": ["day"], "value": "2027-01-02"}])


@pytest.mark.parametrize("follows_the_advice", [False, True])
def test_a_notebooks_sqlite_connection(follows_the_advice):
    database = sqlite3.connect(":memory:", check_same_thread=not follows_the_advice)

    def count():
        return database.execute("SELECT 7")

    wanted = "[[7]]" if follows_the_advice else "check_same_thread=False"
    assert wanted in result_of(count).text
    database.close()


@pytest.mark.parametrize("value", [itertools.count(), range(10**9), "a" * 5_000_001], ids=type)
def test_a_result_past_the_limit_is_an_error_and_not_a_part(value):
    result = result_of(tool(name="get")(lambda: value))
    assert result.error and "did its work, but its result is too large" in result.text


def test_a_number_with_too_many_digits_is_an_error():
    assert "too many digits" in result_of(tool(name="get")(lambda: 10**5000)).text


def test_importing_the_kit_does_not_wait_for_pydantic():
    code = "import sys, agentkit; print('pydantic' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_our_words_in_an_error_are_translated_and_a_students_are_not():
    def refuses():
        raise ToolError("The script ran out of memory, and was stopped.")

    def crashes():
        raise KeyError("none")

    with in_language("zh"):
        assert translate(result_of(refuses).text).endswith(
            "：The script ran out of memory, and was stopped."
        )
        assert translate(result_of(crashes).text).endswith("：KeyError: 'none'")
        assert "subset" not in translate(result_of(python, code="import numpy").text)
    assert not isinstance(result_of(price, count=1).text, Phrase)


@pytest.fixture
def no_threads(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    monkeypatch.setattr(threads, "_idle_threads", [])
    monkeypatch.setattr(coroutines, "SHARED_LOOP", coroutines.EventLoop())


async def naps():
    await asyncio.sleep(0.001)
    return "rested"


def test_plain_and_async_tools_run_without_threads(no_threads):
    assert result_of(price, count=2).text == "2"
    assert result_of(naps).text == "rested"
    assert result_of(ticks).text == "[1, 2]"


def test_without_threads_inside_a_loop_an_async_tool_runs_unless_it_has_to_wait(no_threads):
    async def as_in_a_notebook():
        return result_of(Shop().later, count=2), result_of(naps)

    quick, waiting = asyncio.new_event_loop().run_until_complete(as_in_a_notebook())
    assert quick.text == "6"
    assert waiting.error and "needs a thread" in waiting.text


def test_mcp_says_that_it_needs_a_thread(no_threads):
    with pytest.raises(NotInBrowser, match="needs a thread"), mcp_tools(["no-such-program-here"]):
        pass
