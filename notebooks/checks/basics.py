"""Checks for lessons 1 to 4: messages, tools, the loop and generators."""

import inspect
from collections.abc import Generator
from itertools import islice
from typing import Any

from agentkit.core import Ask, Call, ModelError, Tool, ToolError, system, user
from agentkit.core.phrase import Phrase
from agentkit.lessons.writing import (
    ASKS_TOO_OFTEN,
    Exercise,
    Wrong,
    expect,
    expect_a,
    expect_equal,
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
    ANSWERS_WITHOUT_A_CALL,
    ASK_AGAIN,
    RETURN_THE_REPLY,
    RETURN_THE_SECOND_REPLY,
    RETURNS_THE_REPLY,
    SHOW_THE_CALCULATION,
    SHOW_THE_DRAFT,
    SHOW_THE_SEARCH,
    SHOW_THE_TASK,
    SHOWS_THE_SEARCH,
    THE_ANSWER,
    THE_NUMBER_OF_REQUESTS,
    THE_QUERIES,
    USE_THE_GIVEN_MODEL,
)

FACTS = [
    ("How deep is Lake Senna?", "62 metres"),
    ("How long is the Willow Bridge?", "215 metres"),
    ("How high is Mount Harl?", "1365 metres"),
    ("How tall is the Copper Tower?", "83 metres"),
]


def _run_agent(work: Any, task: str, script: list[Any]) -> tuple[object, list[Ask]]:
    """Run an agent that is a plain function. Return its answer and the model's requests."""
    model = Scripted(script)
    try:
        answer = work(task, model)
    except ModelError:
        expect(len(model.requests) > len(script), USE_THE_GIVEN_MODEL)
        raise Wrong(ASKS_TOO_OFTEN) from None
    expect(model.requests, USE_THE_GIVEN_MODEL)
    expect(len(model.requests) <= len(script), ASKS_TOO_OFTEN)
    return answer, model.requests


conversation = Exercise("conversation")


@conversation.part(Phrase("The rules come first, as a system message, and then the question."))
def _(work: Any) -> None:
    rules = vary("Be brief.")
    question = vary("Why?")
    advice = Phrase("The rules are a system message, and come first.")
    gives(work, [rules, question], [system(rules), user(question)], advice)


@conversation.part(Phrase("With no rules, there is only the question."))
def _(work: Any) -> None:
    question = vary("Why?")
    advice = Phrase("With no rules, leave the system message out.")
    gives(work, ["", question], [user(question)], advice)


informed_answer = Exercise("informed_answer")


@informed_answer.part(SHOWS_THE_SEARCH, points=2)
def _(work: Any) -> None:
    question, fact = vary(FACTS[0], FACTS[1:])
    _, (request,) = _run_agent(work, question, ["Quite deep."])
    expect(fact in text_of(request), SHOW_THE_SEARCH)
    expect(question in text_of(request), SHOW_THE_TASK)


@informed_answer.part(RETURNS_THE_REPLY)
def _(work: Any) -> None:
    reply = vary("Quite deep.")
    answer, _ = _run_agent(work, FACTS[0][0], [reply])
    expect_equal(expect_a(str, answer), reply, THE_ANSWER, RETURN_THE_REPLY)


to_feet = Exercise("to_feet")


def _expect_a_tool(work: Any) -> None:
    work(1.0)  # If this is still the stub, the verdict says so.
    expect(isinstance(work, Tool), Phrase("It is still a plain function. Put @tool above it."))


@to_feet.part(Phrase("It is a tool, and its docstring tells the model what it does."))
def _(work: Any) -> None:
    _expect_a_tool(work)
    expect(
        "feet" in work.description.lower(),
        Phrase("Say in its docstring what it does, with the word feet."),
    )


@to_feet.part(Phrase("The tool tells the model that metres may be any number."))
def _(work: Any) -> None:
    _expect_a_tool(work)
    kind = work.parameters["properties"].get("metres", {}).get("type")
    expect(kind, Phrase("metres has no type hint."))
    what = Phrase("The type that the model is told")
    expect_equal(kind, "number", what, Phrase("Hint it as a float."))


@to_feet.part(Phrase("It converts metres to feet."))
def _(work: Any) -> None:
    expected = vary(10)
    metres = round(expected * 0.3048, 4)
    feet = work(metres)
    expect(
        isinstance(feet, int | float),
        Phrase("It should return a number, not {feet}.", feet=repr(feet)),
    )
    expect_equal(round(feet, 1), expected, f"to_feet({metres})")


