"""ReWOO, reasoning without observation: plan every call at once, and run them with no model."""

from collections.abc import Sequence

from agentkit.core import Answer, Ask, Call, Message, Notice, Steps, Tool
from agentkit.parsing.numbered_calls import PLAN_FORMAT, VARIABLE
from agentkit.parsing.reading import read_calls, read_prose
from agentkit.patterns.parts.conversation import bullets, initial_messages
from agentkit.patterns.parts.plan_state import PlanState, sequential_steps
from agentkit.patterns.parts.variables import substitute
from agentkit.tools import describe

PLANNER = """\
Plan the tool calls that the task needs, and no more. Do not answer it.
{plan_format}
A variable such as #E1 is replaced by the whole result of that call. A search gives sentences, \
so it cannot go into a sum.

Two examples, whose tools you may not have:

Task: Pens cost 17 euros a box. What do 23 boxes cost each of 4 friends?
#E1 = calculator[17 * 23]
#E2 = calculator[#E1 / 4]

Task: Which is older, Salt Road or Winter Sun?
#E1 = search[Salt Road year]
#E2 = search[Winter Sun year]

Your tools:
{tools}"""
SOLVER = """\
Answer the task briefly, from the results of the calls. If they do not hold the answer, say so."""
EVIDENCE = "Calls and results:\n{results}\n\nTask: {task}"


def rewoo(
    task: str,
    tools: Sequence[Tool],
    max_steps: int = 8,
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """Plan all the calls with variables, run them with no model in between, and then answer."""
    planner = PLANNER.format(plan_format=PLAN_FORMAT, tools=describe(tools))
    reply = yield Ask(initial_messages(planner, system_prompt, history, task), purpose="planner")
    if not (planned := (yield from read_calls(reply, tools))):
        return Notice("The planner would not keep to the format.", "bad_format")
    plan = PlanState(sequential_steps([each.line for each in planned.calls]), planned.reply)
    yield plan.show("The plan")

    results: dict[str, str] = {}
    for step, (variable, call, _) in zip(plan.steps[:max_steps], planned.calls, strict=False):
        if lacking := set(VARIABLE.findall(str(call.args))) - results.keys():
            yield plan.end(step, Answer(f"It needs {min(lacking)}, which failed.", "failed"))
            continue
        result = yield Call(call.tool, substitute(call.args, VARIABLE, results))
        yield plan.end(step, Answer(result.excerpt, "failed" if result.error else "finished"))
        if not result.error:  # nobody is there to correct a call, so what rests on it is left out
            results[variable] = result.text

    evidence = EVIDENCE.format(results=bullets(plan.tried), task=task)
    reply = yield Ask(initial_messages(SOLVER, system_prompt, history, evidence), purpose="solver")
    stop_reason = "max_steps" if plan.waiting else "finished"
    return Answer(read_prose(reply) or "The solver gave no answer.", stop_reason)
