"""Checks for lessons 5 to 10: function calling, Reflection, plans, approval and memory."""

from typing import Any

from agentkit.core import Ask, Call, Event, Json, PatternError, Tool, tool_result
from agentkit.core.phrase import Phrase
from agentkit.lessons.writing import (
    ASKS_TOO_OFTEN,
    Exercise,
    events,
    expect,
    expect_a,
    expect_equal,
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
    ANSWERS_WITHOUT_A_CALL,
    ASK_AGAIN,
    NEVER_ASKS,
    OFFER_THE_TOOLS,
    RETURN_A_FINISHED_RUN,
    RETURN_THE_REPLY,
    RETURN_THE_SECOND_REPLY,
    SHOW_THE_CALCULATION,
    SHOW_THE_DRAFT,
    SHOW_THE_TASK,
    THE_ANSWER,
    THE_NUMBER_OF_REQUESTS,
    THE_QUERIES,
    USE_THE_GIVEN_MODEL,
    WORKERS_ARE_REACT,
)


def _calculation(expression: str, call_id: str = "") -> Call:
    return Call("calculator", {"expression": expression}, call_id)


results_for = Exercise("results_for")


@results_for.part(Phrase("It runs each of the calls."))
def _(work: Any) -> None:
    calls = [_calculation("1 + 1", "a"), _calculation(f"{vary(2)} + 3", "b")]
    _, run = result_of(work(list(calls)), [calculator])
    ran = [event.args for event in events(run, "action")]
    expect_equal(ran, [call.args for call in calls], Phrase("The list of calls that ran"))


@results_for.part(Phrase("It returns a tool message for each call, with its result and its id."))
def _(work: Any) -> None:
    n = vary(2)
    call_id = vary("b")
    calls = [_calculation("1 + 1", "a"), _calculation(f"{n} + 3", call_id)]
    messages, _ = result_of(work(calls), [calculator])
    expected = [tool_result("a", "2"), tool_result(call_id, str(n + 3))]
    advice = Phrase("Each call needs its own result and id.")
    expect_equal(messages, expected, Phrase("The list of messages"), advice)


one_round = Exercise("one_round")


def _play_two_calls(work: Any, n: int, reply: str) -> tuple[Run, Ask]:
    """Play a reply with two calls. Return the run and its second request."""
    calls = [_calculation(f"{n} * 7"), _calculation("1 + 1")]
    run, requests = played(work, "Two sums", [calls, reply])
    expect(len(requests) == 2, ASK_AGAIN)
    return run, requests[1]


@one_round.part(ANSWERS_WITHOUT_A_CALL)
def _(work: Any) -> None:
    reply = vary("Hello.")
    run, requests = played(work, "Hi", [reply])
    expect(requests and requests[0].tools, OFFER_THE_TOOLS)
    expect_equal(run.answer, reply, THE_ANSWER, RETURN_THE_REPLY)


@one_round.part(
    Phrase("After calls, the model sees the task, its own turn and every result."), points=2
)
def _(work: Any) -> None:
    n = vary(6)
    run, second = _play_two_calls(work, n, "Hello.")
    expect_equal(
        [message["role"] for message in second.messages][-3:],
        ["assistant", "tool", "tool"],
        Phrase("The list of the last three roles"),
        Phrase("The second request should end with its own turn, and then both results."),
    )
    expect(str(n * 7) in text_of(second), SHOW_THE_CALCULATION)
    expect(run.task in text_of(second), SHOW_THE_TASK)


@one_round.part(Phrase("The second request offers no tools, and its reply is the answer."))
def _(work: Any) -> None:
    reply = vary("Hello.")
    run, second = _play_two_calls(work, 6, reply)
    expect(
        not second.tools,
        Phrase("The second request should offer no tools, so that it must answer."),
    )
    expect_equal(run.answer, reply, THE_ANSWER, RETURN_THE_SECOND_REPLY)


short_enough = Exercise("short_enough")


def _verdict_on(work: Any, words: int, word: str) -> Json:
    verdict = expect_a(dict, work(" ".join([word] * words) or "  "))
    expect(verdict.keys() >= {"passed", "feedback"}, Phrase('It needs "passed" and "feedback".'))
    return verdict