opening_hours = Exercise("opening_hours")


@opening_hours.part(Phrase("It returns the hours for a day, with or without capitals."))
def _(work: Any) -> None:
    gives(work, ["friday"], "10 to 16")
    day, hours = vary(("Saturday", "9 to 18"), [("SUNDAY", "closed"), ("Friday", "10 to 16")])
    try:
        gives(work, [day], hours)
    except (ToolError, KeyError):
        raise Wrong(
            Phrase("A model may well write {day}. Accept capitals too.", day=repr(day))
        ) from None


@opening_hours.part(Phrase("For any other day, a ToolError repeats it and lists the right ones."))
def _(work: Any) -> None:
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


call_tool = Exercise("call_tool")


def _count(text: str) -> int:
    return len(text)


@call_tool.part(Phrase("It calls the tool of that name, and returns the result as text."))
def _(work: Any) -> None:
    tools = {"calculator": calculator, "count": _count}
    n = vary(6)
    word = vary("abc")
    answer = work(tools, "calculator", {"expression": f"{n} * 7"})
    expect_equal(answer, str(n * 7), Phrase("The result for {given}", given=f"{n} * 7"))
    counted = work(tools, "count", {"text": word})
    expect(counted != len(word), Phrase("A model reads text: turn the result into a str."))
    expect(counted == str(len(word)), Phrase("Use the `tools` that are passed in, and not TOOLS."))


@call_tool.part(Phrase("Every error comes back as text, with the error's own words."), points=2)
def _(work: Any) -> None:
    for problem, name, args in [
        (Phrase("An unknown tool"), vary("abacus"), {}),
        (Phrase("A tool's own error"), "calculator", {"expression": "1 / 0"}),
        (Phrase("A wrong argument"), "calculator", {vary("sum"): "1"}),
    ]:
        try:
            text = work({"calculator": calculator, "count": _count}, name, args)
        except NotImplementedError:
            raise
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


one_call_agent = Exercise("one_call_agent")


def _run_with_the_calculator(work: Any, task: str, script: list[Any]) -> tuple[str, list[Ask]]:
    answer, requests = _run_agent(work, task, script)
    offered = [spec["name"] for spec in requests[0].tools]
    expect("calculator" in offered, Phrase("Offer it: tools=[calculator]."))
    return expect_a(str, answer), requests


@one_call_agent.part(ANSWERS_WITHOUT_A_CALL)
def _(work: Any) -> None:
    reply = vary("Hello.")
    answer, _ = _run_with_the_calculator(work, "Hi", [reply])
    expect_equal(answer, reply, THE_ANSWER, RETURN_THE_REPLY)


@one_call_agent.part(
    Phrase("After a call, it asks again with the result, and returns that reply."), points=2
)
def _(work: Any) -> None:
    n = vary(1234)
    reply = vary("Hello.")
    call = Call("calculator", {"expression": f"{n} * 3"})
    answer, requests = _run_with_the_calculator(work, f"Treble {n}.", [call, reply])
    expect(len(requests) == 2, ASK_AGAIN)
    expect(str(n * 3) in text_of(requests[1]), SHOW_THE_CALCULATION)
    expect(f"Treble {n}." in text_of(requests[1]), SHOW_THE_TASK)
    expect_equal(answer, reply, THE_ANSWER, RETURN_THE_SECOND_REPLY)


read_action = Exercise("read_action")


@read_action.part(Phrase("It returns an action's name and argument, or None if there is none."))
def _(work: Any) -> None:
    lake = vary("Lake Senna")
    gives(work, [f"Thought: Hm.\nAction: search[{lake}]"], ("search", lake))
    gives(work, ["I do not know."], None)


@read_action.part(Phrase("An argument may have brackets of its own."))
def _(work: Any) -> None:
    shelf = f"{vary('shelf')} [B]"
    advice = Phrase("The last ] ends the argument, which may have brackets of its own.")
    gives(work, [f"Action: finish[{shelf}]"], ("finish", shelf), advice)


@read_action.part(Phrase("Of several actions, it returns the first."))
def _(work: Any) -> None:
    ink = vary("ink")
    two = f"Action: search[{ink}]\nObservation: 5\nAction: finish[5]"
    gives(work, [two], ("search", ink), Phrase("Only the first action counts."))


diligent_agent = Exercise("diligent_agent")
GUESS = Step("I know.", answer="a guess").text


def _calculate_and_answer(n: int, answer: str) -> list[str]:
    calculation = Step("A sum.", "calculator", {"expression": f"{n} * 3"})
    return [calculation.text, Step("Done.", answer=answer).text]


