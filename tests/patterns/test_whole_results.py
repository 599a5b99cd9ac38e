"""Code gets all of a tool's result, and a model gets an excerpt that says it is one."""

import pytest

from agentkit import Call, Run, tool
from agentkit.models import Scripted
from agentkit.patterns import passes_tests
from agentkit.tools import python
from tests.helpers import act, finish, of_kind, text_sent_in

LONG = "row\n" * 5000 + "the end"


@tool(repeatable=True)
def rows() -> str:
    """List the rows."""
    return LONG


@tool(repeatable=True)
def measure(text: str) -> int:
    """Count characters."""
    return len(text)


@pytest.mark.parametrize(
    ("pattern", "script"),
    [
        ("react", [act("rows"), finish("Done.")]),
        ("function_calling", [Call("rows", {}), "Done."]),
        ("code_act", ["<code>\nprint(rows())\n</code>", "<code>final_answer('Done.')"]),
        ("rewoo", ["#E1 = rows()", "Done."]),
    ],
)
def test_a_model_gets_the_start_and_the_log_keeps_everything(pattern, script):
    run = Run(pattern, "Go", [rows], model := Scripted(script)).finish()
    prompt = text_sent_in(model.requests[-1])
    assert "more characters]" in prompt and "the end" not in prompt
    result = of_kind(run, "observation")[0]
    assert result.text == LONG
    assert "Code gets the whole result." in result._repr_html_()


def test_a_plan_passes_a_whole_result_to_the_next_tool():
    script = ['#E1 = rows()\n#E2 = measure(text="#E1")', "Done."]
    run = Run("rewoo", "Go", [rows, measure], Scripted(script)).finish()
    assert of_kind(run, "observation")[-1].text == str(len(LONG))


def test_a_students_pattern_gets_the_text_the_excerpt_and_the_value():
    def mine(task, tools):
        long = yield Call("rows", {})
        size = yield Call("measure", {"text": long.text})
        return f"{size.value + 1} {long.excerpt.splitlines()[-1]}"

    run = Run(mine, "Go", [rows, measure], Scripted([])).finish()
    assert run.answer == "20008 [cut: 12,007 more characters]"


def test_a_critic_calls_the_test_functions_that_it_is_given():
    def judge(task, tools):
        passed, feedback = yield from passes_tests("def test_it():\n    assert x == 2")(task)
        return f"{passed} {feedback}"

    assert Run(judge, "x = 1", [python], Scripted([])).finish().answer.startswith("False")
    assert Run(judge, "x = 2", [python], Scripted([])).finish().answer.startswith("True")
