"""Lessons 11 to 17: plugins, flows, triage, failures, serving, measuring and the project."""

from typing import Any

from agentkit.core import Call, Json
from agentkit.flows import Flow
from agentkit.lessons.checks.expecting import (
    Wrong,
    events,
    exercise,
    expect,
    gives,
    played,
    result_of,
    text_of,
)
from agentkit.patterns import function_calling
from agentkit.run import Run
from agentkit.tools import Plugin, calculator
from agentkit.toolsets import tools_named


@exercise
def kitchen(work: Any) -> None:
    plugin = work()
    expect(isinstance(plugin, Plugin), "It should return a plugin: Plugin.from_dict({...}).")
    for ounces, grams in [(2, 57), (0.5, 14)]:
        call = Call("kitchen.to_grams", {"ounces": ounces})
        run, _ = played(function_calling, "Weigh", [call, "Done."], list(plugin))
        result = events(run, "observation")[0].text
        expect(result == str(grams), f"{ounces} ounces should give {grams}, but gave: {result}")


@exercise
def passes(work: Any) -> None:
    test = "assert double(2) == 4"
    gives(work, ["def double(n):\n    return 2 * n", test], True)
    gives(work, ["def double(n):\n    return n", test], False)
    gives(work, ["def double(n) oops", test], False)
    peek = "import os\nos.getpid()"
    gives(work, [peek, "assert True"], False, "That ran outside the sandbox. Use the python tool.")


def _flow(work: Any) -> Flow:
    flow = work()
    if not isinstance(flow, Flow):
        raise Wrong("It should return a flow: Flow(nodes, edges).")
    return flow


@exercise
def adding_machine(work: Any) -> None:
    for task, wanted in [("6 * 7", "6 * 7 = 42"), ("1 + 1", "1 + 1 = 2")]:
        run, _ = played(_flow(work), task, [])
        expect(
            run.answer == wanted, f"For {task!r} it should answer {wanted!r}, not {run.answer!r}."
        )


@exercise
def doorman(work: Any) -> None:
    for task, wanted in [
        ("open please", "Come in."),
        ("please", "Come in."),
        ("open", "Say please."),
    ]:
        run, _ = played(_flow(work), task, [])
        expect(
            run.answer == wanted, f"For {task!r} it should answer {wanted!r}, not {run.answer!r}."
        )


@exercise
def route(work: Any) -> None:
    gives(work, ["low", "What are your fees?"], "answer")
    gives(work, ["medium", "Refund T102."], "act")
    gives(work, ["high", "Hello"], "person")
    gives(work, ["low", "My card was STOLEN"], "person", "The rule wins, in capitals too.")
    gives(work, ["banana", "Hello"], "person", "What cannot be read is not safe.")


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
def only_allowed(work: Any) -> None:
    calls = [Call("look_up_order", {"order": 7}), Call("calculator", {"expression": "6 * 7"})]
    tools = [calculator, *tools_named(["look_up_order"])]
    texts, run = result_of(work(calls, ["calculator"]), tools)
    ran = [event.tool for event in events(run, "action")]
    expect(ran == ["calculator"], f"Only the calculator was allowed, but it called {ran}.")
    expect(len(texts or []) == 2, "A refused call needs a result too, or the model waits for it.")
    expect(
        str(texts[0]).startswith("Error") and texts[1] == "42",
        f'It should give ["Error: ...", "42"], not {texts}.',
    )


@exercise
def read_stream(work: Any) -> None:
    stream = 'id: 1\ndata: {"text": "a: b"}\n\n: ping\n\nid: 2\nevent: x\ndata: {"text": "c"}\n\n'
    gives(work, [stream], [(1, {"text": "a: b"}), (2, {"text": "c"})])
    cut = 'id: 1\ndata: {"text": "a"}\n\nid: 2\ndata: {"te'
    try:
        gives(work, [cut], [(1, {"text": "a"})])
    except ValueError:
        raise Wrong("An event with no empty line after it was cut off. Leave it out.") from None


@exercise
def not_yet_seen(work: Any) -> None:
    log: list[tuple[int, Json]] = [(number, {}) for number in (8, 9, 10)]
    gives(
        work, [log, "9"], log[2:], "A header is text, and ids need not start at 1: compare numbers."
    )
    gives(work, [log, None], log, "With no header, the client has seen nothing.")


@exercise
def is_right(work: Any) -> None:
    gives(work, ["It costs 42 crowns.", 42], True)
    gives(work, ["It is 420.", 42], False, "Compare whole numbers, and not pieces of text.")
    gives(work, ["7,006,652", 7006652], True, "Drop the commas first.")
    gives(work, ["42.5 metres", 42], False)
    gives(work, ["I do not know.", 42], False)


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
def vote(work: Any) -> None:
    run, asked = played(work, "Is it so?", ["No", "Yes", "yes."])
    expect(len(asked) == 3, f"It should ask 3 times, not {len(asked)}.")
    expect(all(run.task in text_of(request) for request in asked), "Each voter needs the task.")
    expect(len(set(map(text_of, asked))) == 3, "The same prompt gets the same reply. Vary them.")
    scopes = {entry.scope for entry in run.log.of_kind("reply")}
    expect(len(scopes) == 3, "The voters wait for one another. Use Parallel.")
    for replies in (["No", "Yes", "yes."], ["Yes", "No", "yes."], ["Yes", "yes.", "No"]):
        answer = played(work, "Is it so?", replies)[0].answer
        expect(answer == "yes", f"Of {replies}, it should answer 'yes', not {answer!r}.")


@exercise
def my_pattern(work: Any) -> None:
    """Whatever it is for, a pattern must end, and must do the same when it is resumed."""
    run, asked = played(work, "A task", lambda messages: "Final Answer: 4")
    expect(asked, "It never asks the model.")
    expect(work.__doc__, "Give it a docstring. The page shows its first line.")
    unfinished = run.to_saved()
    unfinished.entries.pop()  # the answer
    again = Run.load(unfinished, run.recipe.tools, run.model, work).finish()
    expect(
        again.stop_reason != "mismatch" and again.answer == run.answer,
        "Resumed, it did something else. Leave clocks, chance and globals to tools.",
    )
