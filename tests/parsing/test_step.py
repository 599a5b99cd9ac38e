import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agentkit import Call, Run
from agentkit.host.language import in_language, translate
from agentkit.models import Scripted
from agentkit.parsing import STEP_FORMAT, Step, Unreadable, parse_step
from agentkit.tools import calculator, current_time, search

TOOLS = [calculator, search, current_time]
MULTIPLY = '{"type":"tool","name":"calculator","args":{"expression":"6*7"}}'
SEEDED = settings(derandomize=True, deadline=None, max_examples=300)


def test_the_standard_form_needs_no_repair():
    assert parse_step(f"Thought: multiply\nAction: {MULTIPLY}", TOOLS) == Step(
        "multiply", "calculator", {"expression": "6*7"}
    )


def test_a_steps_call_says_which_tools_were_offered():
    call = parse_step("Action: refund[7]", TOOLS).call
    assert call == Call("refund", {"input": "7"})
    assert call.offered == ["calculator", "search", "current_time"]
    assert parse_step("Action: refund[7]").call.offered is None


def test_every_example_in_the_format_prompt_parses():
    steps = [parse_step(example.partition("\n")[2]) for example in STEP_FORMAT.split("\n\n")]
    assert [(step.is_finish, step.repairs) for step in steps] == [(False, []), (True, [])]


@pytest.mark.parametrize(
    "reply",
    [
        f"**Thought:** multiply\n**Action:** `{MULTIPLY}`",
        f"**Thought**: multiply\n**Action**:\n```json\n{MULTIPLY}\n```",
        f"### Thought: multiply\r\n### Action: {MULTIPLY}\r\nThat should do it!",
        f"Thought：multiply\nAction：{MULTIPLY}",
        f"思考：multiply\n行动：{MULTIPLY}",
        f"Thought 2: multiply\nAction 2: {json.dumps(json.loads(MULTIPLY), indent=2)}",
        f"1. Thought: multiply\n2. Action: {MULTIPLY}",
        f"thought: multiply\naction: {MULTIPLY}",
        f"Thought: multiply Action: {MULTIPLY}",
        f"multiply\nAction: {MULTIPLY}",
        f"multiply\n```json\n{MULTIPLY}\n```",
        f"```\nThought: multiply\nAction: {MULTIPLY}\n```",
        f"Observation: 3\nThought: multiply\nAction: {MULTIPLY}",
        f"Thought: multiply\nAction: {MULTIPLY[:-1]}",
        f"Thought: multiply\nAction: [{MULTIPLY}]",
        f'{{"thought": "multiply", "action": {MULTIPLY}}}',
        "Thought: multiply\nAction: {'type': 'tool', 'name': 'calculator', 'args': {'expression': '6*7',},}",
        'Thought: multiply\nAction: {type: "tool", name: "calculator", args: {expression: 6*7}}',
        "Thought: multiply\nAction: {“name”：“calculator”，“args”：{“expression”：“6*7”}}",
        'Thought: multiply\nAction: {"action": "calculator", "action_input": "6*7"}',
        'Thought: multiply\nAction: {"name": "calculator", "arguments": "{\\"expression\\": \\"6*7\\"}"}',
        'Thought: multiply\nAction: {"type": "calculator", "expression": "6*7"}',
        "Thought: multiply\nAction: calculator\nAction Input: 6*7\nObserv",
        'Thought: multiply\nAction: `calculator`\nAction Input: "6*7"\nObservation:',
        'Thought: multiply\n**Action:** Calculator\n**Action Input:** ```json\n{"expression": "6*7"}\n```',
        "Thought: multiply\nAction: Calculator[6*7]",
        "Thought: multiply\nAction: calculator(6*7)",
        "Thought: multiply\nAction: calculator(expression='6*7')",
        'Thought: multiply\nAction: calculator {"expression": "6*7"}',
        "Thought: multiply\nAction: calculator: 6*7",
        "Thought: multiply\nCalculator[6*7]",
    ],
)
def test_other_spellings_give_the_same_call_and_say_so(reply):
    step = parse_step(reply, TOOLS)
    assert (step.thought, step.tool, step.args) == ("multiply", "calculator", {"expression": "6*7"})
    assert step.repairs


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Final Answer: 4", "4"),
        ("Thought: done.\n**Final Answer:** 4 pens,\nall blue", "4 pens,\nall blue"),
        ("Thought: done. Final Answer: 4", "4"),
        ("Thought: done\nAction: None\nFinal Answer: 4", "4"),
        ("Finish[shelf [B]\n4 pens]", "shelf [B]\n4 pens"),
        ("Action 7:\n\nFinish[4]", "4"),
        ("Action: Final Answer\nAction Input: 4", "4"),
        ("Action: finish(answer='4')", "4"),
        ('Action: {"type": "finish", "answer": 4}', "4"),
        ('Action: {"type": "finish", "answer": 0}', "0"),
        ('Action: {"type": "finish", "answer": "line\nbreak"}', "line\nbreak"),
        ('Action: {"type": "tool", "name": "finish", "args": {"answer": "4"}}', "4"),
        ('Action: {"action": "Final Answer", "action_input": "4"}', "4"),
        (
            'Action: {"type": "finish", "answer": "Write </think> or Action: {x}"}',
            "Write </think> or Action: {x}",
        ),
        ("最终答案：四支笔", "四支笔"),
    ],
)
def test_ways_to_finish(reply, answer):
    assert parse_step(reply, TOOLS).answer == answer


