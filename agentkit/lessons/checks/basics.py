"""Lessons 1 to 4: messages, tools, the loop and generators."""

import inspect
from collections.abc import Generator
from itertools import islice
from typing import Any

from agentkit.core import Tool, ToolError, system, user
from agentkit.lessons.checks.expecting import (
    Wrong,
    exercise,
    expect,
    gives,
    played,
    searches,
    text_of,
)
from agentkit.tools import calculator


@exercise
def conversation(work: Any) -> None:
    advice = "The rules are a system message, and come first."
    gives(work, ["Be brief.", "Why?"], [system("Be brief."), user("Why?")], advice)
    gives(work, ["", "Hi"], [user("Hi")], "With no rules, leave the system message out.")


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
def to_feet(work: Any) -> None:
    feet = work(3.048)
    expect(isinstance(work, Tool), "It is still a plain function. Put @tool above it.")
    expect(
        "feet" in work.description.lower(), "Say in its docstring what it does, with the word feet."
    )
    kind = work.parameters["properties"].get("metres", {}).get("type")
    expect(kind == "number", f"The model is told that metres is {kind}. Hint it as a float.")
    expect(isinstance(feet, int | float), f"It should return a number, not {feet!r}.")
    expect(round(feet, 1) == 10, f"3.048 metres are 10 feet, not {feet}.")


@exercise
def opening_hours(work: Any) -> None:
    gives(work, ["friday"], "10 to 16")
    try:
        gives(work, ["Saturday"], "9 to 18")
    except (ToolError, KeyError):
        raise Wrong('A model may well write "Saturday". Accept capitals too.') from None
    try:
        work("someday")
    except ToolError as error:
        expect("someday" in str(error), "The error should repeat the day that was wrong.")
        days = ("friday", "saturday", "sunday")
        expect(
            all(day in str(error).lower() for day in days),
            "The error should list the days that are right.",
        )
    else:
        raise Wrong('opening_hours("someday") should raise ToolError.')


@exercise
def call_tool(work: Any) -> None:
    def count(text: str) -> int:
        return len(text)

    tools = {"calculator": calculator, "count": count}
    answer = work(tools, "calculator", {"expression": "6 * 7"})
    expect(answer == "42", f"The calculator says 42 for 6 * 7, but it gave {answer!r}.")
    expect(
        work(tools, "count", {"text": "abc"}) == "3",
        "A model reads text: turn the result into a str.",
    )
    for what, name, args in [
        ("An unknown tool", "abacus", {}),
        ("A tool's own error", "calculator", {"expression": "1 / 0"}),
        ("A wrong argument", "calculator", {"sum": "1"}),
    ]:
        try:
            text = work(tools, name, args)
        except Exception as error:
            raise Wrong(f"{what} should come back as text, but it raised {error!r}.") from None
        expect(str(text).startswith("Error"), f'{what} should give "Error: ...", not {text!r}.')


@exercise
def read_action(work: Any) -> None:
    gives(work, ["Thought: Hm.\nAction: search[Lake Senna]"], ("search", "Lake Senna"))
    gives(work, ["I do not know."], None)
    gives(work, ["Action: finish[shelf [B]]"], ("finish", "shelf [B]"), "The last ] ends it.")
    two = "Action: search[ink]\nObservation: 5\nAction: finish[5]"
    gives(work, [two], ("search", "ink"), "Only the first action counts.")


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
def countdown(work: Any) -> None:
    numbers = work(3)
    expect(inspect.isgenerator(numbers), "It should `yield` each number, and not return them.")
    given = list(islice(numbers, 9))
    expect(given == [3, 2, 1], f"countdown(3) should yield 3, 2, 1, but yielded {given}.")
    expect(list(islice(work(0), 9)) == [], "countdown(0) should yield nothing.")


@exercise
def drive(work: Any) -> None:
    def interview(*questions: str) -> Generator[str, str, str]:
        answers = []
        for question in questions:
            answers.append((yield question))
        return "+".join(map(str, answers))

    answer = work(interview("a", "b", "c"), str.upper)
    expect(answer == "A+B+C", f"Three questions should end in 'A+B+C', but it gave {answer!r}.")
    try:
        expect(work(interview(), str.upper) == "", "It should return what the generator returns.")
    except StopIteration:
        raise Wrong("A generator may end with no yield at all. Start it inside the try.") from None


@exercise
def look_then_answer(work: Any) -> None:
    run, asked = played(work, "How deep is Lake Senna?", ["Quite deep."])
    calls = searches(run)
    expect(
        calls == [run.task],
        f"It should search for the task, but searched for {calls}.",
    )
    expect(
        asked and "62 metres" in text_of(asked[0]),
        "The model should be shown what the search found.",
    )
    expect(run.task in text_of(asked[0]), "The model should be shown the task too.")
    expect(run.answer == "Quite deep.", f"It should return the reply's text, not {run.answer!r}.")
