"""Failed runs of one agent that writes plain text: ReAct, and patterns made by hand."""

from collections.abc import Sequence

from agentkit.core import Ask, Call, Steps, Thought, Tool, assistant, user
from agentkit.lessons.debugging import Failure, debugging
from agentkit.lessons.writing import vary
from agentkit.models import ByRole, Scripted
from agentkit.patterns import react
from agentkit.run import Run
from agentkit.tools import calculator

from .scripts import (
    answer_includes,
    calculator_step,
    finish,
    number,
    script,
    search_step,
    tools_over,
)


@debugging(points=2)
def mend_the_fare() -> Failure:
    def informed(task: str, tools: Sequence[Tool]) -> Steps[str]:
        found = yield Call("search", {"query": "Heron Ferry"})
        reply = yield Ask(f"{found.text}\n\n{task}")
        return str(reply.text)

    tools = tools_over(Ferry=f"A ticket for the Heron Ferry costs {vary(9, [6])} crowns.")
    model = script(lambda seen: f"It costs {number(seen, 0)} crowns.")
    run = Run(informed, "What does an adult ticket for the Heron Ferry cost?", tools, model)
    return Failure(run, 2, answer_includes(14))


@debugging(points=2)
def mend_the_birthday() -> Failure:
    year = vary(1795, [1802])
    tools = tools_over(
        Lighthouse="The Gull Lighthouse was designed by Ida Renn.",
        Renn=f"Ida Renn was born in {year}.",
        Pell="Hugo Pell was born in 1864.",
    )
    model = script(
        search_step("Gull Lighthouse", "First, who designed it?"),
        search_step("Hugo Pell", "Now the designer's year of birth."),
        lambda seen: finish(f"In {number(seen)}."),
    )
    run = Run(react, "When was the designer of the Gull Lighthouse born?", tools, model)
    return Failure(run, 5, answer_includes(year))


@debugging(points=2)
def mend_the_trip() -> Failure:
    tram = vary(4, [11])
    tools = tools_over(Ferry="The ferry costs 14 crowns.", Tram=f"The tram costs {tram} crowns.")

    def model(messages: list[dict[str, str]]) -> str:
        seen = [number(observation["content"]) for observation in messages[3::2]]
        match seen:
            case []:
                return search_step("ferry")
            case [fare]:
                return calculator_step(f"3 + {fare}", "Three ferry tickets.")
            case [_, _]:
                return search_step("tram")
            case [_, ferry, fare]:
                return calculator_step(f"{ferry} + {fare}", "And one for the tram.")
        return finish(f"{seen[-1]} crowns")

    run = Run(react, "What do 3 ferry tickets and 1 tram ticket cost?", tools, Scripted(model))
    return Failure(run, 5, answer_includes(42 + tram))


@debugging(points=2)
def mend_the_follow_up() -> Failure:
    more = vary(7, [14])
    history = [user("What is 12 * 34?"), assistant("408")]
    history += [user("What is 5 * 6?"), assistant("30")]
    model = script(
        calculator_step("408 * 2", "First I double it."),
        lambda seen: calculator_step(f"{number(seen)} + {more}", "Then I add."),
        lambda seen: finish(str(number(seen))),
        after=2,
    )
    run = Run(react, f"Double that, and add {more}.", [calculator], model, history=history)
    return Failure(run, 2, answer_includes(60 + more))


@debugging(points=2)
def mend_the_loop() -> Failure:
    depth = vary(62, [69])
    tools = tools_over(
        River="The River Olm flows into Senna.", Senna=f"Senna is {depth} metres deep."
    )
    model = script(
        search_step("River Olm", "First, where does it end?"),
        lambda seen: finish(f"{number(seen)} metres") if number(seen) else search_step("Sena"),
    )
    task = "How deep is the lake into which the River Olm flows?"
    roles = ByRole({"summarizer": script("I could not find it.")}, model)
    return Failure(Run(react, task, tools, roles, max_steps=4), 5, answer_includes(depth))


@debugging(points=2)
def mend_the_crates() -> Failure:
    loose = vary(1265, [1272])
    model = script(
        calculator_step("48 + 14", "First, how many crates?"),
        lambda seen: calculator_step(f"1560 * {number(seen)}", "Now the plums in them."),
        lambda seen: calculator_step(f"{number(seen)} + {loose}", "And the loose ones."),
        lambda seen: finish(f"{number(seen)} plums"),
    )
    task = (
        f"A farm has 48 crates in one barn, 14 in another, and {loose} loose plums. "
        "A crate holds 1506 plums. How many plums has it?"
    )
    return Failure(Run(react, task, [calculator], model), 5, answer_includes(1506 * 62 + loose))


@debugging(points=2)
def mend_the_grounded() -> Failure:
    def grounded(task: str, tools: Sequence[Tool]) -> Steps[str]:
        query = yield Ask(f"Give two keywords for: {task}")
        yield Thought(query.text)
        found = yield Call("search", {"query": query.text, "num_results": 1})
        reply = yield Ask(f"{found.text}\n\nAnswer in one short sentence: {task}")
        return str(reply.text) if str(number(reply.text)) in found.text else "I do not know."

    length = vary(215, [222])
    tools = tools_over(
        Willow=f"The Willow Bridge is {length} m long.", Iron="The Iron Bridge is 40 m."
    )
    model = script(lambda seen: "Iron Bridge" if "two key" in seen else f"{number(seen)} metres.")
    return Failure(
        Run(grounded, "How long is the Willow Bridge?", tools, model), 1, answer_includes(length)
    )