def _expect_passed(work: Any, words: int, word: str, expected: bool, advice: str = "") -> None:
    passed = expect_a(bool, _verdict_on(work, words, word)["passed"])
    what = Phrase('For a draft of {count} words, "passed"', count=words)
    expect_equal(passed, expected, what, advice)


@short_enough.part(Phrase("A draft of 1 to 10 words passes, and a longer one does not."))
def _(work: Any) -> None:
    word = vary("word")
    for words in [*range(1, 11), vary(11)]:
        _expect_passed(work, words, word, expected=words <= 10)


@short_enough.part(Phrase("The feedback gives the number of words and the limit."))
def _(work: Any) -> None:
    many = vary(11)
    feedback = str(_verdict_on(work, many, vary("word"))["feedback"])
    expect(
        str(many) in feedback and "10" in feedback,
        Phrase("The feedback should give the draft's number of words and the limit, in digits."),
    )


@short_enough.part(Phrase("An empty draft does not pass, but one word does."))
def _(work: Any) -> None:
    advice = Phrase("An empty draft is short, but it should not pass.")
    _expect_passed(work, 0, "word", expected=False, advice=advice)
    _expect_passed(work, 1, "word", expected=True)


revise = Exercise("revise")


def _play_drafts(
    work: Any, drafts: list[str], good: str, feedback: str = "Too vague."
) -> tuple[Run, list[Ask]]:
    def critic(draft: str) -> Json:
        expect(isinstance(draft, str), Phrase("The critic takes the reply's `.text`."))
        return {"passed": draft == good, "feedback": feedback}

    return played(work, vary("Write"), drafts, critic=critic)


@revise.part(Phrase("It returns the first draft that passes."))
def _(work: Any) -> None:
    good = vary("good")
    run, _ = _play_drafts(work, [vary("poor"), good], good)
    expect_equal(run.answer, good, THE_ANSWER, Phrase("Return the draft that passed."))


@revise.part(
    Phrase("After a failure, the model sees the task, its draft and the feedback."), points=2
)
def _(work: Any) -> None:
    poor = vary("poor")
    feedback = vary("Too vague.")
    run, requests = _play_drafts(work, [poor, "good"], "good", feedback)
    expect(requests, NEVER_ASKS)
    expect(feedback in text_of(requests[-1]), Phrase("The model never saw the critic's feedback."))
    expect(poor in text_of(requests[-1]), SHOW_THE_DRAFT)
    expect(run.task in text_of(requests[-1]), SHOW_THE_TASK)


@revise.part(Phrase("If no draft passes, it returns the third."))
def _(work: Any) -> None:
    third = vary("three")
    run, _ = _play_drafts(work, ["one", "two", third], "good")
    expect_equal(run.answer, third, THE_ANSWER)


follow_plan = Exercise("follow_plan")


def _play_plan(work: Any) -> tuple[list[str], list[str], Run, list[str]]:
    """Play three steps. Return them, their results, the run and the text of each request."""
    steps = [f"Find {vary(what)}." for what in ("the author", "her town", "its size")]
    results = list(map(vary, ("Petra", "Oslo", "Large")))
    run, requests = played(work, "A task", results, steps=list(steps))
    expect_equal(
        len(requests), len(steps), THE_NUMBER_OF_REQUESTS, Phrase("Ask once for each step.")
    )
    return steps, results, run, list(map(text_of, requests))


@follow_plan.part(Phrase("It asks once for each step, and shows the model that step."))
def _(work: Any) -> None:
    steps, _, _, prompts = _play_plan(work)
    for step, prompt in zip(steps, prompts, strict=True):
        expect(step in prompt, Phrase("The step {step} is not in its request.", step=repr(step)))
    expect(steps[2] not in prompts[0], Phrase("A step should not be shown the steps after it."))


@follow_plan.part(Phrase("A step is shown all the earlier results."))
def _(work: Any) -> None:
    _, results, _, prompts = _play_plan(work)
    expect(
        all(result in prompts[2] for result in results[:2]),
        Phrase("The last step should be shown all the earlier results."),
    )


@follow_plan.part(Phrase("It returns the last result."))
def _(work: Any) -> None:
    _, results, run, _ = _play_plan(work)
    expect_equal(run.answer, results[2], THE_ANSWER)


