"""ReAct and function calling."""

import pytest

from agentkit import Call, Run
from agentkit.models import Reply, Scripted
from agentkit.patterns import function_calling, hitl, react
from agentkit.patterns.parts.conversation import REPEAT_REMINDER
from agentkit.tools import calculator
from tests.helpers import SpyTools, act, finish, kinds, of_kind, text_sent_in


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (act("abacus", expression="1"), "The tools are: calculator"),
        (act("calculator", sum="1"), "Use calculator(expression: string)"),
        (act("calculator", expression="1/0"), "zero"),
        ("I think it is 4.", "Your reply has no Action"),
    ],
)
def test_a_models_mistake_comes_back_as_an_observation(mistake, advice):
    model = Scripted([mistake, finish("4")])
    run = Run(react, "task", [calculator], model).finish()
    assert of_kind(run, "observation")[0].error
    assert advice in model.requests[-1].messages[-1]["content"]
    assert run.answer == "4"


def test_at_the_step_limit_the_summarizer_gets_the_task_and_the_work():
    model = Scripted([act("calculator", expression="6*7")] * 2 + ["目前只算出 42。"])
    run = Run(react, "算一算", [calculator], model, max_steps=2).finish()
    assert (run.answer, run.stop_reason) == ("目前只算出 42。", "max_steps")
    for part in (
        "算一算",
        "unfinished",
        "Observation: 42",
        "Work left",
        "2 steps",
        "language of the task",
    ):
        assert part in text_sent_in(model.requests[-1])


def test_an_action_is_never_passed_off_as_the_summary():
    model = Scripted(lambda messages: act("calculator", expression="6*7"))
    answer = Run(react, "task", [calculator], model, max_steps=1).finish().answer
    assert answer.startswith("The limit of 1 steps was reached.")
    assert "42" in answer


def test_an_invented_observation_is_shown_as_discarded_and_kept_out_of_the_history():
    invented = f"{act('calculator', expression='2+2')}\nObservation: 90\n{finish('90')}"
    model = Scripted([invented, finish("4")])
    run = Run(react, "task", [calculator], model).finish()
    assert "Discarded" in of_kind(run, "repair")[0].text
    assert "Observation: 90" in of_kind(run, "repair")[0].text
    assert "90" not in text_sent_in(model.requests[-1])
    assert run.answer == "4"


@pytest.mark.parametrize("reply", ["There are 4 pens.", ""])
def test_a_model_that_ignores_the_format_is_reminded_twice_and_no_more(reply):
    model = Scripted(lambda messages: reply)
    run = Run(react, "task", [calculator], model).finish()
    assert (run.stop_reason, len(model.requests)) == ("bad_format", 3)
    assert run.answer == (reply or "The model's reply was empty.")


@pytest.mark.parametrize("opening", ["<think>", ""])
def test_an_action_inside_reasoning_does_not_run(opening):
    spy, thinking = SpyTools(), f"{opening}Action: stamp[7]? No.</think>"
    script = Scripted([thinking, f"{thinking}\nAction: order[7]", finish("40")])
    run = Run(react, "task", spy.tools, script).finish()
    assert spy.ran == [("order", 7)]
    assert of_kind(run, "thought")[0].text == "Action: stamp[7]? No."


def test_function_calling_shows_reasoning_text_and_each_of_several_calls():
    calls = [Call("calculator", {"expression": "6*7"}), Call("calculator", {"expression": "1/0"})]
    model = Scripted([Reply("One moment.", calls, reasoning="Two sums."), "42, and no answer."])
    run = Run(function_calling, "task", [calculator], model).finish()
    assert kinds(run) == ["thought", "text", *["action", "observation"] * 2, "answer"]
    assert [event.text for event in run.events[:2]] == ["Two sums.", "One moment."]
    good, bad = model.requests[-1].messages[-2:]
    assert (good["content"], bad["content"][:6]) == ("42", "Error:")
    assert good["tool_call_id"] != bad["tool_call_id"]


@pytest.mark.parametrize("pattern", [function_calling, hitl])
@pytest.mark.parametrize(
    ("last_reply", "answer"),
    [
        ("So far, 40.", "So far, 40."),
        (Call("order", {"id": 2}), "The step limit came before an answer."),
        ('{"name": "order", "arguments": {"id": 2}}', "The step limit came before an answer."),
    ],
)
def test_at_the_limit_one_last_request_has_no_tools(pattern, last_reply, answer):
    spy, model = SpyTools(), Scripted([Call("order", {"id": 1}), last_reply])
    run = Run(pattern, "task", spy.tools, model, max_steps=1).finish()
    assert [len(request.tools) for request in model.requests] == [4, 0]
    assert (run.answer, run.stop_reason, spy.ran) == (answer, "max_steps", [("order", 1)])


def test_an_empty_reply_is_not_an_answer():
    assert Run(function_calling, "task", [], Scripted(["", "Hi."])).finish().answer == "Hi."
    assert (
        Run(function_calling, "task", [], Scripted([""] * 3)).finish().stop_reason == "bad_format"
    )


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>{"name": "ord',
        '<｜tool▁call▁begin｜>order<｜tool▁sep｜>{"id": 7}',
        '{"name": "ordr", "parameters": {"id": 7}}',
        "**Action**: ordr[7]",
        'Action：{"type": "to',
    ],
)
def test_a_call_that_cannot_be_read_is_not_an_answer_or_a_summary(text):
    assert (
        Run(function_calling, "task", SpyTools().tools, Scripted([text, "ok"])).finish().answer
        == "ok"
    )
    assert "no summary" in Run(react, "task", [], Scripted([text]), max_steps=0).finish().answer


@pytest.mark.parametrize(
    "text",
    [
        'Action items:\n{"answer": 4}\nMore.',
        "Stock is 4.\nFinal answer: incomplete",
        "Stock is 4.\nAction: none.",
    ],
)
def test_prose_that_resembles_the_format_is_kept_whole(text):
    assert Run(function_calling, "task", SpyTools().tools, Scripted([text])).finish().answer == text
    assert Run(react, "task", [], Scripted([text]), max_steps=0).finish().answer == text


@pytest.mark.parametrize("pattern", ["react", "function_calling"])
def test_only_a_repeat_of_a_call_and_its_result_brings_a_reminder(pattern):
    calculations = [act("calculator", expression=each) for each in ("1+1", "4/2", "1+1", "x", "x")]
    model = Scripted([*calculations, finish("2")])
    run = Run(pattern, "task", [calculator], model).finish()
    reminded = [
        REPEAT_REMINDER in request.messages[-1]["content"] for request in model.requests[1:]
    ]
    assert reminded == [False, False, True, False, False]
    assert "tool: calculator, and then a reminder by the pattern" in run._repr_html_()
