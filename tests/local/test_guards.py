"""What the grammar lets a step be, and what happens after a slip."""

import pytest

from agentkit.core import Ask, Reply, assistant, user
from agentkit.models.local.guards import GUESSED, INVENTED, guarded
from agentkit.models.local.kinds import CALCULATE, LOOK_UP, NO_TOOL, USE, possible_kinds
from agentkit.models.local.ways import GIVE_UP, ways_after
from agentkit.parsing import Step
from agentkit.toolsets import lesson_tools, tools_named

DEFAULTS = [tool.spec for tool in lesson_tools()]
SHOP = [tool.spec for tool in tools_named(["look_up_order", "refund"])]
REFUND, LOOK = (
    Step("Hm.", "refund", {"order": 7, "amount": 5}),
    Step("Hm.", "look_up_order", {"order": 7}),
)


def did(step, result="fine"):
    return [assistant(step.text), user(f"Observation: {result}")]


def after(*turns):
    return ways_after([user("Go."), *turns], SHOP, USE)


def tools_in(ways):
    return {tool["name"] for way in ways for tool in way.tools}


def insisting(step, *turns, task="Go.", tools=SHOP, kind=USE):
    """A model that writes this step whatever it is allowed. Gives its reply, and each allowance."""
    allowed = []

    def write(kind, ways):
        allowed.append(ways)
        return Reply(step.text, completion_tokens=10, seconds=1)

    return guarded(write, Ask([user(task), *turns], actions=tools), kind), allowed


def test_the_kinds_follow_the_tools_and_then_the_work():
    assert possible_kinds([user("Go.")], DEFAULTS) == [CALCULATE, LOOK_UP, USE, NO_TOOL]
    assert possible_kinds([user("Go.")], []) == [NO_TOOL]
    assert possible_kinds([user("Go."), *did(Step("", "search"))], DEFAULTS) == [LOOK_UP]
    assert len(possible_kinds([user("Go."), *did(LOOK), user("A new task.")], SHOP)) == 2


@pytest.mark.parametrize(("then", "may_finish"), [("answer.", True), ("look up her age.", False)])
def test_it_is_held_to_its_own_plan_for_one_step(then, may_finish):
    turn = did(Step(f"I must look up the owner. Then I will {then}", "search"))
    finishes = [
        any(way.answer is not None for way in ways_after([user("Go."), *turns], DEFAULTS, LOOK_UP))
        for turns in (turn, turn * 2)
    ]
    assert finishes == [may_finish, True]


def test_an_error_that_names_another_tool_leads_there():
    assert tools_in(after(*did(REFUND, "Error: use look_up_order."))) == {"look_up_order"}


@pytest.mark.parametrize("error", ["use look_up_order.", "at most 3.", "did you mean 70?"])
def test_advice_is_tried_once_before_giving_up(error):
    failure = did(REFUND, f"Error: {error}")
    assert GIVE_UP not in after(*failure)
    assert GIVE_UP in after(*failure, *failure)


def test_an_error_with_no_advice_allows_giving_up_and_no_other_tool():
    ways = after(*did(REFUND, "Error: it has been refunded."))
    assert (tools_in(ways), ways[-1]) == ({"refund"}, GIVE_UP)


def test_once_a_call_is_mended_another_needs_a_reason_in_the_task():
    ways = after(*did(REFUND, "Error: busy"), *did(REFUND))
    assert [way.thought for way in ways if way.tools] == ["The result says… The task also asks…"]


def test_a_repeated_failure_is_sent_to_the_tool_that_the_error_names():
    _, (_, second, _) = insisting(REFUND, *did(REFUND, "Error: see look_up_order."))
    assert tools_in(second) == {"look_up_order"}


def test_a_new_call_is_left_alone():
    reply, allowed = insisting(REFUND, *did(LOOK))
    assert (reply.repairs, len(allowed)) == ([], 1)


def test_a_call_that_has_worked_is_not_made_again():
    reply, allowed = insisting(REFUND, *did(REFUND))
    assert tools_in(allowed[1]) == set()
    assert "repeated a call to refund" in reply.repairs[0]
    assert reply.completion_tokens == 10 * len(allowed)


def test_a_call_that_has_failed_must_change_and_then_it_must_give_up():
    _, (_, second, third) = insisting(REFUND, *did(REFUND, "Error: too much"))
    assert [way.thought.rpartition(" ")[2] for way in second] == ["order=…", "amount=…"]
    assert third == [GIVE_UP]


def test_it_may_try_again_after_a_passing_error_or_another_call():
    busy = did(REFUND, "Error: busy")
    assert insisting(REFUND, *busy)[0].repairs == []
    assert insisting(REFUND, *busy * 3)[0].repairs != []
    assert insisting(REFUND, *did(REFUND, "Error: look first"), *did(LOOK))[0].repairs == []


@pytest.mark.parametrize(
    ("task", "step", "repairs"),
    [
        (
            "What do 3 tickets for the Heron Ferry cost?",
            Step("It is 3 * 15", "calculator"),
            [INVENTED],
        ),
        ("How many hours are in 3 days?", Step("It is 3 * 24", "calculator"), []),
        ("What is 12 * 34?", Step("It is easy.", answer="400"), [GUESSED]),
    ],
)
def test_a_number_from_nowhere_is_caught(task, step, repairs):
    assert insisting(step, task=task, tools=DEFAULTS, kind=CALCULATE)[0].repairs == repairs
