"""Exercises that only older copies of the course have."""

from copy import deepcopy
from typing import Any

from agentkit.core import Call, Json
from agentkit.lessons.writing import Wrong, exercise, expect, gives, played
from agentkit.patterns import function_calling


@exercise
def with_facts(work: Any) -> None:
    facts, question = ["A pen costs 2.", "Ink costs 5."], "What does ink cost?"
    prompt = work(facts, question)
    expect(isinstance(prompt, str), f"It should return one text, not {prompt!r}.")
    for fact in facts:
        expect(fact in prompt, f"The fact {fact!r} is missing from {prompt!r}.")
    expect(
        all(sum(f in line for f in facts) < 2 for line in prompt.split("\n")),
        "Give each fact a line of its own.",
    )
    expect(prompt.strip().endswith(question), "The question should come last.")


@exercise
def agent_loop(work: Any) -> None:
    def until_two(notes: list[str]) -> tuple[str, str]:
        expect(len(notes) < 9, "Each result should be added to the notes once.")
        return ("finish", "+".join(notes)) if len(notes) == 2 else ("tool", str(len(notes)))

    answer = work(until_two, lambda name, argument: f"{name}{argument}", 5)
    expect(
        answer == "tool0+tool1",
        f"The model should see each result, in order. The answer was {answer!r}.",
    )
    asked = []

    def never_done(notes: list[str]) -> tuple[str, str]:
        asked.append(notes)
        expect(len(asked) <= 3, "With max_steps=3, the model was asked a fourth time.")
        return "tool", "again"

    answer = work(never_done, lambda name, argument: "ok", 3)
    expect(len(asked) == 3, f"With max_steps=3 it should ask 3 times, not {len(asked)}.")
    expect(answer is None, f"When the steps run out it should return None, not {answer!r}.")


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
def memory_of(work: Any) -> None:
    tree = {1: (None, "q"), 2: (1, "a"), 3: (2, "left"), 4: (2, "right"), 5: (4, "end")}
    gives(work, [tree, 1], ["q"])
    gives(work, [tree, 5], ["q", "a", "right", "end"], "Oldest first, and no other branch.")


@exercise
def share_missed(work: Any) -> None:
    cases = [("high", "person"), ("high", "act"), ("low", "answer"), ("low", "person")]
    gives(work, [cases], 0.5, "Count among the high-risk messages only.")
    try:
        gives(work, [[("low", "answer")]], 0)
    except ZeroDivisionError:
        raise Wrong("With no high-risk message, none was missed: return 0.") from None


@exercise
def is_looping(work: Any) -> None:
    def after(*sums: str) -> Any:
        calls = [Call("calculator", {"expression": expression}) for expression in sums]
        return work(played(function_calling, "Add", [*calls, "Done."])[0].events)

    expect(after("1", "1", "1"), "The same call three times in a row is a loop.")
    expect(not after("1", "2", "3"), "One tool with different arguments is no loop.")
    expect(not after("1", "1"), "Two calls are too few to tell.")
    expect(not after("1", "1", "1", "2"), "It has moved on, so look at the last three only.")


@exercise
def not_yet_seen(work: Any) -> None:
    log: list[tuple[int, Json]] = [(number, {}) for number in (8, 9, 10)]
    gives(
        work, [log, "9"], log[2:], "A header is text, and ids need not start at 1: compare numbers."
    )
    gives(work, [log, None], log, "With no header, the client has seen nothing.")


@exercise
def choose(work: Any) -> None:
    scores = {"plan": (0.9, 9.0), "react": (0.8, 3.0), "none": (0.2, 1.0)}
    gives(work, [scores, 0.8], "react", "Of those that are good enough, take the cheapest.")
    gives(work, [scores, 0.85], "plan")
    gives(work, [scores, 0.99], None)


@exercise
def majority(work: Any) -> None:
    gives(work, [["7", "42", "42"]], "42")
    gives(
        work, [["no", "Yes", " yes. "]], "yes", "Tidy each answer, count those, and return it tidy."
    )


@exercise
def merge(work: Any) -> None:
    gives(work, [["a", "b"], ["b"]], ["b", "a"], "What is in both lists earns twice.")
    gives(work, [["a", "b", "c"], ["d", "c", "a"]], ["a", "c", "d", "b"])
