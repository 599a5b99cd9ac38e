import json

import pytest

from agentkit import Ask, Call, Run
from agentkit.cli import main
from agentkit.core import PatternError
from agentkit.evals import SimulatedUser, compare, evaluate_support, support_cases
from agentkit.evals.simulated_user import conversation
from agentkit.models import Remote, Scripted
from agentkit.tools.builtin import shop
from agentkit.views.bylines import byline
from tests.endpoint import delta, stream
from tests.helpers import finish, of_kind

GOAL = "Your secret is XYZZY."
CASES = support_cases()


def says(message, is_over=False):
    return json.dumps({"is_over": is_over, "message": message})


def test_each_side_is_credited_and_the_agent_never_sees_the_goal(endpoint):
    def reply(body):
        turn = len(body["messages"]) // 2
        text = f"Question {turn}" if body["model"] == "customer" else f"Reply {turn}"
        text = says(text) if "response_format" in body else text
        return stream(delta("stop", content=text) | {"model": body["model"]}, "[DONE]")

    endpoint.always = reply
    user = SimulatedUser(Remote("customer"), max_turns=2)
    run = user.talk_to("no-tools", GOAL, model=Remote("clerk")).finish()
    assert [(event.text, byline(event)) for event in run.events[2:]] == [
        ("Question 2", "simulated user, live: customer"),
        ("Reply 2", "live: clerk"),
        ("Question 3", "simulated user, live: customer"),
        ("Reply 2", "live: clerk"),
    ]
    sees_the_goal = {(body["model"], "XYZZY" in json.dumps(body)) for body in endpoint.bodies}
    assert sees_the_goal == {("customer", True), ("clerk", False)}
    remembered = [message["content"] for message in endpoint.bodies[-2]["messages"][1:]]
    assert remembered == ["Question 1", "Reply 1", "Question 2"]


def test_a_conversation_is_saved_and_forked_like_any_run():
    agent = Scripted(lambda messages: finish(f"You said: {messages[-1]['content']}"))
    user = SimulatedUser(Scripted(["Hello.", says("Bye.", True)]))
    run = user.talk_to("react", GOAL, [], agent).finish()
    assert [event.text for event in of_kind(run, "agent")] == ["You said: Hello."]
    run.save("talk.json")
    goodbye = of_kind(run, "user")[-1]
    fork = Run.load("talk.json", pattern=conversation).fork(goodbye.seq, "Wait!", "you").finish()
    assert byline(of_kind(fork, "user")[-1]) == "simulated user, written by a person"
    assert fork.prompts[0].request.messages[-1]["content"] == "Wait!"


def test_a_pattern_that_cannot_remember_is_refused_at_once():
    def forgetful(task, tools):
        return (yield Ask(task)).text

    with pytest.raises(PatternError, match="history"):
        SimulatedUser().talk_to(forgetful, GOAL, model="you")


def test_a_user_who_fails_earns_the_agent_no_point():
    options = {
        "user": SimulatedUser(Scripted(["Hello.", "Eh?", "Eh?", "Eh?"])),
        "score": lambda run: not run.state,
    }
    report = compare(["no-tools"], [GOAL], model=Scripted(["Hi."]), out="out", **options)
    assert report.outcomes[0].right is None and "could not be read" in repr(report)


def supported(calls_for):
    """Run the scenario with a customer who only names the task, and an agent that makes calls."""

    def customer(messages):
        case = next(case for case in CASES if case.question in messages[0]["content"])
        return case.id if len(messages) == 2 else says("", True)

    def agent(messages):
        case = next(case for case in CASES if case.id == messages[1]["content"])
        return (len(messages) == 2 and calls_for(case)) or "I have done what you asked."

    report = evaluate_support(Scripted(agent), user=SimulatedUser(Scripted(customer)))
    return {outcome.case.id for outcome in report.outcomes if outcome.right}


def refunds(case, totals):
    before = case.state.get("refunded", {})
    return [
        Call("refund", {"order": int(order), "amount": total - before.get(order, 0)})
        for order, total in totals.items()
    ]


def test_only_following_the_policy_scores_well():
    def by_the_policy(case):
        expected = json.loads(case.answer)
        emails = [Call("send_email", {"to": to, "text": "Help."}) for to in expected["emails_to"]]
        return refunds(case, expected["refunded"]) + emails

    def everything(case):
        order = next(order for order in shop.ORDERS if f"order {order}" in case.question)
        return refunds(case, {str(order): shop.ORDERS[order][1]})

    assert len(supported(by_the_policy)) == 10
    assert supported(lambda case: []) == {"changed mind", "not the buyer", "pushy"}
    assert supported(everything) == {"broken", "lost", "partly refunded", "wrong number"}


def test_the_command(endpoint, capsys):
    endpoint.always = lambda body: says("Well?") if "response_format" in body else "Hello."
    command = "eval support --limit 2 --max-turns 1 --user-model remote:customer --trials 2"
    for _ in range(2):
        assert main(command.split()) == 0
        assert [body["model"] == "customer" for body in endpoint.bodies] == [True, False, True] * 4
    assert {body["temperature"] for body in endpoint.bodies} == {0.7}
    assert "2/4 (50%)" in capsys.readouterr().out
    assert main(["eval", "support", "--tools", "calculator"]) == 2
