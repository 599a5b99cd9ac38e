"""What the page offers: the built-in patterns, flows and tools, and any of one's own."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agentkit.core import Json, Tool
from agentkit.flows import Flow
from agentkit.flows.running import run_flow
from agentkit.patterns import Pattern
from agentkit.patterns.options import LIMITS
from agentkit.run.examples import examples_of, find_example
from agentkit.run.recipe import FLOW, Recipe, Tools, find_pattern, flow_if_named
from agentkit.tools import Registry, local_search
from agentkit.toolsets import DEFAULT_TOOLS, LESSON_TOOLS, builtin_tools
from agentkit.views.flowcharts import flowchart
from agentkit.views.source import source

NAMES = {
    "react": "ReAct",
    "function_calling": "Function calling",
    "reflection": "Reflection",
    "plan_execute_replan": "Plan-Execute-Replan",
    "plan_execute": "Parallel Plan-Execute",
    "hitl": "Human in the loop",
    "triage": "Triage",
    "no_tools": "No tools",
    "flow:react": "Flow: ReAct",
    "flow:router": "Flow: a router",
    "flow:look_up": "Flow: look up",
    "flow:taller": "Flow: sub-flows",
}
# A student's run is on the teacher's computer. These reach its files, its key or its processor.
NOT_FOR_STUDENTS = ("read_file", "search", "python")


@dataclass(frozen=True)
class Entry:
    """One entry in the list of patterns."""

    id: str  # as a saved run names it
    name: str
    pattern: Pattern | Flow
    tasks: Sequence[str]

    @property
    def about(self) -> str:
        if isinstance(self.pattern, Flow):
            return self.pattern.description
        return (inspect.getdoc(self.pattern) or "A pattern of your own.").splitlines()[0]

    @cached_property
    def limits(self) -> Json:
        """The limits that it takes, with their defaults."""
        takes = inspect.signature(self._function).parameters
        return {name: takes[name].default for name in LIMITS if name in takes}

    def code(self) -> str:
        return source(self._function)._repr_html_()

    def chart(self) -> str:
        shown = self.pattern if isinstance(self.pattern, Flow) else flowchart(self.id)
        return shown._repr_html_()

    @property
    def _function(self) -> Pattern:
        return run_flow if isinstance(self.pattern, Flow) else self.pattern


class Menu:
    def __init__(
        self,
        patterns: Sequence[Pattern | Flow | str] = (),
        tools: Tools | None = None,
        task: str = "",
        docs: Path | None = None,
    ) -> None:
        self._own_tools = {tool.name: tool for tool in Registry(tools or [])}
        self._documents = {"search": local_search(docs)} if docs else {}
        entries = [_entry(pattern, task) for pattern in patterns]
        entries += [_entry(id) for id in NAMES if all(id != entry.id for entry in entries)]
        self.entries = {entry.id: entry for entry in entries}
        self.first = entries[0]

    def tools(self, is_student: bool) -> dict[str, Tool]:
        """By the names that a model calls them."""
        hidden = ("script", "local_search", "fixed_clock")
        tools = {name: tool for name, tool in builtin_tools().items() if name not in hidden}
        tools |= self._own_tools
        if is_student:
            barred = [builtin_tools()[name] for name in NOT_FOR_STUDENTS]
            tools = {name: tool for name, tool in tools.items() if tool not in barred}
            tools.setdefault("search", builtin_tools()["local_search"])
        return tools | self._documents

    def usual_tools(self, entry: Entry, task: str) -> list[str]:
        example = find_example(entry.id, task)
        if self._own_tools and entry is self.first and not example:
            return list(self._own_tools)
        names = next((each.tools for each in examples_of(entry.id)), LESSON_TOOLS)
        return list(DEFAULT_TOOLS if names == LESSON_TOOLS else names)

    def entry(self, id: str) -> Entry:
        if id not in self.entries:
            raise ValueError(f"There is no pattern named {id!r:.60} on this page.")
        return self.entries[id]


def _entry(given: Pattern | Flow | str, task: str = "") -> Entry:
    pattern = flow_if_named(given)
    if isinstance(pattern, Flow):
        id = f"{FLOW}{pattern.name}"
    else:  # making a recipe shows at once if it is no pattern
        pattern = find_pattern(pattern)
        id = Recipe.new(pattern, "A task", [], {}, None).pattern_name
    tasks = [task] * bool(task) + [example.task for example in examples_of(id)]
    return Entry(id, NAMES.get(id, id.partition(":")[2]), pattern, list(dict.fromkeys(tasks)))
