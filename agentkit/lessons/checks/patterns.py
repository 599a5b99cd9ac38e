"""Lessons 5 to 10: function calling, Reflection, plans, approval and memory."""

from copy import deepcopy
from typing import Any

from agentkit.core import Call, Event, Json, Tool, tool_result
from agentkit.lessons.checks.expecting import (
    exercise,
    expect,
    gives,
    played,
    result_of,
    searches,
    text_of,
)
from agentkit.models import Scripted
from agentkit.patterns import hitl, react
from agentkit.run import Run
from agentkit.tools import calculator
from agentkit.toolsets import tools_named


def _sum(expression: str, id: str = "") -> Call:
    return Call("calculator", {"expression": expression}, id)


@exercise
def results_for(work: Any) -> None:
    messages, _ = result_of(work([_sum("1 + 1", "a"), _sum("2 + 3", "b")]), [calculator])
    wanted = [tool_result("a", "2"), tool_result("b", "5")]
    expect(messages == wanted, f"Each call needs its own result and id: {wanted}, not {messages}.")


@exercise
def one_round(work: Any) -> None:
    run, asked = played(work, "Hi", ["Hello."])
    expect(
        asked and asked[0].tools, "The first request should offer the tools: Ask(..., tools=tools)."
    )
    expect(
        run.answer == "Hello.", f"A reply with no call is the answer, but it gave {run.answer!r}."
    )
    run, asked = played(work, "Two sums", [[_sum("6 * 7"), _sum("1 + 1")], "42 and 2"])
    expect(len(asked) == 2, "After the calls, it should ask the model again.")
    roles = [message["role"] for message in asked[1].messages][-3:]
    expect(
        roles == ["assistant", "tool", "tool"],
        f"The second request should end with its own turn, then both results: not {roles}.",
    )
    expect(not asked[1].tools, "The second request should offer no tools, so that it must answer.")
    expect(run.answer == "42 and 2", f"It should return the second reply, not {run.answer!r}.")


@exercise
def short_enough(work: Any) -> None:
    expect(
        work("a b c d e f g h i j")["passed"] is True, "A draft of exactly 10 words should pass."
    )
    verdict = work(" ".join(["word"] * 14))
    expect(verdict["passed"] is False, "A draft of 14 words should not pass.")
    expect(
        "14" in verdict["feedback"] and "10" in verdict["feedback"],
        "The feedback should give the draft's length and the limit, as numbers.",
    )
    expect(work("  ")["passed"] is False, "An empty draft is short, but it should not pass.")


@exercise
def revise(work: Any) -> None:
    def critic(draft: str) -> Json:
        return {"passed": draft == "good", "feedback": "Too vague."}

    run, asked = played(work, "Write", ["poor", "good"], critic=critic)
    expect(run.answer == "good", f"It should return the draft that passed, not {run.answer!r}.")
    expect("Too vague." in text_of(asked[-1]), "The model never saw the critic's feedback.")
    expect("poor" in text_of(asked[-1]), "The model should see its own draft too.")
    run, _ = played(work, "Write", ["one", "two", "three"], critic=critic)
    expect(run.answer == "three", f"If none passes it should return the third, not {run.answer!r}.")


@exercise
def replan(work: Any) -> None:
    def step(text: str, status: str = "waiting") -> Json:
        return {"text": text, "status": status}

    steps = [step("a", "done"), step("b", "failed"), step("c")]
    before, wanted = deepcopy(steps), [*steps[:2], step("x"), step("y")]
    gives(
        work,
        [steps, ["x", "y"]],
        deepcopy(wanted),
        "A step that was tried stays, even if it failed.",
    )
    expect(steps == before, "It should return a new list, and leave the old plan as it was.")


@exercise
def follow_plan(work: Any) -> None:
    steps = ["Find the author.", "Find her town.", "Find its size."]
    run, asked = played(work, "A task", ["Petra", "Oslo", "Large"], steps=steps)
    expect(len(asked) == 3, f"It should ask once for each of 3 steps, not {len(asked)} times.")
    for step, request in zip(steps, asked, strict=True):
        expect(step in text_of(request), f"The step {step!r} is not in its request.")
    expect(steps[2] not in text_of(asked[0]), "A step should not be shown the steps after it.")
    expect(
        "Petra" in text_of(asked[2]) and "Oslo" in text_of(asked[2]),
        "The last step should be shown all the earlier results.",
    )
    expect(run.answer == "Large", f"It should return the last result, not {run.answer!r}.")


