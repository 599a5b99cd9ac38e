"""A call that a model makes, or is made to make, either runs or is visibly refused."""

import pytest

from agentkit import Ask, Call, Run, user
from agentkit.models import Remote, Scripted
from tests.endpoint import refusal
from tests.helpers import SpyTools, of_kind

FORCED = {"tool_choice": {"type": "function", "function": {"name": "stamp"}}}


@pytest.mark.parametrize(
    "generation",
    [
        'stamp{"text": "Oban"}</function>',
        '<function=stamp{"text": "Oban"}</function>',
        '<function=stamp>{"text": "Oban"}<function>',
        '<function=stamp({"text": "Oban"})</function>',
        'stamp={"text": "Oban"}</function>',
    ],
)
def test_a_call_that_groq_refused_is_recovered(endpoint, generation):
    refused = refusal(400, "Failed.", code="tool_use_failed", failed_generation=generation)
    endpoint.replies, spy = [refused, "Stamped."], SpyTools()
    run = Run("function_calling", "Go", spy.tools).finish()
    assert (spy.ran, run.answer) == ([("stamp", "Oban")], "Stamped.")


@pytest.mark.parametrize("generation", ['tide{"port": "Oban"}</function>', "stamp Oban please"])
def test_a_refused_call_that_cannot_be_read_is_never_the_answer(endpoint, generation):
    refused = refusal(400, "Failed.", code="tool_use_failed", failed_generation=generation)
    endpoint.replies = [refused, "Sorry."]
    assert Run("function_calling", "Go", SpyTools().tools).finish().answer == "Sorry."


def test_a_good_call_after_a_broken_one_still_runs():
    broken = '<tool_call>{"name": "order", "arguments": {"id": 1 2 "</tool_call>'
    good = '<tool_call>{"name": "stamp", "arguments": {"text": "it"}}</tool_call>'
    spy = SpyTools()
    run = Run("function_calling", "Go", spy.tools, Scripted([broken + good, "Done."])).finish()
    assert ("stamp", "it") in spy.ran and len(of_kind(run, "observation")) == 2


def test_tools_in_the_prompt_are_narrowed_to_the_forced_one(endpoint, monkeypatch):
    monkeypatch.setenv("AGENTKIT_TOOL_CALLS", "prompt")
    endpoint.always = "Hello."
    request = Ask([user("Go")], tools=SpyTools().tools, options=FORCED)
    sent = Remote()(request, lambda token: None).sent
    prompt = sent["messages"][0]["content"]
    assert [tool["name"] for tool in request.tools if tool["name"] in prompt] == ["stamp"]
    assert "tool_choice" not in sent and "tools" not in sent


@pytest.mark.parametrize(
    ("offers_tools", "reply", "warning"),
    [(True, "Hello.", "demanded a call of stamp"), (False, Call("order", {}), "cannot run: order")],
)
def test_a_missing_or_impossible_call_is_named(offers_tools, reply, warning):
    def once(task, tools):
        offered = {"tools": tools, "options": FORCED} if offers_tools else {}
        return (yield Ask([user(task)], **offered)).warning

    assert warning in Run(once, "Go", SpyTools().tools, Scripted([reply])).finish().answer
