"""A call that a model makes, or is made to make, either runs or is visibly refused."""

import pytest

from agentkit import Ask, Call, Run, user
from agentkit.models import Scripted
from agentkit.models.remote.request import with_only_the_forced_tool
from tests.endpoint import refusal
from tests.helpers import Desk, of_kind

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
    endpoint.replies, desk = [refused, "Stamped."], Desk()
    run = Run("function_calling", "Go", desk.tools).finish()
    assert (desk.ran, run.answer) == ([("stamp", "Oban")], "Stamped.")


@pytest.mark.parametrize("generation", ['tide{"port": "Oban"}</function>', "stamp Oban please"])
def test_a_refused_call_that_cannot_be_read_is_never_the_answer(endpoint, generation):
    refused = refusal(400, "Failed.", code="tool_use_failed", failed_generation=generation)
    endpoint.replies = [refused, "Sorry."]
    assert Run("function_calling", "Go", Desk().tools).finish().answer == "Sorry."


def test_a_good_call_after_a_broken_one_still_runs():
    broken = '<tool_call>{"name": "order", "arguments": {"id": 1 2 "</tool_call>'
    good = '<tool_call>{"name": "stamp", "arguments": {"text": "it"}}</tool_call>'
    desk = Desk()
    run = Run("function_calling", "Go", desk.tools, Scripted([broken + good, "Done."])).finish()
    assert ("stamp", "it") in desk.ran and len(of_kind(run, "observation")) == 2


def test_a_server_that_knows_only_required_is_offered_only_the_forced_tool():
    request = Ask([user("Go")], tools=[each.spec for each in Desk().tools], options=FORCED)
    rewritten = with_only_the_forced_tool(request)
    assert [tool["name"] for tool in rewritten.tools] == ["stamp"]
    assert rewritten.options == {"tool_choice": "required"}


@pytest.mark.parametrize(
    ("offers_tools", "reply", "warning"),
    [(True, "Hello.", "demanded a call of stamp"), (False, Call("order", {}), "cannot run: order")],
)
def test_a_missing_or_impossible_call_is_named(offers_tools, reply, warning):
    def once(task, tools):
        offered = {"tools": tools, "options": FORCED} if offers_tools else {}
        return (yield Ask([user(task)], **offered)).warning

    assert warning in Run(once, "Go", Desk().tools, Scripted([reply])).finish().answer