@pytest.mark.parametrize(
    ("reply", "args"),
    [
        ("Action: current_time", {}),
        ("Action: current_time()", {}),
        ("Action: current_time\nAction Input: None", {}),
        ('Action: search("pens", 2)', {"query": "pens", "num_results": 2}),
        ('Action: search("pens", num_results=2)', {"query": "pens", "num_results": 2}),
        ("Action: search[O'Brien (author)]", {"query": "O'Brien (author)"}),
        ("Action: calculator(2+3)*4", {"expression": "(2+3)*4"}),
        ("Action: search\nAction Input: pens\nObservat", {"query": "pens"}),
        (
            "Thought: Sum? Action: calculator[7] would be wrong.\nAction: search[pens]",
            {"query": "pens"},
        ),
        ("Thought: Hm. Final answer: not yet.\nAction: search[pens]", {"query": "pens"}),
        ("Action: search[pens]\n<think>ok</think>\nFinal Answer: 90", {"query": "pens"}),
        ("Action: calculator(1,234)", {"expression": "1,234"}),
        (
            "Action: search\nAction Input: first line\nsecond line",
            {"query": "first line\nsecond line"},
        ),
        ("Thought: The next action: look.\nAction: search[pens]", {"query": "pens"}),
    ],
)
def test_arguments_arrive_whole(reply, args):
    assert parse_step(reply, TOOLS).args == args


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "There are 4 pens.",
        "Action:",
        "Action: I will use the calculator now",
        "Action: search[pens",
        'Action: {"type": "finish"}',
        'Action: {"type": "tool", "args": {}}',
        'Action: {"name": "search", "args": {"query": "x", "num_results": 2 * n}}',
        "Thought: Let me check.\nObservation: 90\nFinal Answer: 90",
        "<think>Action: search[pens]",
        "Okay.\n<think>\nAction: search[pens]? No.",
        "Action: " + '{"a":' * 5000,
    ],
)
def test_what_cannot_be_read_is_not_guessed_at(reply):
    with pytest.raises(Unreadable):
        parse_step(reply, TOOLS)


@pytest.mark.parametrize(
    "reply",
    [
        f"Action: {MULTIPLY}",
        "Action: search[blue pens]",
        "Action: search\nAction Input: blue pens.",
    ],
)
def test_an_action_cut_off_anywhere_never_runs(reply):
    for end in range(len(reply)):
        with pytest.raises(Unreadable):
            parse_step(reply[:end], TOOLS, cut_off=True)


def test_a_reminder_and_a_repair_can_be_translated_but_the_model_gets_english():
    model = Scripted(["There are 4 pens.", "Final Answer: 4"])
    with in_language("zh"):
        run = Run("react", "How many pens?", TOOLS, model).finish()
        shown = {event.kind: translate(event.text) for event in run.events}
    reminder = model.requests[-1].messages[-1]["content"]
    assert reminder == f"Your reply has no Action.\n{STEP_FORMAT}"
    assert shown["observation"] == f"你的回复里没有 Action。\n{STEP_FORMAT}"
    assert shown["repair"] == "把 Final Answer 当作了结束行动。"


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)
PIECES = ["Thought:", "Action:", "Action Input:", "Observation:", "Final Answer:", "Finish[", "search",
          "</think>", "<think>", "```", '"name":', '"args":', '"type":', *"{}[]()\"',:\n \\*1"]  # fmt: skip


@SEEDED
@given(st.dictionaries(st.text(), JSON, max_size=3), st.text(min_size=1))
def test_any_step_reads_back_from_its_own_text(args, answer):
    for step in (Step("Why not.", "search", args), Step("Why not.", answer=answer)):
        assert parse_step(step.text, TOOLS) == step


@SEEDED
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join))
def test_any_text_is_a_well_formed_step_or_unreadable(text):
    with contextlib.suppress(Unreadable):
        step = parse_step(text, TOOLS)
        assert isinstance(step.answer, str) or (step.tool and isinstance(step.args, dict))