search_all = Exercise("search_all")
HEIGHTS = {"Lake Senna": 62, "Mount Harl": 1365, "Copper Tower": 83, "Willow Bridge": 215}


def _play_searches(work: Any) -> tuple[list[str], Run]:
    names = vary(list(HEIGHTS)[:2], [list(HEIGHTS)[1:], list(HEIGHTS)[::-1]])
    run, _ = played(work, ", ".join(names), [])
    expect_equal(searches(run), names, THE_QUERIES)
    return names, run


@search_all.part(Phrase("It searches for every name, and returns all the results."))
def _(work: Any) -> None:
    names, run = _play_searches(work)
    expect(
        all(f"{HEIGHTS[name]} metres" in str(run.answer) for name in names),
        Phrase("The answer should hold all the results."),
    )


@search_all.part(Phrase("The searches run side by side."), points=2)
def _(work: Any) -> None:
    _, run = _play_searches(work)
    kinds = [event.kind for event in run.events[:2]]
    expect(
        kinds == ["action", "action"],
        Phrase("The second search waited for the first. Use Parallel."),
    )


ask_all = Exercise("ask_all")


def _play_workers(work: Any, questions: list[str], model: Any) -> Run:
    try:
        run, requests = played(work, "\n".join(questions), model)
    except PatternError as error:
        expect("<Run" not in str(error), WORKERS_ARE_REACT)
        raise
    expect(requests and all(request.actions for request in requests), WORKERS_ARE_REACT)
    return run


@ask_all.part(
    Phrase("Each question goes to a react of its own, and each answer gets a line."), points=2
)
def _(work: Any) -> None:
    replies = {vary("How deep?"): vary("Deep."), vary("How high?"): vary("High.")}

    def model(messages: list[Json]) -> str:
        expect(
            messages[-1]["content"] in replies, Phrase("Give each worker its own question alone.")
        )
        return Step("I know.", answer=replies[messages[-1]["content"]]).text

    run = _play_workers(work, list(replies), model)
    expect_equal(run.answer, "\n".join(replies.values()), THE_ANSWER)


@ask_all.part(Phrase("The workers run side by side."))
def _(work: Any) -> None:
    reply = Step("I know.", answer="Very.").text
    run = _play_workers(work, ["How deep?", "How high?"], lambda messages: reply)
    scopes = {entry.scope for entry in run.log.of_kind("reply")}
    expect(len(scopes) == 2, Phrase("The workers wait for one another. Use Parallel."))


cancel_order = Exercise("cancel_order")


def _play_cancelling(work: Any, orders: list[int]) -> Run:
    work(order=1, state={})  # If this is still the stub, the verdict says so.
    expect(isinstance(work, Tool), Phrase("It is still a plain function. Put @tool(...) above it."))
    expect(work.uses_state, Phrase("Add uses_state=True, so that the run passes its state in."))
    calls = [Call("cancel_order", {"order": order}) for order in orders]
    return played(hitl, "Cancel both", [calls, "Done."], [work])[0]


@cancel_order.part(Phrase("It is a tool that waits for approval."))
def _(work: Any) -> None:
    run = _play_cancelling(work, [7, 42])
    expect(len(run.pending) == 2, Phrase("It ran with nobody's approval."))


@cancel_order.part(Phrase("It adds each order to the run's state, and returns a sentence."))
def _(work: Any) -> None:
    orders = [vary(7), vary(42)]
    run = _play_cancelling(work, orders)
    expect(
        isinstance(work(order=1, state={}), str),
        Phrase("It should return a sentence, for the model."),
    )
    for call in run.pending:
        run.approve(call.id)
    expect_equal(run.finish().state, {"cancelled": orders}, Phrase("The run's state"))


decide = Exercise("decide")
EMAIL = Call("send_email", {"to": "mia@example.com", "text": "Hi"})


class _RunWithLoopLimit(Run):
    """A run that fails the check, and does not hang, if a loop leaves a call waiting for ever."""

    _reads = 0

    @property
    def pending(self) -> list[Event]:
        self._reads += 1
        expect(self._reads < 1000, Phrase("A call is still waiting. Approve or reject every one."))
        return super().pending


def _refund(order: int, amount: int) -> Call:
    return Call("refund", {"order": order, "amount": amount})


