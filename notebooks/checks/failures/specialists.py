"""Failed runs of the patterns that have one job: a help desk, notes, retrieval and code."""

import json

from agentkit.core import Call, ToolError, assistant, user
from agentkit.lessons.debugging import Failure, debugging
from agentkit.lessons.writing import events, vary
from agentkit.models import ByRole
from agentkit.parsing import Step
from agentkit.parsing.citations import passages_in
from agentkit.patterns import code_act, coding_agent, compacting, rag, triage
from agentkit.run import Run
from agentkit.tools import python, tool
from agentkit.tools.builtin import project

from .scripts import (
    answer_includes,
    event_number,
    finish,
    number,
    script,
    tools_over,
)


@debugging(points=2)
def mend_the_desk() -> Failure:
    roles = {
        "classifier": script('{"intent": "payment", "risk": "low"}'),
        "hand-over": script("The customer reports payments by a former flatmate."),
    }
    task = f"My old flatmate has paid with my card {vary(3, [8])} times, behind my back."
    run = Run(triage, task, model=ByRole(roles, script("Your payments look fine to me.")))
    return Failure(run, 1, lambda fork: events(fork, "route")[0].route == "person")


@debugging(points=2)
def mend_the_lake() -> Failure:
    depth = vary(62, [69])
    history = [
        user("I want to swim in Lake Senna. My aunt went to Lake Orla, and found it too cold."),
        assistant("That sounds like a fine plan for a warm day."),
    ]
    notes = script("The user wants to swim. Lake Orla.")
    agent = script(
        lambda seen: Call("search", {"query": "Senna" if "Senna" in seen else "Orla"}),
        lambda seen: f"It is {number(seen)} metres deep.",
    )
    tools = tools_over(
        Senna=f"Lake Senna is {depth} metres deep.", Orla="Lake Orla is 9 metres deep."
    )
    model = ByRole({"compressor": notes}, agent)
    task = "How deep is my lake?"
    run = Run(compacting, task, tools, model, history=history, context_char_limit=140)
    return Failure(run, 1, answer_includes(depth))


@debugging(points=2)
def mend_the_price() -> Failure:
    def writer(seen: str) -> str:
        quote = passages_in(seen)[1].partition(": ")[2].partition("\n")[0]
        cited = [{"passage": 1, "quote": quote}]
        return json.dumps({"citations": cited, "answer": f"{number(quote)} crowns"})

    price = vary(5, [12])
    tools = tools_over(
        Dogs=f"A dog costs {price} crowns a night.", Rooms="A room costs 60 crowns a night."
    )
    model = ByRole({"rewriter": script('{"query": "room night cost"}')}, script(writer))
    run = Run(rag, "What must I pay for my dog?", tools, model, num_passages=1)
    return Failure(run, 1, answer_includes(price))


@debugging(points=2)
def mend_the_script() -> Failure:
    price = vary(3, [10])
    model = script(
        "<code>\ndays = list(range(1, 31))\nprint(len(days))\n</code>",
        "<code>\nodd = [day for day in days if day % 2 == 0]\nprint(len(odd))\n</code>",
        f"<code>\nfinal_answer(sum(odd) * {price})\n</code>",
    )
    task = (
        f"On each odd day of a month of 30, I save {price} crowns times the day's number. "
        "How much do I save?"
    )
    run = Run(code_act, task, [], model)
    return Failure(run, event_number(run, "code", 2), answer_includes(225 * price))


@debugging(points=2)
def mend_the_edit() -> Failure:
    def is_mended(fork: Run) -> bool:
        adults = vary(3, [5])
        children = vary(4, [11])
        code = f"{fork.state['files']['fares.py']}\nfare({adults}, {children})"
        try:
            return str(python(code)) == str(14 * adults + 6 * children)
        except ToolError:
            return False

    edit = {"path": "fares.py", "old": "children * ADULT", "new": "min(children, 1) * 12"}
    model = script(
        Step("I read the code.", "view_file", {"path": "fares.py"}).text,
        Step("The children's part must come to 12.", "edit_file", edit).text,
        finish("The tests pass."),
    )
    run = Run(coding_agent, "A test fails. Mend the code.", project.TOOLS, model)
    return Failure(run, event_number(run, "action", 4), is_mended)


@debugging(points=2)
def mend_the_program() -> Failure:
    fare = vary(14, [21])

    @tool
    def ticket_price(passenger: str) -> int:
        """Give the price of a ferry ticket, for an adult or a child."""
        return fare if passenger == "adult" else 6

    model = script(
        '<code>\nprint(web_search("adult ferry ticket"))\n</code>',
        lambda seen: (
            f"<code>\nfinal_answer(3 * {10 if 'Error' in seen else number(seen)})\n</code>"
        ),
    )
    run = Run(code_act, "What do 3 adult ferry tickets cost?", [ticket_price], model)
    return Failure(run, event_number(run, "code"), answer_includes(3 * fare))
