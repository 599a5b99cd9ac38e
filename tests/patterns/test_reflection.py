import pytest

from agentkit import Call, Run
from agentkit.core import PatternError
from agentkit.models import Scripted
from agentkit.patterns import reflection
from agentkit.tools import calculator
from agentkit.views import terminal
from tests.helpers import kinds, of_kind, text_sent_in, verdict

MULTIPLY = Call("calculator", {"expression": "6*7"})


def test_feedback_goes_back_in_until_the_critic_passes():
    model = Scripted(
        [MULTIPLY, "It is 41.", verdict(False, "Use the result."), "It is 42.", verdict(True)]
    )
    run = Run(reflection, "task", [calculator], model).finish()
    assert kinds(run) == [
        "action",
        "observation",
        "draft",
        "critique",
        "draft",
        "critique",
        "answer",
    ]
    assert [(e.passed, e.text) for e in of_kind(run, "critique")] == [
        (False, "Use the result."),
        (True, ""),
    ]
    assert "Evidence:\n- 42\nWork:\nIt is 41." in text_sent_in(model.requests[2])
    assert "Use the result." in model.requests[3].messages[-1]["content"]
    assert (run.answer, run.stop_reason) == ("It is 42.", "finished")
    assert run.events[-1].reply.text == "It is 42."
    assert "It is [-41-]{+42+}." in terminal.lines(of_kind(run, "draft")[1])


def test_at_the_limit_the_last_draft_is_marked_as_not_passed():
    model = Scripted(["one", verdict(False, "No."), "two", verdict(False, "No.")])
    run = Run(reflection, "task", [], model, max_reflections=1).finish()
    assert (run.answer, run.stop_reason) == ("two", "max_reflections")
    assert "not passed" in terminal.lines(run.events[-1])


@pytest.mark.parametrize(
    "words", ["Cannot PASS: the total is wrong", "", '{"passed": "maybe"}', '{"passed": tru']
)
def test_a_verdict_that_cannot_be_read_is_not_a_pass(words):
    run = Run(reflection, "task", [], Scripted(["draft", *[words] * 3]), max_reflections=0).finish()
    assert [event.passed for event in of_kind(run, "critique")] == [False]
    assert run.stop_reason == "max_reflections"


def test_max_steps_counts_across_drafts_and_forces_an_answer():
    model = Scripted([MULTIPLY, "draft", verdict(False, "More."), MULTIPLY, "forced"])
    run = Run(reflection, "task", [calculator], model, max_steps=3).finish()
    assert (run.answer, run.stop_reason, model.requests[-1].tools) == ("forced", "max_steps", [])


def checks_with_a_tool(draft):
    return draft == (yield MULTIPLY).text


@pytest.mark.parametrize(
    "critic",
    [
        lambda draft: draft == "42",
        lambda task, draft: (draft == "42" and task == "task", "Check it."),
        lambda draft: {"passed": draft == "42", "feedback": "Check it."},
        checks_with_a_tool,
    ],
)
def test_any_function_can_be_the_critic(critic):
    run = Run(reflection, "task", [calculator], Scripted(["41", "42"]), critic=critic).finish()
    assert [(e.passed, e.reply) for e in of_kind(run, "critique")] == [(False, None), (True, None)]


def test_a_critic_that_returns_only_words_is_a_mistake():
    with pytest.raises(PatternError, match="A critic returns"):
        Run(reflection, "task", [], Scripted(["41"]), critic=lambda draft: "wrong").finish()
