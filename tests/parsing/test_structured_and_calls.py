import pytest

from agentkit import Call
from agentkit.parsing import Unreadable
from agentkit.parsing.calls import calls_in_text
from agentkit.parsing.structured import parse_structured
from agentkit.patterns.parts.critic import VERDICT
from agentkit.patterns.plan_execute_replan.prompts import PLAN
from agentkit.tools import calculator

MULTIPLY = '{"name": "calculator", "arguments": {"expression": "6*7"}}'


@pytest.mark.parametrize(
    "reply",
    [
        'Here is the plan [draft 1]:\n```json\n{"steps": ["a", "b"]}\n```\nGood luck!',
        '<think>{"steps": ["no"]}</think> ```{"steps": ["a", "b"]}```',
        "{'steps': ['a', 'b',],}",
        '["a", "b"]',
        '{"Steps": [{"step": 1, "description": "a"}, {"step": 2, "description": "b"}]}',
        "Plan:\n1. a\n2) b",
    ],
)
def test_a_plan_is_found_and_the_repair_is_reported(reply):
    value, repairs = parse_structured(reply, PLAN)
    assert (value, bool(repairs)) == ({"steps": ["a", "b"]}, True)


@pytest.mark.parametrize(
    "reply", ['{"steps": ["a", "b', '{"steps": ["a"], "more": ["b"', '{"steps": 3}', "None."]
)
def test_half_a_plan_is_no_plan(reply):
    with pytest.raises(Unreadable):
        parse_structured(reply, PLAN)


@pytest.mark.parametrize(
    "reply",
    ['{"feedback": "why", "passed": true or false}', 'Not {"passed": true} but {"passed": false}'],
)
def test_an_ambiguous_verdict_is_unreadable(reply):
    with pytest.raises(Unreadable):
        parse_structured(reply, VERDICT)


def test_the_word_false_is_false():
    assert parse_structured('{"passed": "False"}', VERDICT)[0] == {"passed": False, "feedback": ""}


@pytest.mark.parametrize(
    "text",
    [
        MULTIPLY,
        f"```json\n{MULTIPLY}\n```",
        f"<tool_call>\n{MULTIPLY}\n</tool_call>",
        f"[TOOL_CALLS][{MULTIPLY}]",
        '[TOOL_CALLS]calculator[ARGS]{"expression": "6*7"}',
        '<function=calculator>{"expression": "6*7"}</function>',
        "<tool_call><function=calculator>\n<parameter=expression>\n6*7\n</parameter>\n</function></tool_call>",
        '<|python_tag|>{"name": "calculator", "parameters": {"expression": "6*7"}}',
        f'{{"tool_calls": [{{"type": "function", "function": {MULTIPLY}}}]}}',
        f"{MULTIPLY}\nObservation: 90\n{MULTIPLY}",
        "calculator(expression='6*7')",
        '[calculator(expression="6*7")]',
    ],
)
def test_a_call_written_as_text_is_recovered(text):
    assert calls_in_text(text, [calculator.spec]) == (
        [Call("calculator", {"expression": "6*7"})],
        "",
    )


def test_several_calls_and_the_words_before_them():
    calls, preamble = calls_in_text(
        f"Two sums.\n<tool_call>{MULTIPLY}</tool_call><tool_call>{MULTIPLY}", [calculator.spec]
    )
    assert (len(calls), preamble) == (2, "Two sums.")


def test_a_call_that_was_cut_off_keeps_its_arguments_as_text():
    (call,), _ = calls_in_text(MULTIPLY[:-6], [calculator.spec])
    assert isinstance(call.args, str)


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Ada", "age": 36}',
        "The set {1, 2} has two members.",
        "{",
        "calculator(6*7) gave 42.",
        f"The call would be {MULTIPLY}, but I will not make it.",
        'The record: {"type": "calculator", "expression": "1"}',
    ],
)
def test_an_answer_that_only_resembles_a_call_stays_an_answer(text):
    assert calls_in_text(text, [calculator.spec]) == ([], text)
