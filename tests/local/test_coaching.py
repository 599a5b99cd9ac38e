import json

import pytest

from agentkit import Ask
from agentkit.core import Json, Message, assistant, system, user
from agentkit.models.local.coaching import coached, coached_in_role
from agentkit.models.local.wording import (
    AFTER_FAILURE,
    AFTER_PAIR,
    AFTER_RESULT,
    AT_START,
    Wording,
    wording_after,
)
from agentkit.parsing import Step, parse_step
from agentkit.parsing.structured import parse_structured
from agentkit.patterns.critic import VERDICT
from agentkit.patterns.plan_execute_prompts import PLAN as TASKS
from agentkit.patterns.plan_execute_replan_prompts import PLAN, REVIEW, STEP
from agentkit.tools import calculator, tool
from agentkit.toolsets import lesson_tools

DEFAULTS = [each.spec for each in lesson_tools()]


@tool(name="search")
def search_by_year(year: int) -> str:
    """Has a familiar name, but other parameters."""
    return str(year)


def steps_in(messages: list[Message]) -> list[Step]:
    return [parse_step(m["content"]) for m in messages if m["role"] == "assistant"]


def tools_shown(tools: list[Json]) -> set[str]:
    return {step.tool for step in steps_in(coached([user("Go.")], tools)) if step.tool}


def test_examples_fit_the_tools() -> None:
    assert tools_shown(DEFAULTS) >= {"calculator", "search"}
    assert tools_shown([calculator.spec]) == {"calculator"}
    assert tools_shown([]) == set()


def test_unfamiliar_tools_get_examples_of_their_own() -> None:
    shown = tools_shown([search_by_year.spec])
    assert shown
    assert "search" not in shown


@pytest.mark.parametrize("tools", [DEFAULTS, [search_by_year.spec], []])
def test_examples_use_the_wording_that_the_grammar_demands(tools: list[Json]) -> None:
    turns = coached([user("Go.")], tools)
    for number, step in enumerate(steps_in(turns)):
        wording = wording_after(turns[: 2 * number + 1])
        assert step.thought.startswith(wording.openings[0])
        assert (wording.done if step.is_finish else wording.need).split(". ")[-1] in step.thought


def test_a_prompt_only_grows_so_the_server_can_reuse_it() -> None:
    start = [system("Rules."), user("Add 1 and 2.")]
    call = Step("I add.", "calculator", {"expression": "1 + 2"})
    later = [*start, assistant(call.text), user("Observation: 3")]
    untouched = json.dumps(later)
    first, second = coached(start, DEFAULTS), coached(later, DEFAULTS)
    assert first[0] == start[0]
    assert second[: len(first)] == first
    assert coached([start[0], user("Another task.")], DEFAULTS)[:-1] == first[:-1]
    assert json.dumps(later) == untouched


def test_an_observation_repeats_the_question_and_the_need() -> None:
    call = assistant(Step("First I need a sum.", "calculator", {"expression": "1 + 2"}).text)
    task = user("I have 1 egg and get 2. How many have I?")
    last = coached([user("Hi."), assistant("Hello."), task, call, user("Observation: 3")], [])[-1]
    assert last["content"] == "Observation: 3\nTask: How many have I?\nYou needed a sum."


def test_an_earlier_plain_answer_is_shown_as_a_step() -> None:
    turns = coached([user("Hi."), assistant("Hello."), user("Bye.")], [])
    assert steps_in(turns)[-1].answer == "Hello."


@pytest.mark.parametrize(
    ("work", "wording"),
    [
        ([], AT_START),
        ([("Ann", "3")], AFTER_RESULT),
        ([("Ann", "3"), ("Bo", "4")], AFTER_PAIR),
        ([("Ann", "See Cy."), ("Cy", "4")], AFTER_RESULT),
        ([("Ann", "Error: busy")], AFTER_FAILURE),
        ([("Ann", "Error: busy"), ("Ann", "4")], AFTER_RESULT),
        ([("Ann", "A person rejected this call, so it did not run.")], AFTER_FAILURE),
    ],
)
def test_the_wording_follows_the_work(work: list[tuple[str, str]], wording: Wording) -> None:
    messages = [user("Compare Ann and Bo.")]
    for name, result in work:
        step = Step("Hm.", "search", {"query": name})
        messages += [assistant(step.text), user(f"Observation: {result}")]
    assert wording_after(messages) == wording
    assert wording_after([*messages, user("A new task.")]) == AT_START


def test_a_later_thought_must_repeat_the_goal_of_the_first() -> None:
    step = Step(AT_START.thought("2.5 times a price", need="the price"), "search")
    wording = wording_after([user("Go."), assistant(step.text), user("Observation: 3")])
    assert wording.need.startswith("The task asks for 2.5 times a price. ")
    assert wording.done.startswith("The task asks for 2.5 times a price. ")


@pytest.mark.parametrize(
    ("need", "may_finish"),
    [("to find who owns it", False), ("the owner", False), ("the age of the owner", True)],
)
def test_it_may_not_finish_halfway_through_its_own_plan(need: str, may_finish: bool) -> None:
    step = Step(AT_START.thought("the age of the owner", need=need), "search")
    turn = [assistant(step.text), user("Observation: Ann")]
    assert wording_after([user("Go."), *turn]).may_finish == may_finish
    assert wording_after([user("Go."), *turn, *turn]).may_finish


@pytest.mark.parametrize("schema", [PLAN, TASKS, REVIEW, VERDICT])
def test_each_role_is_shown_examples_that_fit_its_schema(schema):
    request = Ask([system("You have a role."), user("The real task")], schema=schema)
    first, *examples, last = coached_in_role(request)
    assert [first, last] == request.messages
    assert len(examples) >= 6
    for reply in examples[1::2]:
        assert parse_structured(reply["content"], schema)[1] == []


def test_a_students_own_schema_gets_no_examples():
    request = Ask("A recipe", schema={"properties": {"steps": {}, "title": {}}})
    assert coached_in_role(request) == request.messages


def test_an_executor_is_shown_its_step_and_the_results_but_not_the_whole_task():
    brief = STEP.format(task="The whole task", done="- First [done] 4", step="Second")
    assert coached([user(brief)], [])[-1] == user("Known so far:\n- First [done] 4\n\nSecond")
