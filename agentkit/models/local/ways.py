"""The ways in which a step may go, given what has just happened.

Left free at the start, a small model makes facts up. After a result it repeats its last thought,
and after an error its last call. A few set words steer it, and it writes the rest.
"""

from collections.abc import Sequence

from agentkit.core import Json, Message
from agentkit.models.local import advice
from agentkit.models.local.grammar import Way
from agentkit.models.local.kinds import CALCULATE, LOOK_UP, NO_TOOL, USE, tools_of_kind
from agentkit.models.local.shorthand import has_calculator, is_sum
from agentkit.models.local.transcript import work_done
from agentkit.parsing import Step

_THEN_LOOK_UP = "The result says… Now I must look up…"
_THEN_CALCULATE = "The result says… Now I must calculate. *"
FINISH = Way("The result says…", answer="")
GIVE_UP = Way("The error says… No call can change that.", answer="I could not")


def ways_after(messages: list[Message], tools: Sequence[Json], kind: str) -> list[Way]:
    """With no tools, there is one: the way to finish."""
    if not (work := work_done(messages)):
        return beginnings(kind, tools)
    step, result = work[-1]
    if result.startswith("Error"):
        repairs = _possible(_repairs(step, result, tools))
        return repairs if repairs and _has_untried_advice(work, tools) else [*repairs, GIVE_UP]
    if result.startswith("A person rejected"):
        return [Way("A person rejected…", tools, "I could not")]
    if (put_off := _put_off(work)) and (again := named(put_off, tools)):
        return [Way(f"The result says… Now I can call {put_off} again.", again)]
    if step.tool in still_failing(work[:-1]):  # mended; after so many calls it would make another
        return _possible([FINISH, Way("The result says… The task also asks…", tools)])
    # It is held to its own plan. Left to itself, it gives the first result as the answer.
    plan = step.thought.partition(" Then I will ")[2] if len(work) == 1 else ""
    if plan.startswith("look up") and (search := tools_of_kind(LOOK_UP, tools)):
        return [Way(_THEN_LOOK_UP, search)]
    if plan.startswith("calculate") and (calculator := tools_of_kind(CALCULATE, tools)):
        search = tools_of_kind(LOOK_UP, tools)
        missing = Way(_THEN_LOOK_UP, search)
        return _possible([Way(_THEN_CALCULATE, calculator, ""), missing])
    return [Way("*", tools, "") if is_sum(step) else Way("The result says*", tools, "")]


def beginnings(kind: str, tools: Sequence[Json]) -> list[Way]:
    if not (suited := tools_of_kind(kind, tools)):
        return [Way(f"{NO_TOOL}.", answer="")]
    if kind == LOOK_UP:
        nexts = ["answer.", "look up…", *["calculate…"] * has_calculator(tools)]
        return [Way(f"{LOOK_UP}… Then I will {next}", suited) for next in nexts]
    if kind == CALCULATE:
        return [Way("*", suited, "")]
    return [Way(f"{USE} a tool to… That tool is {tool['name']}.", [tool]) for tool in suited]


def wrapping_up(step: Step, tools: Sequence[Json]) -> list[Way]:
    """One sentence only: allowed more, it goes on about the call that it may not make."""
    calculator = tools_of_kind(CALCULATE, tools) if step.tool != "calculator" else []
    return _possible([FINISH, Way(_THEN_CALCULATE, calculator)])


def named(name: str, tools: Sequence[Json]) -> list[Json]:
    return [tool for tool in tools if tool["name"] == name]


def change_it(step: Step, error: str, tools: Sequence[Json]) -> list[Way]:
    opening = f"The error says… {step.tool} would fail again with the same arguments."
    if hinted := _hinted(step, error, tools):
        return [Way(f"{opening} So I must call…", hinted)]
    return _with_a_new_value(opening, named(step.tool, tools))


def still_failing(work: list[tuple[Step, str]]) -> set[str]:
    latest = {step.tool: result for step, result in work}
    return {tool for tool, result in latest.items() if result.startswith("Error")}


def _put_off(work: list[tuple[Step, str]]) -> str:
    """The tool that failed just before, if its error said that the latest call must come first."""
    if len(work) < 2:
        return ""
    (failed, error), (latest, _) = work[-2:]
    is_an_order = error.startswith("Error") and advice.sets_an_order(error)
    return failed.tool if is_an_order and latest.tool != failed.tool else ""


def _has_untried_advice(work: list[tuple[Step, str]], tools: Sequence[Json]) -> bool:
    """It gives up too readily, so it must follow the first error's advice once."""
    step, error = work[-1]
    is_first = not any(result.startswith("Error") for _, result in work[:-1])
    return is_first and bool(advice.suggests_a_way(error) or _hinted(step, error, tools))


def _hinted(step: Step, error: str, tools: Sequence[Json]) -> list[Json]:
    """The other tools that the error names."""
    names = advice.mentioned((tool["name"] for tool in tools), error)
    return [tool for tool in tools if tool["name"] in names and tool["name"] != step.tool]


def _repairs(step: Step, error: str, tools: Sequence[Json]) -> list[Way]:
    same, hinted = named(step.tool, tools), _hinted(step, error, tools)
    # An everyday word such as "search" may be in the message by chance.
    if hinted and (not same or all(not tool["name"].isalpha() for tool in hinted)):
        return [Way("The error says… So I must call…", hinted)]
    # Free to call any tool, it calls one that has nothing to do with the error.
    others = hinted or (tools if advice.points_elsewhere(error) or not same else [])
    return [
        *_with_a_new_value(f"The error says… The task says…{_working_out(error)}", same),
        Way("The error says… So I must call…", others),
        Way("The error says… So I will try again.", same if advice.may_pass(error) else []),
    ]


def _working_out(error: str) -> str:
    """Sent straight to a new value, it copies the one that the error gives as an example."""
    if advice.offers_choices(error):
        return " The closest to that is…"
    return " Written that way, it is…" if advice.shows_a_form(error) else ""


def _with_a_new_value(opening: str, tools: list[Json]) -> list[Way]:
    """Having named the argument and its value in words, it does put them in the call."""
    names = [name for tool in tools for name in tool["parameters"].get("properties", {})]
    return [Way(f"{opening} So I will use {name}=…", tools) for name in names]


def _possible(ways: list[Way]) -> list[Way]:
    return [way for way in ways if way.tools or way.answer is not None]