def _play_decisions(work: Any, script: list[Any]) -> Run:
    tools = tools_named(["refund", "send_email"])
    run = _RunWithLoopLimit(hitl, "Refunds", tools, Scripted([*script, "Done."]))
    work(show_with_verdict(run).finish())
    return run


def _expect_only_these_refunds(run: Run, expected: dict[str, int]) -> None:
    expect("outbox" not in run.state, Phrase("An email went out. Approve refunds only."))
    what = Phrase("The amount refunded for each order")
    advice = Phrase("Approve every refund of 20 crowns or less, and no other.")
    expect_equal(run.state.get("refunded", {}), expected, what, advice)


@decide.part(Phrase("It approves refunds of 20 crowns or less, and nothing else."), points=2)
def _(work: Any) -> None:
    at_limit, over = vary((7, 12), [(12, 7)])
    large = vary(21, [22, 39])
    run = _play_decisions(work, [[_refund(at_limit, 20), _refund(over, large), EMAIL]])
    _expect_only_these_refunds(run.finish(), {str(at_limit): 20})


@decide.part(Phrase("It rejects the other calls with a reason."))
def _(work: Any) -> None:
    run = _play_decisions(work, [[_refund(7, 21), EMAIL]])
    refusals = [decision for decision in run.log.of_kind("decision") if not decision.approved]
    expect_equal(len(refusals), 2, Phrase("The number of rejected calls"))
    expect(
        all(refusal.reason for refusal in refusals),
        Phrase("Give the model a reason when you reject."),
    )


@decide.part(Phrase("It goes on deciding until the run ends."))
def _(work: Any) -> None:
    small = vary(5, [6, 17])
    run = _play_decisions(work, [[_refund(7, 20), _refund(12, 21)], EMAIL, _refund(15, small)])
    expect(
        run.status == "done",
        Phrase("The run is still {status}. After a decision, more may come.", status=run.status),
    )
    _expect_only_these_refunds(run, {"7": 20, "15": small})


chat = Exercise("chat")


def _play_chat(work: Any) -> tuple[list[str], list[str], Run, list[Ask]]:
    """Play three turns. Return the questions, the answers, the last run and all the requests."""
    questions = [f"Question {vary(word)}?" for word in ("one", "two", "three")]
    answers = list(map(vary, ("First.", "Second.", "Third.")))
    model = Scripted(Step("I know.", answer=answer).text for answer in answers)
    try:
        run = show_with_verdict(expect_a(Run, work(list(questions), model)))
    except ValueError:  # A turn has failed, and so it cannot be followed up.
        expect(model.requests, USE_THE_GIVEN_MODEL)
        raise
    expect(len(model.requests) < 4, ASKS_TOO_OFTEN)
    return questions, answers, run, model.requests


@chat.part(Phrase("It asks each question in turn, and returns the last run, finished."))
def _(work: Any) -> None:
    questions, answers, run, _ = _play_chat(work)
    expect(run.status == "done", RETURN_A_FINISHED_RUN)
    expect(run.task == questions[2], Phrase("It should return the run of the last question."))
    expect_equal(run.answer, answers[2], THE_ANSWER, USE_THE_GIVEN_MODEL)


@chat.part(Phrase("Each turn remembers all the earlier ones."), points=2)
def _(work: Any) -> None:
    questions, answers, _, requests = _play_chat(work)
    expect_equal(len(requests), 3, THE_NUMBER_OF_REQUESTS)
    expect(
        all(text in text_of(requests[2]) for text in questions + answers[:2]),
        Phrase("The last turn has forgotten an earlier one. Follow up on the latest run."),
    )


what_if = Exercise("what_if")


@what_if.part(Phrase("It returns the answer that each text would have led to."), points=2)
def _(work: Any) -> None:
    def model(messages: list[Json]) -> str:
        seen = messages[-1]["content"].partition("Observation: ")[2]
        return f"Final Answer: I saw {seen}" if seen else "Thought: A sum.\nAction: calculator[1+1]"

    texts = [vary("3"), vary("4")]
    expected = [f"I saw {text}" for text in texts]
    answers = work(Run(react, "Add", [calculator], Scripted(model)).finish(), texts)
    advice = Phrase("Fork at the observation, and finish each fork.")
    expect_equal(answers, expected, Phrase("The list of answers"), advice)
