"""Checks for lessons 5 to 10: function calling, Reflection, plans, approval and memory."""

from typing import Any

from agentkit.core import Call, Event, Json, PatternError, Tool, tool_result
from agentkit.core.phrase import Phrase
from agentkit.lessons.writing import (
    ASKS_TOO_OFTEN,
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

from .messages import (
    ASK_AGAIN,
    OFFER_THE_TOOLS,
    RETURN_A_FINISHED_RUN,
    SHOW_THE_CALCULATION,
    SHOW_THE_DRAFT,
    SHOW_THE_TASK,
    USE_THE_GIVEN_MODEL,
    WORKERS_ARE_REACT,
)


def _calculation(expression: str, call_id: str = "") -> Call:
    return Call("calculator", {"expression": expression}, call_id)


@exercise
def results_for(work: Any) -> None:
    n = vary(2)
    call_id = vary("b")
    messages, _ = result_of(
        work([_calculation("1 + 1", "a"), _calculation(f"{n} + 3", call_id)]), [calculator]
    )
    expected = [tool_result("a", "2"), tool_result(call_id, str(n + 3))]
    expect(
        messages == expected,
        Phrase(
            "Each call needs its own result and id: {expected}, not {messages}.",
            expected=expected,
            messages=messages,
        ),
    )


@exercise
def one_round(work: Any) -> None:
    n = vary(6)
    reply = vary("Hello.")
    run, requests = played(work, "Hi", [reply])
    expect(
        requests and requests[0].tools,
        OFFER_THE_TOOLS,
    )
    expect(
        run.answer == reply,
        Phrase(
            "A reply with no call is the answer, but it gave {answer}.", answer=repr(run.answer)
        ),
    )
    run, requests = played(
        work, "Two sums", [[_calculation(f"{n} * 7"), _calculation("1 + 1")], reply]
    )
    expect(len(requests) == 2, ASK_AGAIN)
    roles = [message["role"] for message in requests[1].messages][-3:]
    expect(
        roles == ["assistant", "tool", "tool"],
        Phrase(
            "The second request should end with its own turn, then both results: not {roles}.",
            roles=roles,
        ),
    )
    expect(str(n * 7) in text_of(requests[1]), SHOW_THE_CALCULATION)
    expect(run.task in text_of(requests[1]), SHOW_THE_TASK)
    expect(
        not requests[1].tools,
        Phrase("The second request should offer no tools, so that it must answer."),
    )
    expect(
        run.answer == reply,
        Phrase("It should return the second reply, not {answer}.", answer=repr(run.answer)),
    )


@exercise
def short_enough(work: Any) -> None:
    def verdict_on(words: int) -> Json:
        verdict = expect_a(dict, work(" ".join([vary("word")] * words) or "  "))
        expect(
            verdict.keys() >= {"passed", "feedback"}, Phrase('It needs "passed" and "feedback".')
        )
        return verdict

    expect(verdict_on(10)["passed"] is True, Phrase("A draft of exactly 10 words should pass."))
    few = vary(1, range(2, 10))
    many = vary(11)
    expect(
        verdict_on(few)["passed"] is True, Phrase("A draft of {few} words should pass.", few=few)
    )
    verdict = verdict_on(many)
    expect(
        verdict["passed"] is False, Phrase("A draft of {many} words should not pass.", many=many)
    )
    expect(
        str(many) in str(verdict["feedback"]) and "10" in str(verdict["feedback"]),
        Phrase("The feedback should give the draft's number of words and the limit, in digits."),
    )
    expect(
        verdict_on(0)["passed"] is False, Phrase("An empty draft is short, but it should not pass.")
    )


@exercise
def revise(work: Any) -> None:
    poor, good, third, feedback = map(vary, ("poor", "good", "three", "Too vague."))

    def critic(draft: str) -> Json:
        expect(isinstance(draft, str), Phrase("The critic takes the reply's `.text`."))
        return {"passed": draft == good, "feedback": feedback}

    run, requests = played(work, vary("Write"), [poor, good], critic=critic)
    expect(
        run.answer == good,
        Phrase("It should return the draft that passed, not {answer}.", answer=repr(run.answer)),
    )
    expect(feedback in text_of(requests[-1]), Phrase("The model never saw the critic's feedback."))
    expect(poor in text_of(requests[-1]), SHOW_THE_DRAFT)
    expect(run.task in text_of(requests[-1]), SHOW_THE_TASK)
    run, _ = played(work, "Write", ["one", "two", third], critic=critic)
    expect(
        run.answer == third,
        Phrase("If none passes it should return the third, not {answer}.", answer=repr(run.answer)),
    )


@exercise
def follow_plan(work: Any) -> None:
    steps = [f"Find {vary(what)}." for what in ("the author", "her town", "its size")]
    results = list(map(vary, ("Petra", "Oslo", "Large")))
    run, requests = played(work, "A task", results, steps=steps)
    expect(
        len(requests) == 3,
        Phrase("It should ask once for each of 3 steps, not {count} times.", count=len(requests)),
    )
    for step, request in zip(steps, requests, strict=True):
        expect(
            step in text_of(request),
            Phrase("The step {step} is not in its request.", step=repr(step)),
        )
    expect(
        steps[2] not in text_of(requests[0]),
        Phrase("A step should not be shown the steps after it."),
    )
    expect(
        all(result in text_of(requests[2]) for result in results[:2]),
        Phrase("The last step should be shown all the earlier results."),
    )
    expect(
        run.answer == results[2],
        Phrase("It should return the last result, not {answer}.", answer=repr(run.answer)),
    )


HEIGHTS = {"Lake Senna": 62, "Mount Harl": 1365, "Copper Tower": 83, "Willow Bridge": 215}


@exercise
def search_all(work: Any) -> None:
    expected = vary(list(HEIGHTS)[:2], [list(HEIGHTS)[1:], list(HEIGHTS)[::-1]])
    run, _ = played(work, ", ".join(expected), [])
    queries = searches(run)
    expect(
        queries == expected,
        Phrase(
            "It should search for {expected}, not {queries}.", expected=expected, queries=queries
        ),
    )
    kinds = [event.kind for event in run.events[:2]]
    expect(
        kinds == ["action", "action"],
        Phrase("The second search waited for the first. Use Parallel."),
    )
    expect(
        all(f"{HEIGHTS[name]} metres" in str(run.answer) for name in expected),
        Phrase("The answer should hold all the results."),
    )


@exercise
def ask_all(work: Any) -> None:
    questions = [vary("How deep?"), vary("How high?")]
    one = vary("Deep.")
    other = vary("High.")
    replies = dict(zip(questions, (one, other), strict=True))

    def model(messages: list[Json]) -> str:
        expect(
            messages[-1]["content"] in replies, Phrase("Give each worker its own question alone.")
        )
        return Step("I know.", answer=replies[messages[-1]["content"]]).text

    try:
        run, requests = played(work, "\n".join(questions), model)
    except PatternError as error:
        expect("<Run" not in str(error), WORKERS_ARE_REACT)
        raise
    expect(
        requests and all(request.actions for request in requests),
        WORKERS_ARE_REACT,
    )
    scopes = {entry.scope for entry in run.log.of_kind("reply")}
    expect(len(scopes) == 2, Phrase("The workers wait for one another. Use Parallel."))
    expected = f"{one}\n{other}"
    expect(
        run.answer == expected,
        Phrase(
            "It should answer {expected}, not {answer}.",
            expected=repr(expected),
            answer=repr(run.answer),
        ),
    )


@exercise
def cancel_order(work: Any) -> None:
    expect(
        isinstance(work(order=1, state={}), str),
        Phrase("It should return a sentence, for the model."),
    )
    expect(isinstance(work, Tool), Phrase("It is still a plain function. Put @tool(...) above it."))
    expect(work.uses_state, Phrase("Add uses_state=True, so that the run passes its state in."))
    orders = [vary(7), vary(42)]
    calls = [Call("cancel_order", {"order": order}) for order in orders]
    run, _ = played(hitl, "Cancel both", [calls, "Done."], [work])
    expect(len(run.pending) == 2, Phrase("It ran with nobody's approval."))
    for call in run.pending:
        run.approve(call.id)
    state = run.finish().state
    expect(
        state == {"cancelled": orders},
        Phrase("After the orders {orders}, the state is {state}.", orders=orders, state=state),
    )


class _RunWithLoopLimit(Run):
    """A run that fails the check, and does not hang, if a loop leaves a call waiting for ever."""

    _reads = 0

    @property
    def pending(self) -> list[Event]:
        self._reads += 1
        expect(self._reads < 1000, Phrase("A call is still waiting. Approve or reject every one."))
        return super().pending


@exercise
def decide(work: Any) -> None:
    def refund(order: int, amount: int) -> Call:
        return Call("refund", {"order": order, "amount": amount})

    at_limit, over = vary((7, 12), [(12, 7)])
    large = vary(21, range(22, 40))
    small = vary(5, range(6, 18))
    email = Call("send_email", {"to": "mia@example.com", "text": "Hi"})
    script: list[Any] = [[refund(at_limit, 20), refund(over, large)], email, refund(15, small)]
    tools = tools_named(["refund", "send_email"])
    run = show_with_verdict(
        _RunWithLoopLimit(hitl, "Refunds", tools, Scripted([*script, "Done."]))
    ).finish()
    work(run)
    expect(
        run.status == "done",
        Phrase("The run is still {status}. After a decision, more may come.", status=run.status),
    )
    expect("outbox" not in run.state, Phrase("An email went out. Approve refunds only."))
    paid = run.state.get("refunded")
    expect(
        paid == {str(at_limit): 20, "15": small},
        Phrase(
            "Of 20, {large} and {small} crowns, it should pay 20 and {small}: {paid}.",
            large=large,
            small=small,
            paid=paid,
        ),
    )
    refusals = [decision for decision in run.log.of_kind("decision") if not decision.approved]
    expect(
        all(refusal.reason for refusal in refusals),
        Phrase("Give the model a reason when you reject."),
    )


@exercise
def chat(work: Any) -> None:
    questions = [f"Question {vary(word)}?" for word in ("one", "two", "three")]
    answers = list(map(vary, ("First.", "Second.", "Third.")))
    model = Scripted(Step("I know.", answer=answer).text for answer in answers)
    try:
        run = show_with_verdict(expect_a(Run, work(questions, model)))
    except ValueError:  # A turn has failed, and so it cannot be followed up.
        expect(model.requests, USE_THE_GIVEN_MODEL)
        raise
    expect(len(model.requests) < 4, ASKS_TOO_OFTEN)
    expect(run.status == "done", RETURN_A_FINISHED_RUN)
    expect(run.task == questions[2], Phrase("It should return the run of the last question."))
    expect(run.answer == answers[2], USE_THE_GIVEN_MODEL)
    expect(
        all(text in text_of(model.requests[2]) for text in questions + answers[:2]),
        Phrase("The last turn has forgotten an earlier one. Follow up on the latest run."),
    )


@exercise
def what_if(work: Any) -> None:
    def model(messages: list[Json]) -> str:
        seen = messages[-1]["content"].partition("Observation: ")[2]
        return f"Final Answer: I saw {seen}" if seen else "Thought: A sum.\nAction: calculator[1+1]"

    texts = [vary("3"), vary("4")]
    answers = work(Run(react, "Add", [calculator], Scripted(model)).finish(), texts)
    advice = Phrase("Fork at the observation, and finish each fork.")
    expected = [f"I saw {text}" for text in texts]
    expect(
        answers == expected,
        Phrase(
            "The answers should be {expected}, not {answers}. {advice}",
            expected=expected,
            answers=answers,
            advice=advice,
        ),
    )
