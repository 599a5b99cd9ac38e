"""Failed runs in which the model has several roles: planner, worker, critic or router."""

import json

from agentkit.core import Call, Tool
from agentkit.flows import Flow
from agentkit.lessons.debugging import Failure, debugging
from agentkit.lessons.writing import vary
from agentkit.models import ByRole, Scripted
from agentkit.patterns import plan_execute, plan_execute_replan, reflection, rewoo, supervisor
from agentkit.run import Run
from agentkit.tools import calculator, tool

from .scripts import (
    answer_includes,
    calculate,
    calculator_step,
    event_number,
    finish,
    number,
    script,
    search_step,
    tools_over,
)

TALLER = "How much taller is the tower than the lighthouse?"
STEPS = ["Find the lighthouse's height.", "Find the tower's height.", "Subtract."]
PASSED = '{"feedback": "It answers the task.", "passed": true}'


def _height_tools_and_models(
    tower: int, misread: int = 0
) -> tuple[list[Tool], dict[str, Scripted]]:
    """Return the tools for the task TALLER, and the models of its workers and its summarizer."""

    def worker(messages: list[dict[str, str]]) -> str:
        _, *results, step = messages[1]["content"].lower().splitlines()
        building = next((name for name in ("lighthouse", "tower") if name in step), "")

        def height_of(name: str, guess: int) -> int:
            return next((number(line) for line in results if name in line), guess)

        if len(messages) > 2:  # Its tool has answered.
            found = number(messages[-1]["content"])
            if misread and building == "lighthouse":
                found = misread
            return finish(f"The {building or 'difference'} is {found} metres.")
        if building:
            return search_step(building)
        return calculator_step(f"{height_of('tower', 100)} - {height_of('lighthouse', 10)}")

    def summary(seen: str) -> str:
        return f"It is {number(seen.rpartition('difference is')[2], 0)} metres taller."

    tools = tools_over(
        Lighthouse="The lighthouse is 47 metres tall.", Tower=f"It is {tower} metres."
    )
    return tools, {"": Scripted(worker), "summarizer": script(summary)}


@debugging(points=2)
def mend_the_depth() -> Failure:
    depth = vary(62, [69])
    writer = script(
        Call("search", {"query": "Lake Senna"}),
        lambda seen: f"It is {number(seen)} metres deep.",
        f"It is {depth} feet deep.",
    )
    in_feet = '{"feedback": "The unit should be feet.", "passed": false}'
    critic = script(lambda case: PASSED if "feet" in case else in_feet)
    tools = tools_over(Senna=f"Lake Senna is {depth} metres deep.")
    run = Run(reflection, "How deep is Lake Senna?", tools, ByRole({"critic": critic}, writer))
    return Failure(run, event_number(run, "critique"), answer_includes(f"{depth} metres"))


@debugging(points=2)
def mend_the_difference() -> Failure:
    tower = vary(83, [90])
    tools, roles = _height_tools_and_models(tower, misread=74)
    roles["planner"] = script(json.dumps({"steps": STEPS}))
    roles["replanner"] = script('{"reason": "The plan stands.", "need_replan": false}')
    run = Run(plan_execute_replan, TALLER, tools, ByRole(roles, roles[""]))
    return Failure(run, event_number(run, "thought", 2), answer_includes(tower - 47))


@debugging(points=2)
def mend_the_workers() -> Failure:
    tower = vary(83, [90])
    tools, roles = _height_tools_and_models(tower)
    plan = {"tasks": [{"instruction": step, "order": 1} for step in STEPS]}
    roles |= {"planner": script(json.dumps(plan)), "critic": script(PASSED)}

    def is_mended(fork: Run) -> object:
        calls = [event.kind for event in fork.events if event.kind in ("action", "observation")]
        return calls[:2] == ["action", "action"] and answer_includes(tower - 47)(fork)

    return Failure(Run(plan_execute, TALLER, tools, ByRole(roles, roles[""])), 1, is_mended)


@debugging(points=2)
def mend_the_road() -> Failure:
    def model(messages: list[dict[str, str]]) -> str:
        if "a sum to work out" in messages[0]["content"]:
            return '{"kind": "fact"}'
        if "Observation:" in messages[-1]["content"]:
            return finish(str(number(messages[-1]["content"])))
        is_react = "Action:" in messages[0]["content"]
        return calculator_step(f"{n} * 56") if is_react else "The documents do not say."

    n = vary(1234, [1241])
    tools = tools_over(Senna="Lake Senna is 62 metres deep.")
    run = Run(Flow.load("router"), f"What is {n} * 56?", tools, Scripted(model)).finish()
    return Failure(
        run, next(event.seq for event in run.events if event.reply), answer_includes(n * 56)
    )


@debugging(points=2)
def mend_the_heights() -> Failure:
    tower = vary(83, [90])

    @tool
    def height(building: str) -> int:
        """Give a building's height in metres."""
        return tower if building == "tower" else 154

    plan = "#E1 = height[tower]\n#E2 = height[lighthouse]\n#E3 = calculator[#E1 - #E2]"
    solver = script(lambda seen: f"It is {number(seen)} metres taller.")
    run = Run(rewoo, TALLER, [height, calculator], ByRole({"planner": script(plan)}, solver))
    return Failure(run, event_number(run, "observation", 2), answer_includes(tower - 47))


@debugging(points=2)
def mend_the_team() -> Failure:
    fare = vary(14, [21])

    def research(seen: str) -> str:
        return f"The fare is {number(seen)} crowns."

    leader = script(
        Call("ask_researcher", {"task": "What is the fare on the ferry?"}),
        lambda seen: Call("ask_accountant", {"task": f"What is 5 times {number(seen)}?"}),
        lambda seen: f"They cost {number(seen)} crowns.",
    )
    roles = {
        "researcher": script(
            lambda task: Call(
                "search", {"query": "children" if "child" in task.lower() else "adults"}
            ),
            research,
        ),
        "accountant": script(lambda task: calculate(f"5 * {number(task)}"), lambda seen: seen),
    }
    tools = tools_over(Adults="Adults pay 40 crowns.", Children=f"Children pay {fare} crowns.")
    task = "What do ferry tickets for 5 children cost?"
    return Failure(
        Run(supervisor, task, tools, ByRole(roles, leader)), 1, answer_includes(5 * fare)
    )
