"""ReWOO, reasoning without observation: plan every call at once, and run them with no model."""

from collections.abc import Sequence
from dataclasses import replace

from agentkit.core import Answer, Ask, Message, Notice, Phrase, Steps, Tool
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
    planned = yield from read_calls(reply, tools)
    if planned is None:
        return Notice(Phrase("The planner did not follow the format."), "bad_format")
    plan = PlanState(sequential_steps([call.line for call in planned.calls]), planned.reply)
    yield plan.show(Phrase("The plan"))

    results: dict[str, str] = {}
    for step, (variable, call, _) in zip(plan.steps[:max_steps], planned.calls, strict=False):
        # No model is there to correct a failed call, so the calls that depend on it are skipped.
        if missing := set(VARIABLE.findall(str(call.args))) - results.keys():
            reason = Phrase("It needs {variable}, which failed.", variable=min(missing))
            yield plan.end(step, Answer(reason, "failed"))
            continue
        result = yield replace(call, args=substitute(call.args, VARIABLE, results))
        yield plan.end(step, Answer(result.excerpt, "failed" if result.error else "finished"))
        if not result.error:
            results[variable] = result.text

    evidence = EVIDENCE.format(results=bullets(plan.tried), task=task)
    reply = yield Ask(initial_messages(SOLVER, system_prompt, history, evidence), purpose="solver")
    stop_reason = "max_steps" if plan.waiting else "finished"
    return Answer(read_prose(reply) or Phrase("The solver gave no answer."), stop_reason)
