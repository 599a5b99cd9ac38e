"""Markup that names an offered tool is never an answer."""

import pytest

from agentkit import Run, tool
from agentkit.models import Scripted
from agentkit.parsing.reasoning import split_reasoning

ARGS = '{"port": "Oban", "days": 5}'
TAGS = '<{0}parameter name="port" string="true">Oban</{0}parameter>\n<{0}parameter name="days">5</{0}parameter>'


def play(text):
    ran = []

    @tool
    def tide(port: str, days: int = 1) -> str:
        ran.append((port, days))
        return "high"

    return ran, Run("function_calling", "task", [tide], Scripted([text, "Later."])).finish().answer


@pytest.mark.parametrize(
    "text",
    [
        f'<｜DSML｜function_calls>\n<｜DSML｜invoke name="tide">\n{TAGS.format("｜DSML｜")}\n</｜DSML｜invoke>\n</｜DSML｜function_calls>',
        f'I will look.\n<minimax:tool_call><invoke name="tide">{TAGS.format("")}</invoke></minimax:tool_call>',
        "<function=tide><parameter=port>Oban</parameter><parameter=days>5</function>",
        "<function=tide><parameter=port>Oban<parameter=days>5</parameter></function>",
        f"<|tool_calls_section_begin|><|tool_call_begin|>functions.tide:0<|tool_call_argument_begin|>{ARGS}<|tool_call_end|>",
        f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>tide\n```json\n{ARGS}\n```<｜tool▁call▁end｜>",
        f"<｜tool▁call▁begin｜>tide<｜tool▁sep｜>{ARGS}<｜tool▁call▁end｜>",
        f"<|channel|>commentary to=functions.tide <|constrain|>json<|message|>{ARGS}<|call|>",
    ],
)
def test_the_commonest_forms_run_with_all_their_arguments(text):
    assert play(text) == ([("Oban", 5)], "Later.")


@pytest.mark.parametrize(
    "text",
    [
        "<function=tide><parameter=port>Oban</parameter><parameter=days>5",
        "<function=tide><parameter=port>Oban</parameter>days=5</function>",
        "<function=tide><parameter=port>Oban</parameter><parameter days>5</parameter></function>",
        "<function=tide><parameter=port>Oban</parameter><parameter=port>Leith</parameter></function>",
        '<｜DSML｜invoke name="tide">',
        "<tool_call>tide\n<arg_key>port</arg_key><arg_value>Oban</arg_value></tool_call>",
        "<start_function_call>call:tide{port:<escape>Oban<escape>}<end_function_call>",
        "<tide><port>Oban</port></tide>",
        '<tide port="Oban"/>',
        "<use_tool><name>tide</name><port>Oban</port></use_tool>",
        f"✿FUNCTION✿: tide\n✿ARGS✿: {ARGS}",
        f">>>tide\n{ARGS}",
        "```tool_code\nprint(default_api.tide(port='Oban', days=5))\n```",
        f"[Calling tool: tide with {ARGS}]",
        f"<|assistant|>tide\n{ARGS}",
    ],
)
def test_any_other_runs_nothing_and_is_no_answer(text):
    assert play(text) == ([], "Later.")


@pytest.mark.parametrize(
    "text",
    [
        "The tide is <b>high</b> at Oban.",
        'A model may write `<invoke name="tide">` to make a call.',
        "I used the tide tool [1], and 3 < 5 > 2.",
    ],
)
def test_an_answer_with_tags_in_it_stays_an_answer(text):
    assert play(text) == ([], text)


def test_many_think_tags():
    assert split_reasoning("<think>" * 30_000 + "</think>ok")[1] == "ok"
