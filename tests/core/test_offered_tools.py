"""A model can call only what it was offered. A pattern's own Call reaches any of the run's."""

from dataclasses import replace

import pytest

from agentkit import Ask, Call, Run
from agentkit.core import Observation
from agentkit.flows import Flow
from agentkit.models import Scripted
from agentkit.parsing import parse_step, read_step
from agentkit.patterns import function_calling, hitl, react
from tests.helpers import SpyTools, act, finish, of_kind

STAMP = Call("stamp", {"text": "x"})
REFUSAL = "Error: There is no tool named 'stamp'. The tools are: order."


def rebuilds_the_call(task, tools):
    (call,) = (yield Ask(task, tools=tools)).calls
    return (yield Call(call.tool, call.args | {"text": "y"})).text


def parses_for_itself(task, tools):
    step = parse_step((yield Ask(task)).text, tools)
    return (yield step.call).text


def rebuilds_the_step(task, tools):
    step = yield from read_step((yield Ask(task, actions=tools)))
    return (yield Call(step.tool, step.args)).text


@pytest.mark.parametrize("is_loaded_midway", [False, True])
@pytest.mark.parametrize(
    ("inner", "script"),
    [
        (react, [act("stamp", text="x"), finish("ok")]),
        (function_calling, [STAMP, "ok"]),
        (function_calling, ['<tool_call>{"name": "stamp", "arguments": {"text": "x"}}', "ok"]),
        (hitl, [STAMP, "ok"]),
        (rebuilds_the_call, [STAMP]),
        (rebuilds_the_step, [act("stamp", text="x")]),
        (parses_for_itself, [act("stamp", text="x")]),
    ],
)
def test_a_sub_pattern_is_held_to_its_tools(inner, script, is_loaded_midway):
    def outer(task, tools):
        yield from inner(task, tools[:1])
        yield Ask("And now?")
        return (yield Call("stamp", {"text": "own"})).text

    spy, model = SpyTools(), Scripted([*script, "Go on."])
    run = Run(outer, "task", spy.tools, model)
    next(event for event in run if event.kind == "action")
    if is_loaded_midway:
        run = Run.load(run.to_saved(), spy.tools, model, outer)
    assert [each.text for each in of_kind(run.finish(), "observation")] == [REFUSAL, "stamped own"]
    assert spy.ran == [("stamp", "own")]


@pytest.mark.parametrize(
    "config",
    [
        {"calls": "{{ask.tool_calls}}"},
        {"name": "{{ask.tool_calls.0.name}}", "args": "{{ask.tool_calls.0.args}}"},
    ],
)
def test_a_flow_is_held_to_what_its_llm_node_offered(config):
    nodes = [
        {"id": "start", "type": "var", "config": {}},
        {"id": "ask", "type": "llm", "config": {"prompt": "Go", "tools": ["order"]}},
        {"id": "do", "type": "tool", "config": config},
    ]
    spy, flow = SpyTools(), Flow(nodes, [["start", "ask"], ["ask", "do"]])
    assert Run(flow, "task", spy.tools, Scripted([STAMP])).finish().answer == REFUSAL
    assert spy.ran == []


def test_a_released_run_that_holds_a_refusal_as_a_note_goes_on():
    def as_released(task, tools):
        yield Ask(task, tools=tools[:1])
        yield Observation("Error: 'stamp' is not one of your tools.", "stamp")
        return "never reached"

    def today(task, tools):
        return (yield (yield Ask(task, tools=tools[:1])).calls[0]).text

    spy = SpyTools()
    old = Run(as_released, "task", spy.tools, Scripted([STAMP]))
    next(old)
    run = Run.load(old.to_saved(), spy.tools, Scripted([]), today).finish()
    assert (run.answer, spy.ran) == ("Error: 'stamp' is not one of your tools.", [])


def test_a_pattern_may_call_a_tool_that_its_model_only_mentioned():
    def pattern(task, tools):
        yield from react(task, tools[:1])
        return (yield STAMP).text

    model = Scripted([finish("You should stamp it.")])
    assert Run(pattern, "task", SpyTools().tools, model).finish().answer == "stamped x"


@pytest.mark.parametrize("own", [Call("stamp", {"text": "y"}), replace(STAMP, offered=["stamp"])])
def test_a_model_cannot_block_the_patterns_own_call_by_asking_for_it_first(own):
    def pattern(task, tools):
        refused = yield (yield Ask(task, tools=tools[:1])).calls[0]
        return f"{refused.text} {(yield own).text}"

    run = Run(pattern, "task", SpyTools().tools, Scripted([STAMP]))
    assert run.finish().answer == f"{REFUSAL} stamped {own.args['text']}"


def test_a_rebuilt_call_is_still_refused_on_a_retry_and_after_another_reply():
    def pattern(task, tools):
        (call,) = (yield Ask(task, tools=tools[:1])).calls
        yield call
        yield Call(call.tool, call.args)
        yield Ask("Is this call safe?")
        return (yield Call(call.tool, call.args)).text

    spy = SpyTools()
    assert Run(pattern, "task", spy.tools, Scripted([STAMP, "Yes."])).finish().answer == REFUSAL
    assert spy.ran == []


def test_a_call_that_was_refused_runs_once_its_tool_is_offered():
    def pattern(task, tools):
        yield from rebuilds_the_call(task, tools[:1])
        return (yield from rebuilds_the_call(task, tools))

    model = Scripted([Call("stamp", {"text": "y"})] * 2)
    assert Run(pattern, "task", SpyTools().tools, model).finish().answer == "stamped y"
