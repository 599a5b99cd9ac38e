"""A pattern carries all that is particular to it, and a student's does so as ours do."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import agentkit
from agentkit import Ask, Call, Parallel, Run, Thought
from agentkit.core import Note
from agentkit.models import Scripted
from agentkit.patterns import PATTERNS, Chart, react, register
from agentkit.run.examples import examples_of
from agentkit.tools import calculator


@pytest.mark.parametrize("folder", ["views", "page", "player"])
def test_the_views_and_the_page_name_no_pattern(folder):
    files = Path(agentkit.__file__).with_name(folder).rglob("*.py")
    source = "".join(file.read_text("utf-8") for file in files)
    names = PATTERNS.keys() - {"vote"}  # a class votes too
    assert re.findall(rf"\b({'|'.join(names)})\b|['\"]vote['\"]", source) == []


def test_a_registered_pattern_has_its_name_tools_and_limits():
    def double(number: int):
        return number * 2

    def twice(task, tools, times=1):
        return (yield Call("double", {"number": times})).text

    register(twice, tools=[double], limits={"times": (1, 9)})
    assert Run("twice", "task", model=Scripted([]), times=4).finish().answer == "8"
    with pytest.raises(ValueError, match="times must be a whole number from 1"):
        Run(twice, "task", times=0)


def test_a_students_own_react_does_not_replace_ours():
    def mine(task, tools):
        yield Ask(task, purpose="guess")
        return "ok"

    mine.__name__ = "react"
    register(mine, chart=Chart("Task > Guess\nGuess > Answer"))
    run = Run(mine, "task", [], Scripted(["?"])).finish()
    assert (PATTERNS["react"], run.recipe.pattern_name) == (react, "custom:react")
    assert repr(run.flowchart()) == "Now at: Answer\nTask → Guess\nGuess → Answer"


@pytest.mark.parametrize(
    ("arrows", "lit_by", "complaint"),
    [("Task -> Answer", {}, "Write an arrow as"), ("Task > Answer", {"Anser": ""}, "'Anser'")],
)
def test_a_mistake_in_a_chart_is_named(arrows, lit_by, complaint):
    with pytest.raises(ValueError, match=complaint):
        Chart(arrows, lit_by)


def test_with_no_chart_the_steps_that_were_taken_are_drawn():
    def branch(expression):
        return (yield Call("calculator", {"expression": expression}))

    def mine(task, tools):
        yield Thought("Both.")
        yield Parallel([branch("1+1"), branch("2+2")])
        return "ok"

    run = Run(mine, "task", [calculator], Scripted([]))
    next(run)
    assert repr(run.flowchart()) == "Now at: Thought\nTask → Thought"
    assert repr(run.finish().flowchart()).splitlines()[2:] == [
        "Thought → calculator()",
        "calculator() → Observation",
        "Observation → Answer",
    ]


def test_a_note_is_not_taken_for_one_of_ours_by_its_name_or_a_field():
    @dataclass
    class Review(Note):
        before: int
        after: int
        need_replan: bool

    def mine(task, tools):
        yield Review(1, 2, True)
        return "ok"

    assert "<b>1. Review</b>" in Run(mine, "task", [], Scripted([])).finish()._repr_html_()


def test_an_example_with_no_what_if_suggests_no_fork():
    example = replace(examples_of("react")[1], what_if="")
    events = [event for run in example.branches() for event in run.events]
    assert events and not any("edited" in event.fields for event in events)
