"""Lessons 1 to 4: messages, tools, the loop and generators."""

import inspect
from collections.abc import Generator
from itertools import islice
from typing import Any

from agentkit.core import Call, ModelError, Tool, ToolError, system, user
from agentkit.lessons.writing import (
    Wrong,
    exercise,
    expect,
    expect_a,
    gives,
    played,
    searches,
    text_of,
    vary,
)
from agentkit.models import Scripted
from agentkit.parsing import Step
from agentkit.tools import calculator

FACTS = [
    ("How deep is Lake Senna?", "62 metres"),
    ("How long is the Willow Bridge?", "215 metres"),
    ("How high is Mount Harl?", "1365 metres"),
    ("How tall is the Copper Tower?", "83 metres"),
]


def _run_agent(work: Any, task: str, script: list[Any]) -> tuple[str, list[str]]:
    """For an agent that is a plain function: its answer, and the text of each request."""
    model = Scripted(script)
    try:
        answer = work(task, model)
    except ModelError:
        expect(
            len(model.requests) > len(script), "Ask the `model` that is passed in, and not MODEL."
        )
        raise Wrong("It asks the model more often than it should.") from None
    expect(model.requests, "Ask the `model` that is passed in, and not MODEL.")
    return expect_a(str, answer), list(map(text_of, model.requests))


@exercise
def conversation(work: Any) -> None:
    rules, question = vary("Be brief."), vary("Why?")
    advice = "The rules are a system message, and come first."
    gives(work, [rules, question], [system(rules), user(question)], advice)
    gives(work, ["", question], [user(question)], "With no rules, leave the system message out.")


@exercise
def informed_answer(work: Any) -> None:
    (question, fact), reply = vary(FACTS[0], FACTS[1:]), vary("Quite deep.")
    answer, (requests,) = _run_agent(work, question, [reply])
    expect(fact in requests, "The model should be shown what the search found.")
    expect(question in requests, "The model should be shown the task too.")
    expect(answer == reply, f"It should return the reply's text, not {answer!r}.")


@exercise
def to_feet(work: Any) -> None:
    expected = vary(10)
    metres = round(expected * 0.3048, 4)
    feet = work(metres)
    expect(isinstance(work, Tool), "It is still a plain function. Put @tool above it.")
    expect(
        "feet" in work.description.lower(), "Say in its docstring what it does, with the word feet."
    )
    kind = work.parameters["properties"].get("metres", {}).get("type")
    expect(kind, "metres has no type hint.")
    expect(kind == "number", f"The model is told that metres is {kind}. Hint it as a float.")
    expect(isinstance(feet, int | float), f"It should return a number, not {feet!r}.")
    expect(round(feet, 1) == expected, f"{metres} metres are {expected} feet, not {feet}.")


@exercise
def opening_hours(work: Any) -> None:
    gives(work, ["friday"], "10 to 16")
    day, hours = vary(("Saturday", "9 to 18"), [("SUNDAY", "closed"), ("Friday", "10 to 16")])
    try:
        gives(work, [day], hours)
    except (ToolError, KeyError):
        raise Wrong(f"A model may well write {day!r}. Accept capitals too.") from None
    no_day = vary("someday")
    try:
        work(no_day)
    except ToolError as error:
        expect(no_day in str(error), "The error should repeat the day that was wrong.")
        days = ("friday", "saturday", "sunday")
        expect(
            all(day in str(error).lower() for day in days),
            "The error should list the days that are right.",
        )
    else:
        raise Wrong(f"opening_hours({no_day!r}) should raise ToolError.")


@exercise
def call_tool(work: Any) -> None:
    def count(text: str) -> int:
        return len(text)

    tools, n, word = {"calculator": calculator, "count": count}, vary(6), vary("abc")
    answer = work(tools, "calculator", {"expression": f"{n} * 7"})
    expect(
        answer == str(n * 7), f"The calculator says {n * 7} for {n} * 7, but it gave {answer!r}."
    )
    counted = work(tools, "count", {"text": word})
    expect(counted != len(word), "A model reads text: turn the result into a str.")
    expect(counted == str(len(word)), "Use the `tools` that are passed in, and not TOOLS.")
    for what, name, args in [
        ("An unknown tool", vary("abacus"), {}),
        ("A tool's own error", "calculator", {"expression": "1 / 0"}),
        ("A wrong argument", "calculator", {vary("sum"): "1"}),
    ]:
        try:
            text = work(tools, name, args)
        except Exception as error:
            raise Wrong(f"{what} should come back as text, but it raised {error!r}.") from None
        expect(str(text).startswith("Error"), f'{what} should give "Error: ...", not {text!r}.')
        expect(len(text) > len("Error: ..."), "Pass the error's own words on: a model needs them.")


