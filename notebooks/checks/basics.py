"""Checks for lessons 1 to 4: messages, tools, the loop and generators."""

import inspect
from collections.abc import Generator
from itertools import islice
from typing import Any

from agentkit.core import Call, ModelError, Tool, ToolError, system, user
from agentkit.core.phrase import Phrase
from agentkit.lessons.writing import (
    ASKS_TOO_OFTEN,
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

from .messages import (
    ASK_AGAIN,
    SHOW_THE_CALCULATION,
    SHOW_THE_DRAFT,
    SHOW_THE_SEARCH,
    SHOW_THE_TASK,
    USE_THE_GIVEN_MODEL,
)

FACTS = [
    ("How deep is Lake Senna?", "62 metres"),
    ("How long is the Willow Bridge?", "215 metres"),
    ("How high is Mount Harl?", "1365 metres"),
    ("How tall is the Copper Tower?", "83 metres"),
]


def _run_agent(work: Any, task: str, script: list[Any]) -> tuple[str, list[str]]:
    """Run an agent that is a plain function. Return its answer and the text of each request."""
    model = Scripted(script)
    try:
        answer = work(task, model)
    except ModelError:
        expect(len(model.requests) > len(script), USE_THE_GIVEN_MODEL)
        raise Wrong(ASKS_TOO_OFTEN) from None
    expect(model.requests, USE_THE_GIVEN_MODEL)
    return expect_a(str, answer), list(map(text_of, model.requests))


@exercise
def conversation(work: Any) -> None:
    rules = vary("Be brief.")
    question = vary("Why?")
    advice = Phrase("The rules are a system message, and come first.")
    gives(work, [rules, question], [system(rules), user(question)], advice)
    gives(
        work,
        ["", question],
        [user(question)],
        Phrase("With no rules, leave the system message out."),
    )


@exercise
def informed_answer(work: Any) -> None:
    question, fact = vary(FACTS[0], FACTS[1:])
    reply = vary("Quite deep.")
    answer, (prompt,) = _run_agent(work, question, [reply])
    expect(fact in prompt, SHOW_THE_SEARCH)
    expect(question in prompt, SHOW_THE_TASK)
    expect(
        answer == reply,
        Phrase("It should return the reply's text, not {answer}.", answer=repr(answer)),
    )


@exercise
def to_feet(work: Any) -> None:
    expected = vary(10)
    metres = round(expected * 0.3048, 4)
    feet = work(metres)
    expect(isinstance(work, Tool), Phrase("It is still a plain function. Put @tool above it."))
    expect(
        "feet" in work.description.lower(),
        Phrase("Say in its docstring what it does, with the word feet."),
    )
    kind = work.parameters["properties"].get("metres", {}).get("type")
    expect(kind, Phrase("metres has no type hint."))
    expect(
        kind == "number",
        Phrase("The model is told that metres is {kind}. Hint it as a float.", kind=kind),
    )
    expect(
        isinstance(feet, int | float),
        Phrase("It should return a number, not {feet}.", feet=repr(feet)),
    )
    expect(
        round(feet, 1) == expected,
        Phrase(
            "{metres} metres are {expected} feet, not {feet}.",
            metres=metres,
            expected=expected,
            feet=feet,
        ),
    )


@exercise
def opening_hours(work: Any) -> None:
    gives(work, ["friday"], "10 to 16")
    day, hours = vary(("Saturday", "9 to 18"), [("SUNDAY", "closed"), ("Friday", "10 to 16")])
    try:
        gives(work, [day], hours)
    except (ToolError, KeyError):
        raise Wrong(
            Phrase("A model may well write {day}. Accept capitals too.", day=repr(day))
        ) from None
    no_day = vary("someday")
    try:
        work(no_day)
    except ToolError as error:
        expect(no_day in str(error), Phrase("The error should repeat the day that was wrong."))
        days = ("friday", "saturday", "sunday")
        expect(
            all(day in str(error).lower() for day in days),
            Phrase("The error should list the days that are right."),
        )
    else:
        raise Wrong(Phrase("opening_hours({no_day}) should raise ToolError.", no_day=repr(no_day)))


@exercise
def call_tool(work: Any) -> None:
    def count(text: str) -> int:
        return len(text)

    tools = {"calculator": calculator, "count": count}
    n = vary(6)
    word = vary("abc")
    answer = work(tools, "calculator", {"expression": f"{n} * 7"})
    expect(
        answer == str(n * 7),
        Phrase(
            "The calculator says {product} for {n} * 7, but it gave {answer}.",
            product=n * 7,
            n=n,
            answer=repr(answer),
        ),
    )
    counted = work(tools, "count", {"text": word})
    expect(counted != len(word), Phrase("A model reads text: turn the result into a str."))
    expect(counted == str(len(word)), Phrase("Use the `tools` that are passed in, and not TOOLS."))
    for problem, name, args in [
        (Phrase("An unknown tool"), vary("abacus"), {}),
        (Phrase("A tool's own error"), "calculator", {"expression": "1 / 0"}),
        (Phrase("A wrong argument"), "calculator", {vary("sum"): "1"}),
    ]:
        try:
            text = work(tools, name, args)
        except Exception as error:
            raise Wrong(
                Phrase(
                    "{problem} should come back as text, but it raised {error}.",
                    problem=problem,
                    error=repr(error),
                )
            ) from None
        expect(
            str(text).startswith("Error"),
            Phrase(
                '{problem} should give "Error: ...", not {text}.', problem=problem, text=repr(text)
            ),
        )
        expect(
            len(text) > len("Error: ..."),
            Phrase("Pass the error's own words on: a model needs them."),
        )


@exercise
def one_call_agent(work: Any) -> None:
    def with_tools_checked(task: str, model: Scripted) -> Any:
        answer = work(task, model)
        offered = [spec["name"] for request in model.requests[:1] for spec in request.tools]
        expect(
            not model.requests or "calculator" in offered, Phrase("Offer it: tools=[calculator].")
        )
        return answer

    n = vary(1234)
    reply = vary("Hello.")
    answer, _ = _run_agent(with_tools_checked, "Hi", [reply])
    expect(
        answer == reply,
        Phrase("A reply with no call is the answer, but it gave {answer}.", answer=repr(answer)),
    )
    call = Call("calculator", {"expression": f"{n} * 3"})
    answer, requests = _run_agent(with_tools_checked, f"Treble {n}.", [call, reply])
    expect(len(requests) == 2, ASK_AGAIN)
    expect(str(n * 3) in requests[1], SHOW_THE_CALCULATION)
    expect(f"Treble {n}." in requests[1], SHOW_THE_TASK)
    expect(
        answer == reply,
        Phrase("It should return the second reply, not {answer}.", answer=repr(answer)),
    )


@exercise
def read_action(work: Any) -> None:
    lake = vary("Lake Senna")
    shelf = f"{vary('shelf')} [B]"
    ink = vary("ink")
    gives(work, [f"Thought: Hm.\nAction: search[{lake}]"], ("search", lake))
    gives(work, ["I do not know."], None)
    gives(
        work,
        [f"Action: finish[{shelf}]"],
        ("finish", shelf),
        Phrase("The last ] ends the argument, which may have brackets of its own."),
    )
    two = f"Action: search[{ink}]\nObservation: 5\nAction: finish[5]"
    gives(work, [two], ("search", ink), Phrase("Only the first action counts."))


@exercise
def diligent_agent(work: Any) -> None:
    n = vary(1234)
    reply = vary("the answer")
    guess = Step("I know.", answer="a guess").text
    done = Step("Done.", answer=reply).text
    calculation = Step("A sum.", "calculator", {"expression": f"{n} * 3"}).text
    answer, requests = _run_agent(work, "A sum", [calculation, done])
    expect(str(n * 3) in requests[-1], SHOW_THE_CALCULATION)
    expect(
        answer == reply,
        Phrase(
            "After a tool, it should accept {reply}, but gave {answer}.",
            reply=repr(reply),
            answer=repr(answer),
        ),
    )
    answer, requests = _run_agent(work, "A sum", [guess, guess, calculation, done])
    expect(answer == reply, Phrase("It accepts an answer before any tool has been used."))
    expect("Use a tool first" in requests[1], Phrase('Tell the model why: "Use a tool first."'))
    expect("a guess" in requests[1], SHOW_THE_DRAFT)
    endless = Scripted([guess] * 9)
    try:
        answer = work("A sum", endless)
    except ModelError:
        raise Wrong(ASKS_TOO_OFTEN) from None
    expect(
        answer is None,
        Phrase("When the steps run out it should return None, not {answer}.", answer=repr(answer)),
    )


@exercise
def countdown(work: Any) -> None:
    n = vary(3)
    numbers = work(n)
    expected = list(range(n, 0, -1))
    expect(
        inspect.isgenerator(numbers), Phrase("It should `yield` each number, and not return them.")
    )
    actual = list(islice(numbers, n + 6))
    expect(
        actual == expected,
        Phrase(
            "countdown({n}) should yield {expected}, but yielded {actual}.",
            n=n,
            expected=expected,
            actual=actual,
        ),
    )
    expect(list(islice(work(0), 9)) == [], Phrase("countdown(0) should yield nothing."))


@exercise
def drive(work: Any) -> None:
    def interview(*questions: str) -> Generator[str, str, str]:
        answers = []
        for question in questions:
            answers.append((yield question))
        return "+".join(map(str, answers))

    questions = vary("abc")
    answer = work(interview(*questions), str.upper)
    expected = "+".join(questions).upper()
    expect(
        answer == expected,
        Phrase(
            "The questions should end in {expected}, but it gave {answer}.",
            expected=repr(expected),
            answer=repr(answer),
        ),
    )
    try:
        expect(
            work(interview(), str.upper) == "",
            Phrase("It should return what the generator returns."),
        )
    except StopIteration:
        raise Wrong(
            Phrase("A generator may end with no yield at all. Start it inside the try.")
        ) from None


@exercise
def look_then_answer(work: Any) -> None:
    question, fact = vary(FACTS[0], FACTS[1:])
    reply = vary("Quite deep.")
    run, requests = played(work, question, [reply])
    calls = searches(run)
    expect(
        calls == [run.task],
        Phrase("It should search for the task, but searched for {calls}.", calls=calls),
    )
    expect(
        requests and fact in text_of(requests[0]),
        SHOW_THE_SEARCH,
    )
    expect(run.task in text_of(requests[0]), SHOW_THE_TASK)
    expect(
        run.answer == reply,
        Phrase("It should return the reply's text, not {answer}.", answer=repr(run.answer)),
    )
