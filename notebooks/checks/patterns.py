"""Lessons 5 to 10: function calling, Reflection, plans, approval and memory."""

from typing import Any

from agentkit.core import Call, Event, Json, PatternError, Tool, tool_result
from agentkit.lessons.writing import (
    exercise,
    expect,
    expect_a,
    played,
    result_of,
    searches,
    show_with_verdict,
    text_of,
    vary,
)
from agentkit.models import Scripted
from agentkit.parsing import Step
from agentkit.patterns import hitl, react
from agentkit.run import Run
from agentkit.tools import calculator
from agentkit.toolsets import tools_named


def _calculation(expression: str, call_id: str = "") -> Call:
    return Call("calculator", {"expression": expression}, call_id)


@exercise
def results_for(work: Any) -> None:
    n, call_id = vary(2), vary("b")
    messages, _ = result_of(
        work([_calculation("1 + 1", "a"), _calculation(f"{n} + 3", call_id)]), [calculator]
    )
    expected = [tool_result("a", "2"), tool_result(call_id, str(n + 3))]
    expect(
        messages == expected, f"Each call needs its own result and id: {expected}, not {messages}."
    )


@exercise
def one_round(work: Any) -> None:
    n, reply = vary(6), vary("Hello.")
    run, requests = played(work, "Hi", [reply])
    expect(
        requests and requests[0].tools,
        "The first request should offer the tools: Ask(..., tools=tools).",
    )
    expect(run.answer == reply, f"A reply with no call is the answer, but it gave {run.answer!r}.")
    run, requests = played(
        work, "Two sums", [[_calculation(f"{n} * 7"), _calculation("1 + 1")], reply]
    )
    expect(len(requests) == 2, "After the calls, it should ask the model again.")
    roles = [message["role"] for message in requests[1].messages][-3:]
    expect(
        roles == ["assistant", "tool", "tool"],
        f"The second request should end with its own turn, then both results: not {roles}.",
    )
    expect(str(n * 7) in text_of(requests[1]), "The model should be shown the calculator's result.")
    expect(run.task in text_of(requests[1]), "The model should be shown the task too.")
    expect(
        not requests[1].tools, "The second request should offer no tools, so that it must answer."
    )
    expect(run.answer == reply, f"It should return the second reply, not {run.answer!r}.")


@exercise
def short_enough(work: Any) -> None:
    def verdict_on(words: int) -> Json:
        verdict = expect_a(dict, work(" ".join([vary("word")] * words) or "  "))
        expect(verdict.keys() >= {"passed", "feedback"}, 'It needs "passed" and "feedback".')
        return verdict

    expect(verdict_on(10)["passed"] is True, "A draft of exactly 10 words should pass.")
    few, many = vary(1, range(2, 10)), vary(11)
    expect(verdict_on(few)["passed"] is True, f"A draft of {few} words should pass.")
    verdict = verdict_on(many)
    expect(verdict["passed"] is False, f"A draft of {many} words should not pass.")
    expect(
        str(many) in str(verdict["feedback"]) and "10" in str(verdict["feedback"]),
        "The feedback should give the draft's number of words and the limit, in digits.",
    )
    expect(verdict_on(0)["passed"] is False, "An empty draft is short, but it should not pass.")


@exercise
def revise(work: Any) -> None:
    poor, good, third, feedback = map(vary, ("poor", "good", "three", "Too vague."))

    def critic(draft: str) -> Json:
        expect(isinstance(draft, str), "The critic takes the reply's `.text`.")
        return {"passed": draft == good, "feedback": feedback}

    run, requests = played(work, vary("Write"), [poor, good], critic=critic)
    expect(run.answer == good, f"It should return the draft that passed, not {run.answer!r}.")
    expect(feedback in text_of(requests[-1]), "The model never saw the critic's feedback.")
    expect(poor in text_of(requests[-1]), "The model should see its own draft too.")
    expect(run.task in text_of(requests[-1]), "The model should be shown the task too.")
    run, _ = played(work, "Write", ["one", "two", third], critic=critic)
    expect(run.answer == third, f"If none passes it should return the third, not {run.answer!r}.")


@exercise
def follow_plan(work: Any) -> None:
    steps = [f"Find {vary(what)}." for what in ("the author", "her town", "its size")]
    results = list(map(vary, ("Petra", "Oslo", "Large")))
    run, requests = played(work, "A task", results, steps=steps)
    expect(
        len(requests) == 3, f"It should ask once for each of 3 steps, not {len(requests)} times."
    )
    for step, request in zip(steps, requests, strict=True):
        expect(step in text_of(request), f"The step {step!r} is not in its request.")
    expect(steps[2] not in text_of(requests[0]), "A step should not be shown the steps after it.")
    expect(
        all(result in text_of(requests[2]) for result in results[:2]),
        "The last step should be shown all the earlier results.",
    )
    expect(run.answer == results[2], f"It should return the last result, not {run.answer!r}.")


HEIGHTS = {"Lake Senna": 62, "Mount Harl": 1365, "Copper Tower": 83, "Willow Bridge": 215}