@exercise
def in_groups(work: Any) -> None:
    gives(work, [[("a", 1), ("b", 1), ("c", 2)]], [["a", "b"], ["c"]])
    gives(
        work,
        [[("c", 5), ("a", 2), ("b", 5)]],
        [["a"], ["c", "b"]],
        "Orders may have gaps, and come unsorted.",
    )
    gives(work, [[]], [])


@exercise
def search_all(work: Any) -> None:
    run, _ = played(work, "Lake Senna, Mount Harl", [])
    queries, wanted = searches(run), ["Lake Senna", "Mount Harl"]
    expect(queries == wanted, f"It should search for {wanted}, not {queries}.")
    kinds = [event.kind for event in run.events[:2]]
    expect(kinds == ["action", "action"], "The second search waited for the first. Use Parallel.")
    answer = run.answer or ""
    expect(
        "62 metres" in answer and "1365 metres" in answer, "The answer should hold both results."
    )


@exercise
def cancel_order(work: Any) -> None:
    expect(isinstance(work(order=1, state={}), str), "It should return a sentence, for the model.")
    expect(isinstance(work, Tool), "It is still a plain function. Put @tool(...) above it.")
    expect(work.uses_state, "Add uses_state=True, so that the run passes its state in.")
    calls = [Call("cancel_order", {"order": order}) for order in (7, 12)]
    run, _ = played(hitl, "Cancel both", [calls, "Done."], [work])
    expect(len(run.pending) == 2, "It ran with nobody's approval.")
    for call in run.pending:
        run.approve(call.id)
    state = run.finish().state
    expect(state == {"cancelled": [7, 12]}, f"After orders 7 and 12, the state is {state}.")


class _Impatient(Run):
    """So that a loop which leaves a call waiting ends with advice, and does not hang the cell."""

    _looks = 0

    @property
    def pending(self) -> list[Event]:
        self._looks += 1
        expect(self._looks < 1000, "A call is still waiting. Approve or reject every one.")
        return super().pending


@exercise
def decide(work: Any) -> None:
    def refund(order: int, amount: int) -> Call:
        return Call("refund", {"order": order, "amount": amount})

    email = Call("send_email", {"to": "mia@example.com", "text": "Hi"})
    script = Scripted([[refund(7, 20), refund(12, 21)], email, refund(15, 5), "Done."])
    run = _Impatient(hitl, "Refunds", tools_named(["refund", "send_email"]), script).finish()
    work(run)
    expect(run.status == "done", f"The run is still {run.status}. After a decision, more may come.")
    expect("outbox" not in run.state, "An email went out. Approve refunds only.")
    paid = run.state.get("refunded")
    expect(paid == {"7": 20, "15": 5}, f"Of 20, 21 and 5 crowns, it should pay 20 and 5: {paid}.")
    refusals = [decision for decision in run.log.of_kind("decision") if not decision.approved]
    expect(all(each.reason for each in refusals), "Give the model a reason when you reject.")


@exercise
def memory_of(work: Any) -> None:
    tree = {1: (None, "q"), 2: (1, "a"), 3: (2, "left"), 4: (2, "right"), 5: (4, "end")}
    gives(work, [tree, 1], ["q"])
    gives(work, [tree, 5], ["q", "a", "right", "end"], "Oldest first, and no other branch.")


@exercise
def what_if(work: Any) -> None:
    def model(messages: list[Json]) -> str:
        seen = messages[-1]["content"].partition("Observation: ")[2]
        return f"Final Answer: I saw {seen}" if seen else "Thought: A sum.\nAction: calculator[1+1]"

    answers = work(Run(react, "Add", [calculator], Scripted(model)).finish(), ["3", "4"])
    advice = "Fork at the observation, and finish each fork."
    wanted = ["I saw 3", "I saw 4"]
    expect(answers == wanted, f"The answers should be {wanted}, not {answers}. {advice}")
