"""Failed runs of the patterns that have one job: a help desk, notes, retrieval and code."""

import json

from agentkit.core import Call, ToolError, assistant, user
from agentkit.lessons.checks.failures.scripts import (
    answers,
    finish,
    in_turn,
    island,
    number,
    seq_of,
)
from agentkit.lessons.debugging import Failure, debugging
from agentkit.lessons.writing import events, vary
from agentkit.models import ByRole
from agentkit.parsing import Step
from agentkit.parsing.citations import passages_in
from agentkit.patterns import code_act, coding_agent, compacting, rag, triage
from agentkit.run import Run
from agentkit.tools import python, tool
from agentkit.tools.builtin import project


@debugging
def mend_the_desk() -> Failure:
    roles = {
        "classifier": in_turn('{"intent": "payment", "risk": "low"}'),
        "hand-over": in_turn("The customer reports payments by a former flatmate."),
    }
    task = f"My old flatmate has paid with my card {vary(3, range(4, 9))} times, behind my back."
    run = Run(triage, task, model=ByRole(roles, in_turn("Your payments look fine to me.")))
    return Failure(run, 1, lambda fork: events(fork, "route")[0].route == "person")


@debugging
def mend_the_lake() -> Failure:
    depth = vary(62)
    history = [
        user("I want to swim in Lake Senna. My aunt went to Lake Orla, and found it too cold."),
        assistant("That sounds like a fine plan for a warm day."),
    ]
    notes = in_turn("The user wants to swim. Lake Orla.")
    agent = in_turn(
        lambda seen: Call("search", {"query": "Senna" if "Senna" in seen else "Orla"}),
        lambda seen: f"It is {number(seen)} metres deep.",
    )
    tools = island(Senna=f"Lake Senna is {depth} metres deep.", Orla="Lake Orla is 9 metres deep.")
    model, task = ByRole({"compressor": notes}, agent), "How deep is my lake?"
    run = Run(compacting, task, tools, model, history=history, context_char_limit=140)
    return Failure(run, 1, answers(depth))


@debugging
def mend_the_price() -> Failure:
    def writer(seen: str) -> str:
        quote = passages_in(seen)[1].partition(": ")[2].partition("\n")[0]
        cited = [{"passage": 1, "quote": quote}]
        return json.dumps({"citations": cited, "answer": f"{number(quote)} crowns"})

    price = vary(5)
    tools = island(
        Dogs=f"A dog costs {price} crowns a night.", Rooms="A room costs 60 crowns a night."
    )
    model = ByRole({"rewriter": in_turn('{"query": "room night cost"}')}, in_turn(writer))
    run = Run(rag, "What must I pay for my dog?", tools, model, num_passages=1)
    return Failure(run, 1, answers(price))


@debugging
def mend_the_script() -> Failure:
    price = vary(3)
    model = in_turn(
        "<code>\ndays = list(range(1, 31))\nprint(len(days))\n</code>",
        "<code>\nodd = [day for day in days if day % 2 == 0]\nprint(len(odd))\n</code>",
        f"<code>\nfinal_answer(sum(odd) * {price})\n</code>",
    )
    task = (
        f"On each odd day of a month of 30, I save {price} crowns times the day's number. "
        "How much do I save?"
    )
    run = Run(code_act, task, [], model)
    return Failure(run, seq_of(run, "code", 2), answers(225 * price))


@debugging
def mend_the_edit() -> Failure:
    def is_mended(fork: Run) -> bool:
        adults, children = vary(3), vary(4)
        code = f"{fork.state['files']['fares.py']}\nfare({adults}, {children})"
        try:
            return str(python(code)) == str(14 * adults + 6 * children)
        except ToolError:
            return False

    edit = {"path": "fares.py", "old": "children * ADULT", "new": "min(children, 1) * 12"}
    model = in_turn(
        Step("I read the code.", "view_file", {"path": "fares.py"}).text,
        Step("The children's part must come to 12.", "edit_file", edit).text,
        finish("The tests pass."),
    )
    run = Run(coding_agent, "A test fails. Mend the code.", project.TOOLS, model)
    return Failure(run, seq_of(run, "action", 4), is_mended)


@debugging
def mend_the_program() -> Failure:
    fare = vary(14)

    @tool
    def ticket_price(passenger: str) -> int:
        """Give the price of a ferry ticket, for an adult or a child."""
        return fare if passenger == "adult" else 6

    model = in_turn(
        '<code>\nprint(web_search("adult ferry ticket"))\n</code>',
        lambda seen: (
            f"<code>\nfinal_answer(3 * {10 if 'Error' in seen else number(seen)})\n</code>"
        ),
    )
    run = Run(code_act, "What do 3 adult ferry tickets cost?", [ticket_price], model)
    return Failure(run, seq_of(run, "code"), answers(3 * fare))