@exercise
def one_call_agent(work: Any) -> None:
    def with_tools_checked(task: str, model: Scripted) -> Any:
        answer = work(task, model)
        offered = [spec["name"] for request in model.requests[:1] for spec in request.tools]
        expect(not model.requests or "calculator" in offered, "Offer it: tools=[calculator].")
        return answer

    n, reply = vary(1234), vary("Hello.")
    answer, _ = _run_agent(with_tools_checked, "Hi", [reply])
    expect(answer == reply, f"A reply with no call is the answer, but it gave {answer!r}.")
    call = Call("calculator", {"expression": f"{n} * 3"})
    answer, requests = _run_agent(with_tools_checked, f"Treble {n}.", [call, reply])
    expect(len(requests) == 2, "After the calls, it should ask the model again.")
    expect(str(n * 3) in requests[1], "The model should be shown the calculator's result.")
    expect(f"Treble {n}." in requests[1], "The model should be shown the task too.")
    expect(answer == reply, f"It should return the second reply, not {answer!r}.")


@exercise
def read_action(work: Any) -> None:
    lake, shelf, ink = vary("Lake Senna"), f"{vary('shelf')} [B]", vary("ink")
    gives(work, [f"Thought: Hm.\nAction: search[{lake}]"], ("search", lake))
    gives(work, ["I do not know."], None)
    gives(work, [f"Action: finish[{shelf}]"], ("finish", shelf), "The last ] ends it.")
    two = f"Action: search[{ink}]\nObservation: 5\nAction: finish[5]"
    gives(work, [two], ("search", ink), "Only the first action counts.")


@exercise
def diligent_agent(work: Any) -> None:
    n, reply = vary(1234), vary("the answer")
    guess, done = Step("I know.", answer="a guess").text, Step("Done.", answer=reply).text
    calculation = Step("A sum.", "calculator", {"expression": f"{n} * 3"}).text
    answer, requests = _run_agent(work, "A sum", [calculation, done])
    expect(str(n * 3) in requests[-1], "The model should be shown the calculator's result.")
    expect(answer == reply, f"After a tool, it should accept {reply!r}, but gave {answer!r}.")
    answer, requests = _run_agent(work, "A sum", [guess, guess, calculation, done])
    expect(answer == reply, "It accepts an answer before any tool has been used.")
    expect("Use a tool first" in requests[1], 'Tell the model why: "Use a tool first."')
    expect("a guess" in requests[1], "The model should see its own draft too.")
    endless = Scripted([guess] * 9)
    try:
        answer = work("A sum", endless)
    except ModelError:
        raise Wrong("It asks the model more often than it should.") from None
    expect(answer is None, f"When the steps run out it should return None, not {answer!r}.")


@exercise
def countdown(work: Any) -> None:
    n = vary(3)
    numbers, expected = work(n), list(range(n, 0, -1))
    expect(inspect.isgenerator(numbers), "It should `yield` each number, and not return them.")
    actual = list(islice(numbers, n + 6))
    expect(actual == expected, f"countdown({n}) should yield {expected}, but yielded {actual}.")
    expect(list(islice(work(0), 9)) == [], "countdown(0) should yield nothing.")


@exercise
def drive(work: Any) -> None:
    def interview(*questions: str) -> Generator[str, str, str]:
        answers = []
        for question in questions:
            answers.append((yield question))
        return "+".join(map(str, answers))

    questions = vary("abc")
    answer, expected = work(interview(*questions), str.upper), "+".join(questions).upper()
    expect(answer == expected, f"The questions should end in {expected!r}, but it gave {answer!r}.")
    try:
        expect(work(interview(), str.upper) == "", "It should return what the generator returns.")
    except StopIteration:
        raise Wrong("A generator may end with no yield at all. Start it inside the try.") from None


@exercise
def look_then_answer(work: Any) -> None:
    (question, fact), reply = vary(FACTS[0], FACTS[1:]), vary("Quite deep.")
    run, requests = played(work, question, [reply])
    calls = searches(run)
    expect(calls == [run.task], f"It should search for the task, but searched for {calls}.")
    expect(
        requests and fact in text_of(requests[0]),
        "The model should be shown what the search found.",
    )
    expect(run.task in text_of(requests[0]), "The model should be shown the task too.")
    expect(run.answer == reply, f"It should return the reply's text, not {run.answer!r}.")
