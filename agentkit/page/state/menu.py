"""What the page offers: the built-in patterns, flows and tools, and any of the user's own."""

import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from agentkit.core import Json, Phrase, Tool
from agentkit.flows import Flow
from agentkit.flows.running import run_flow
from agentkit.host.language import gettext, translate
from agentkit.patterns import Pattern
from agentkit.patterns.about import GROUPS, about_of, limits_of
from agentkit.run.examples import Example, catalogue, examples_of, find_example
from agentkit.run.recipe import FLOW, Recipe, Tools, find_pattern, flow_if_named
from agentkit.tools import Registry, local_search
from agentkit.tools.mcp import McpTool
from agentkit.toolsets import LESSON_TOOLS, builtin_name, builtin_tools, usual_tools
from agentkit.views.flowcharts import StepsTaken, flowchart
from agentkit.views.source import source

# A guest's run is on the owner's computer. These tools reach its files, keys or processor.
NOT_FOR_GUESTS = ("read_file", "search", "python", "run_tests")
UNLISTED_TOOLS = ("script", "local_search", "fixed_clock")
_CHINESE_CHARACTER = re.compile("[\u4e00-\u9fff]")


@dataclass(frozen=True)
class MenuEntry:
    """One pattern or flow in the page's list."""

    id: str  # the name by which a saved run knows it
    name: str  # its title, which is a Phrase, or else the name of its function or file
    pattern: Pattern | Flow
    tasks: Sequence[str]

    @property
    def description(self) -> Phrase:
        """One line about the pattern. Its author can supply the Chinese through `register`."""
        if isinstance(self.pattern, Flow):
            return Phrase(self.pattern.description)
        if docstring := inspect.getdoc(self.pattern):
            return Phrase(docstring.splitlines()[0])
        return Phrase("A pattern of your own.")

    @property
    def group(self) -> str:
        return about_of(self.pattern).group

    @cached_property
    def runs_code(self) -> bool:
        if isinstance(self.pattern, Flow):
            return any(about_of(name).runs_code for name in _patterns_in(self.pattern))
        return about_of(self.pattern).runs_code

    @cached_property
    def limits(self) -> Json:
        """The limits among the pattern's parameters, such as `max_steps`, with their defaults."""
        parameters = inspect.signature(self._function).parameters
        return {name: parameters[name].default for name in self.max_limits if name in parameters}

    @cached_property
    def max_limits(self) -> dict[str, int]:
        """The highest value that the page allows for each limit."""
        return {name: maximum for name, (_, maximum) in limits_of(self._function).items()}

    @property
    def tools(self) -> list[str | Tool]:
        """The tools of the pattern and of its examples."""
        about = about_of(self.pattern)
        tools = list(about.tools or [])
        for example in about.examples:
            tools += example.tools or []
        return tools

    def tasks_for(self, language: str) -> list[str]:
        """List the tasks. For a Chinese reader, the examples in English go to the end."""

        def is_english_example(task: str) -> bool:
            return find_example(self.id, task) is not None and not _CHINESE_CHARACTER.search(task)

        if language == "zh":
            return sorted(self.tasks, key=is_english_example)
        return list(self.tasks)

    def code(self) -> str:
        return source(self._function)._repr_html_()

    def chart(self) -> str:
        if isinstance(self.pattern, Flow):
            return self.pattern._repr_html_()
        if chart := about_of(self.pattern).chart:
            return flowchart(chart)._repr_html_()
        return StepsTaken().picture()._repr_html_()

    @property
    def _function(self) -> Pattern:
        return run_flow if isinstance(self.pattern, Flow) else self.pattern