@diligent_agent.part(Phrase("It runs the model's tool, and then accepts its answer."))
def _(work: Any) -> None:
    n = vary(1234)
    reply = vary("the answer")
    answer, requests = _run_agent(work, "A sum", _calculate_and_answer(n, reply))
    expect(str(n * 3) in text_of(requests[-1]), SHOW_THE_CALCULATION)
    expect_equal(expect_a(str, answer), reply, THE_ANSWER)


@diligent_agent.part(
    Phrase("It refuses a guess, and tells the model to use a tool first."), points=2
)
def _(work: Any) -> None:
    reply = vary("the answer")
    answer, requests = _run_agent(work, "A sum", [GUESS, GUESS, *_calculate_and_answer(12, reply)])
    advice = Phrase("It accepts an answer before any tool has been used.")
    expect_equal(expect_a(str, answer), reply, THE_ANSWER, advice)
    second = text_of(requests[1])
    expect("Use a tool first" in second, Phrase('Tell the model why: "Use a tool first."'))
    expect("a guess" in second, SHOW_THE_DRAFT)


@diligent_agent.part(Phrase("After 8 rounds with no answer to accept, it returns None."))
def _(work: Any) -> None:
    answer, requests = _run_agent(work, "A sum", [GUESS] * 9)
    expect_equal(answer, None, Phrase("The answer when the steps run out"))
    expect_equal(len(requests), 8, THE_NUMBER_OF_REQUESTS)


countdown = Exercise("countdown")


def _expect_it_yields(work: Any, n: int, limit: int) -> None:
    """Compare what the generator yields, up to a limit, since it may never end."""
    numbers = work(n)
    expect(
        inspect.isgenerator(numbers), Phrase("It should `yield` each number, and not return them.")
    )
    what = Phrase("What countdown({n}) yields", n=n)
    expect_equal(list(islice(numbers, limit)), list(range(n, 0, -1)), what)


@countdown.part(Phrase("It yields n, then n - 1, and so on."))
def _(work: Any) -> None:
    n = vary(3)
    _expect_it_yields(work, n, limit=n)


@countdown.part(Phrase("It stops after 1, and yields nothing for 0."))
def _(work: Any) -> None:
    for n in (vary(3), 0):
        _expect_it_yields(work, n, limit=n + 6)


drive = Exercise("drive")


def _interview(questions: str, ending: str = "") -> Generator[str, str, str]:
    """Ask each letter as a question, and return the answers."""
    answers = []
    for question in questions:
        answers.append((yield question))
    return "+".join(map(str, answers)) + ending


@drive.part(Phrase("It sends the generator the answer to each of its questions."), points=2)
def _(work: Any) -> None:
    questions = vary("abc")
    expect_equal(
        work(_interview(questions), str.upper),
        "+".join(questions).upper(),
        Phrase("The result for {given}", given=list(questions)),
        Phrase("The check answers each question in capitals, and its generator joins the answers."),
    )


@drive.part(Phrase("It returns what the generator returns, even if that never yields."))
def _(work: Any) -> None:
    for ending in (vary("Goodbye."), ""):
        try:
            answer = work(_interview("", ending), str.upper)
        except StopIteration:
            raise Wrong(
                Phrase("A generator may end with no yield at all. Start it inside the try.")
            ) from None
        advice = Phrase("It should return what the generator returns.")
        expect_equal(answer, ending, THE_ANSWER, advice)


look_then_answer = Exercise("look_then_answer")


@look_then_answer.part(Phrase("It searches for the task."))
def _(work: Any) -> None:
    question = vary(FACTS[0][0], [FACTS[1][0]])
    run, _ = played(work, question, ["Quite deep."])
    expect_equal(searches(run), [question], THE_QUERIES)


@look_then_answer.part(SHOWS_THE_SEARCH)
def _(work: Any) -> None:
    question, fact = vary(FACTS[0], FACTS[1:])
    _, requests = played(work, question, ["Quite deep."])
    expect(requests and fact in text_of(requests[0]), SHOW_THE_SEARCH)
    expect(question in text_of(requests[0]), SHOW_THE_TASK)


@look_then_answer.part(RETURNS_THE_REPLY)
def _(work: Any) -> None:
    reply = vary("Quite deep.")
    run, _ = played(work, FACTS[0][0], [reply])
    expect_equal(run.answer, reply, THE_ANSWER, RETURN_THE_REPLY)
