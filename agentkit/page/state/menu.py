"""What the page offers: the built-in patterns, flows and tools, and any of one's own."""

import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agentkit.core import Json, Tool
from agentkit.flows import Flow
from agentkit.flows.running import run_flow
from agentkit.host.language import gettext
from agentkit.patterns import Pattern
from agentkit.patterns.about import GROUPS, about_of, limits_of
from agentkit.run.examples import catalogue, examples_of, find_example
from agentkit.run.recipe import FLOW, Recipe, Tools, find_pattern, flow_if_named
from agentkit.tools import Registry, local_search
from agentkit.tools.mcp import McpTool
from agentkit.toolsets import LESSON_TOOLS, builtin_tools, usual_tools
from agentkit.views.flowcharts import StepsTaken, flowchart
from agentkit.views.source import source

# A student's run is on the teacher's computer. These reach its files, its key or its processor.
NOT_FOR_STUDENTS = ("read_file", "search", "python", "run_tests")
_HAN = re.compile("[\u4e00-\u9fff]")


@dataclass(frozen=True)
class MenuEntry:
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

    @property
    def group(self) -> str:
        return about_of(self.pattern).group

    @property
    def runs_code(self) -> bool:
        return about_of(self.pattern).runs_code

    @cached_property
    def limits(self) -> Json:
        """The limits that it names, with their defaults."""
        takes = inspect.signature(self._function).parameters
        return {name: takes[name].default for name in self.max_limits if name in takes}

    @cached_property
    def max_limits(self) -> dict[str, int]:
        return {name: most for name, (_, most) in limits_of(self._function).items()}

    @property
    def tools(self) -> list[str | Tool]:
        """Those of the pattern and of its examples."""
        about = about_of(self.pattern)
        lists = [about.tools, *(example.tools for example in about.examples)]
        return [tool for tools in lists for tool in tools or []]

    def tasks_for(self, language: str) -> list[str]:
        """For a Chinese reader the Chinese ones come first, after a task given at the start."""

        def comes_later(task: str) -> bool:
            return bool(language == "zh" and find_example(self.id, task) and not _HAN.search(task))

        return sorted(self.tasks, key=comes_later)

    def code(self) -> str:
        return source(self._function)._repr_html_()

    def chart(self) -> str:
        if isinstance(self.pattern, Flow):
            return self.pattern._repr_html_()
        chart = about_of(self.pattern).chart
        return (flowchart(chart) if chart else StepsTaken().picture())._repr_html_()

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
        others = [_entry(id) for id in catalogue() if all(id != entry.id for entry in entries)]
        entries += sorted(others, key=lambda entry: (*GROUPS, entry.group).index(entry.group))
        self.entries = {entry.id: entry for entry in entries}
        self.first = entries[0]
        self.limits = list(dict.fromkeys(name for entry in entries for name in entry.limits))
        brought = (tool for entry in entries for tool in entry.tools if not isinstance(tool, str))
        self._patterns_tools = {tool.name: tool for tool in map(_as_tool, brought)}

    def tools(self, is_student: bool, their_own: Sequence[Tool] = ()) -> dict[str, Tool]:
        """By the names that a model calls them."""
        hidden = ("script", "local_search", "fixed_clock")
        tools = {name: tool for name, tool in builtin_tools().items() if name not in hidden}
        tools |= self._patterns_tools | {tool.name: tool for tool in their_own} | self._own_tools
        if is_student:
            barred = [builtin_tools()[name] for name in NOT_FOR_STUDENTS]
            barred += [tool for tool in tools.values() if isinstance(tool, McpTool)]
            tools = {name: tool for name, tool in tools.items() if tool not in barred}
            tools.setdefault("search", builtin_tools()["local_search"])
        return tools | self._documents

    def usual_tools(self, entry: MenuEntry, task: str) -> list[str]:
        example = find_example(entry.id, task)
        if self._own_tools and entry is self.first and not example:
            return list(self._own_tools)
        given = next((each.tools for each in [example, *examples_of(entry.id)] if each), None)
        given = usual_tools(entry.pattern) if given in (None, LESSON_TOOLS) else given
        tools = (builtin_tools().get(t, t) if isinstance(t, str) else t for t in given or [])
        return [each if isinstance(each, str) else _as_tool(each).name for each in tools]

    def choices(self) -> list[tuple[str, str]]:
        """For a list on the page: each entry's group and name, and its id."""
        return [
            (" · ".join(gettext(words) for words in (entry.group, entry.name) if words), id)
            for id, entry in self.entries.items()
        ]

    def entry(self, id: str) -> MenuEntry:
        if id not in self.entries:
            raise ValueError(f"There is no pattern named {id!r:.60} on this page.")
        return self.entries[id]


def _entry(given: Pattern | Flow | str, task: str = "") -> MenuEntry:
    pattern = flow_if_named(given)
    if isinstance(pattern, Flow):
        id = f"{FLOW}{pattern.name}"
    else:  # making a recipe shows at once if it is no pattern
        pattern = find_pattern(pattern)
        id = Recipe.new(pattern, "A task", [], {}, None).pattern_name
    about = catalogue().get(id) or about_of(pattern)
    tasks = [task] * bool(task) + [each.task for each in about.examples if not each.is_retired]
    return MenuEntry(id, about.title or id.split(":", 1)[-1], pattern, list(dict.fromkeys(tasks)))


def _as_tool(function: Tool) -> Tool:
    return Registry().register(function)