class Menu:
    """The patterns and tools of one server, which all its visitors share."""

    def __init__(
        self,
        patterns: Sequence[Pattern | Flow | str] = (),
        tools: Tools | None = None,
        task: str = "",
        docs: Path | None = None,
        extra_tools: Tools = (),
    ) -> None:
        """Make the menu.

        The first pattern gets `tools` in place of its usual tools, and the other patterns get
        them as well as their own. Every pattern also gets `extra_tools`.
        """
        given, extra = list(Registry(tools or [])), list(Registry(extra_tools))
        self._first_tools = [tool.name for tool in given + extra] if given else []
        self.own_tools = {tool.name: tool for tool in given + extra}
        self.document_search = {"search": local_search(docs)} if docs else {}

        own_entries = [_make_entry(pattern, task) for pattern in patterns]
        own_ids = {entry.id for entry in own_entries}
        other_entries = [_make_entry(id) for id in catalogue() if id not in own_ids]
        entries = own_entries + sorted(other_entries, key=_group_position)
        self.entries = {entry.id: entry for entry in entries}
        self.first = entries[0]
        self.limits = list(dict.fromkeys(name for entry in entries for name in entry.limits))

        pattern_tools = [
            _as_tool(tool) for entry in entries for tool in entry.tools if not isinstance(tool, str)
        ]
        self._pattern_tools = {tool.name: tool for tool in pattern_tools}

    def tools(
        self, is_guest: bool, visitor_tools: Sequence[Tool] = (), with_own: bool = True
    ) -> dict[str, Tool]:
        """Return the tools that a visitor may choose, by the names that a model calls them.

        One of the owner's tools takes the place of a built-in tool that has the same name.
        """
        tools = [tool for name, tool in builtin_tools().items() if name not in UNLISTED_TOOLS]
        if is_guest:
            tools.append(builtin_tools()["local_search"])
        tools += [*self._pattern_tools.values(), *visitor_tools]
        if with_own:
            tools += [*self.own_tools.values(), *self.document_search.values()]
        return {tool.name: tool for tool in tools if not (is_guest and _is_for_owner_only(tool))}

    def usual_tools(self, entry: MenuEntry, task: str) -> list[str]:
        """Name the tools that a task gets when the visitor has not chosen any."""
        if example := find_example(entry.id, task):  # it was recorded with exactly these
            return _tools_like(example, entry)
        if self._first_tools and entry is self.first:
            names = self._first_tools
        else:
            names = _tools_like(next(iter(examples_of(entry.id)), None), entry)
            names += self.own_tools
        return list(dict.fromkeys(names))

    def choices(self) -> list[tuple[str, str]]:
        """Return a label and an id for each entry, as a dropdown list needs them."""
        choices = []
        for entry in self.entries.values():
            label = translate(entry.name)
            if entry.group:
                label = f"{gettext(entry.group)} · {label}"
            choices.append((label, entry.id))
        return choices

    def entry(self, id: str) -> MenuEntry:
        if id not in self.entries:
            raise ValueError(
                Phrase("There is no pattern named {name} on this page.", name=repr(id)[:60])
            )
        return self.entries[id]


def _make_entry(pattern_or_name: Pattern | Flow | str, task: str = "") -> MenuEntry:
    pattern = flow_if_named(pattern_or_name)
    if isinstance(pattern, Flow):
        id = f"{FLOW}{pattern.name}"
    else:
        pattern = find_pattern(pattern)
        # Making a recipe raises at once if the function is not a pattern.
        id = Recipe.new(pattern, "A task", [], {}, None).pattern_name
    about = catalogue().get(id) or about_of(pattern)
    name = Phrase(about.title) if about.title else id.split(":", 1)[-1]
    tasks = [example.task for example in about.examples]
    if task:
        tasks.insert(0, task)
    return MenuEntry(id, name, pattern, list(dict.fromkeys(tasks)))


def _patterns_in(flow: Flow) -> Iterator[str]:
    """Yield the name of the pattern of each agent node, in nested flows too."""
    for node in flow.to_dict()["nodes"]:
        if node["type"] == "agent":
            yield str(node["config"].get("pattern"))
        elif node["type"] == "workflow":
            yield from _patterns_in(Flow(**node["config"]["flow"]))


def _tools_like(example: Example | None, entry: MenuEntry) -> list[str]:
    if example and example.tools != LESSON_TOOLS:
        return [_tool_name(tool) for tool in example.tools]
    return [_tool_name(tool) for tool in usual_tools(entry.pattern)]


def _is_for_owner_only(tool: Tool) -> bool:
    return builtin_name(tool) in NOT_FOR_GUESTS or isinstance(tool, McpTool)


def _group_position(entry: MenuEntry) -> int:
    return GROUPS.index(entry.group) if entry.group in GROUPS else len(GROUPS)


def _tool_name(tool: str | Tool) -> str:
    """Return the name that a model calls a tool by. For "fixed_clock" that is "current_time"."""
    if not isinstance(tool, str):
        return _as_tool(tool).name
    return builtin_tools()[tool].name if tool in builtin_tools() else tool


def _as_tool(function: Tool) -> Tool:
    return Registry().register(function)
