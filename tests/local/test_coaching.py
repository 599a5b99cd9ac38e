import json
import re

import pytest

from agentkit import Ask
from agentkit.core import assistant, system, user
from agentkit.models.local.coaching import coached, coached_in_role, coached_to_sort
from agentkit.models.local.kinds import CALCULATE, LOOK_UP, NO_TOOL, USE
from agentkit.models.local.shorthand import from_shorthand, to_shorthand
from agentkit.models.local.ways import ways_after
from agentkit.models.local.worked_examples import EXAMPLES
from agentkit.parsing import STEP_FORMAT, Step
from agentkit.parsing.structured import parse_structured
from agentkit.patterns.critic import VERDICT
from agentkit.patterns.plan_execute_prompts import PLAN as TASKS
from agentkit.patterns.plan_execute_replan_prompts import PLAN, REVIEW, STEP
from agentkit.patterns.triage_prompts import CLASSES
from agentkit.toolsets import lesson_tools

DEFAULTS = [each.spec for each in lesson_tools()]
ADD = Step("That is 1 + 2", "calculator", {"expression": "1 + 2"})


@pytest.mark.parametrize(
    "step",
    [
        ADD,
        Step(
            "Of 950, (1,200 - 5%) * sqrt(4)", "calculator", {"expression": "(1,200 - 5%) * sqrt(4)"}
        ),
        Step("I add.", "calculator", {"expression": "log(2) == 1"}),
        Step("Hm: 库存.", "shop.put", {"a b": 'x"), y=\n', "items": [{"n": None}], "on": True}),
        Step("", "ping"),
        Step("Done.", answer="x = 1\nAction: none"),
    ],
)
def test_a_step_survives_the_shorthand(step):
    assert from_shorthand(to_shorthand(step)) == step


def test_a_percentage_of_something_is_part_of_the_sum():
    assert from_shorthand("It is 80 - (40% of 80) =").args == {"expression": "80 - (40% of 80)"}
    assert from_shorthand("He ate 3 of 40 * 2 =").args == {"expression": "40 * 2"}


def test_a_word_needs_no_quotes():
    spec = {"name": "f", "parameters": {"properties": {"c": {"type": "string"}}}}
    step = from_shorthand("Action: f(a=T102, b=2027-03-05, c=52, d=52)", [spec])
    assert step.args == {"a": "T102", "b": "2027-03-05", "c": "52", "d": 52}


def test_a_call_that_was_cut_off_is_no_step():
    assert from_shorthand('Hm.\nAction: search(query="Salt') is None
    assert from_shorthand('Hm.\nAction: search(query="Salt"') is None


@pytest.mark.parametrize("kind", EXAMPLES)
def test_each_example_goes_a_way_that_the_grammar_allows(kind):
    for task, *rest in EXAMPLES[kind]:
        calls = [step for step in rest if isinstance(step, Step) and step.tool]
        made_up = [{"name": c.tool, "parameters": {"properties": c.args}} for c in calls]
        messages = [user(task)]
        for part in rest:
            if isinstance(part, Step):
                ways = ways_after(messages, made_up if kind == USE else DEFAULTS, kind)
                shapes = [
                    re.escape(w.thought).replace("…", ".+").replace("\\*", ".*") for w in ways
                ]
                assert any(re.fullmatch(shape, part.thought) for shape in shapes), part
            messages.append(
                assistant(part.text) if isinstance(part, Step) else user(f"Observation: {part}")
            )


def test_no_example_calculates_where_there_is_no_calculator():
    assert "312 - 178" in str(coached([user("Go.")], DEFAULTS, LOOK_UP))
    assert "312 - 178" not in str(coached([user("Go.")], DEFAULTS[1:], LOOK_UP))
    assert CALCULATE not in str(coached_to_sort([user("Go.")], [LOOK_UP, NO_TOOL]))


def test_a_sums_result_goes_after_its_equals_sign_and_the_prompt_only_grows():
    start = [system(f"Rules. {STEP_FORMAT}"), user("Add 1 and 2.")]
    later = [*start, assistant(ADD.text), user("Observation: 3")]
    untouched = json.dumps(later)
    first, second = coached(start, DEFAULTS, CALCULATE), coached(later, DEFAULTS, CALCULATE)
    assert second == [*first, assistant("That is 1 + 2 = 3.\n")]
    assert '"type":"tool"' not in str(second)
    assert json.dumps(later) == untouched


def test_any_other_result_gets_a_turn_and_a_reminder():
    turns = [user("Add them."), assistant(ADD.text), user("Observation: Error: no")]
    assert coached(turns, DEFAULTS, CALCULATE)[-1] == user(
        "Observation: Error: no\n\nTask: Add them."
    )


def test_an_earlier_plain_answer_is_shown_as_a_step():
    turns = coached([user("Hi."), assistant("Hello."), user("Bye.")], [], NO_TOOL)
    assert turns[-2] == assistant("The answer is: Hello.")


@pytest.mark.parametrize("schema", [PLAN, TASKS, REVIEW, VERDICT, CLASSES])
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
    assert coached([user(brief)], [], NO_TOOL)[-1] == user(
        "Known so far:\n- First [done] 4\n\nSecond"
    )


@pytest.mark.parametrize("step", ["What do they cost?", "She buys 6 hats. What do they cost?"])
def test_an_executor_is_shown_each_fact_of_the_task_once_but_not_its_question(step):
    task = "Note: a hat is 4.5 coins. She buys 6 hats. What is left of 90?"
    brief = STEP.format(task=task, done="(nothing)", step=step)
    shown = "Note: a hat is 4.5 coins. She buys 6 hats. What do they cost?"
    assert coached([user(brief)], [], NO_TOOL)[-1] == user(shown)