@exercise
def search_all(work: Any) -> None:
    expected = vary(list(HEIGHTS)[:2], [list(HEIGHTS)[1:], list(HEIGHTS)[::-1]])
    run, _ = played(work, ", ".join(expected), [])
    queries = searches(run)
    expect(queries == expected, f"It should search for {expected}, not {queries}.")
    kinds = [event.kind for event in run.events[:2]]
    expect(kinds == ["action", "action"], "The second search waited for the first. Use Parallel.")
    expect(
        all(f"{HEIGHTS[name]} metres" in str(run.answer) for name in expected),
        "The answer should hold all the results.",
    )


@exercise
def ask_all(work: Any) -> None:
    questions, (one, other) = [vary("How deep?"), vary("How high?")], map(vary, ("Deep.", "High."))
    replies = dict(zip(questions, (one, other), strict=True))

    def model(messages: list[Json]) -> str:
        expect(messages[-1]["content"] in replies, "Give each worker its own question alone.")
        return Step("I know.", answer=replies[messages[-1]["content"]]).text

    try:
        run, requests = played(work, "\n".join(questions), model)
    except PatternError as error:
        expect("<Run" not in str(error), "Each worker is react(question, tools).")
        raise
    expect(
        requests and all(each.actions for each in requests),
        "Each worker is react(question, tools).",
    )
    scopes = {entry.scope for entry in run.log.of_kind("reply")}
    expect(len(scopes) == 2, "The workers wait for one another. Use Parallel.")
    expected = f"{one}\n{other}"
    expect(run.answer == expected, f"It should answer {expected!r}, not {run.answer!r}.")


@exercise
def cancel_order(work: Any) -> None:
    expect(isinstance(work(order=1, state={}), str), "It should return a sentence, for the model.")
    expect(isinstance(work, Tool), "It is still a plain function. Put @tool(...) above it.")
    expect(work.uses_state, "Add uses_state=True, so that the run passes its state in.")
    orders = [vary(7), vary(42)]
    calls = [Call("cancel_order", {"order": order}) for order in orders]
    run, _ = played(hitl, "Cancel both", [calls, "Done."], [work])
    expect(len(run.pending) == 2, "It ran with nobody's approval.")
    for call in run.pending:
        run.approve(call.id)
    state = run.finish().state
    expect(state == {"cancelled": orders}, f"After the orders {orders}, the state is {state}.")


class _RunWithLoopLimit(Run):
    """So that a loop which leaves a call waiting ends with advice, and does not hang the cell."""

    _reads = 0

    @property
    def pending(self) -> list[Event]:
        self._reads += 1
        expect(self._reads < 1000, "A call is still waiting. Approve or reject every one.")
        return super().pending


@exercise
def decide(work: Any) -> None:
    def refund(order: int, amount: int) -> Call:
        return Call("refund", {"order": order, "amount": amount})

    at_limit, over = vary((7, 12), [(12, 7)])
    large, small = vary(21, range(22, 40)), vary(5, range(6, 18))
    email = Call("send_email", {"to": "mia@example.com", "text": "Hi"})
    script: list[Any] = [[refund(at_limit, 20), refund(over, large)], email, refund(15, small)]
    tools = tools_named(["refund", "send_email"])
    run = show_with_verdict(
        _RunWithLoopLimit(hitl, "Refunds", tools, Scripted([*script, "Done."]))
    ).finish()
    work(run)
    expect(run.status == "done", f"The run is still {run.status}. After a decision, more may come.")
    expect("outbox" not in run.state, "An email went out. Approve refunds only.")
    paid = run.state.get("refunded")
    expect(
        paid == {str(at_limit): 20, "15": small},
        f"Of 20, {large} and {small} crowns, it should pay 20 and {small}: {paid}.",
    )
    refusals = [decision for decision in run.log.of_kind("decision") if not decision.approved]
    expect(all(each.reason for each in refusals), "Give the model a reason when you reject.")


@exercise
def chat(work: Any) -> None:
    questions = [f"Question {vary(word)}?" for word in ("one", "two", "three")]
    answers = list(map(vary, ("First.", "Second.", "Third.")))
    model = Scripted(Step("I know.", answer=answer).text for answer in answers)
    try:
        run = show_with_verdict(expect_a(Run, work(questions, model)))
    except ValueError:  # a turn has failed, and so cannot be followed up
        expect(model.requests, "Ask the `model` that is passed in, and not MODEL.")
        raise
    expect(len(model.requests) < 4, "It asks the model more often than it should.")
    expect(run.status == "done", "It should return a finished run.")
    expect(run.task == questions[2], "It should return the run of the last question.")
    expect(run.answer == answers[2], "Ask the `model` that is passed in, and not MODEL.")
    expect(
        all(text in text_of(model.requests[2]) for text in questions + answers[:2]),
        "The last turn has forgotten an earlier one. Follow up on the latest run.",
    )


@exercise
def what_if(work: Any) -> None:
    def model(messages: list[Json]) -> str:
        seen = messages[-1]["content"].partition("Observation: ")[2]
        return f"Final Answer: I saw {seen}" if seen else "Thought: A sum.\nAction: calculator[1+1]"

    texts = [vary("3"), vary("4")]
    answers = work(Run(react, "Add", [calculator], Scripted(model)).finish(), texts)
    advice = "Fork at the observation, and finish each fork."
    expected = [f"I saw {text}" for text in texts]
    expect(answers == expected, f"The answers should be {expected}, not {answers}. {advice}")
