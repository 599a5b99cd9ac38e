"""The built-in tools by name, and which of their variants a run gets."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from agentkit import tools
from agentkit.core import Tool
from agentkit.patterns.about import about_of
from agentkit.settings import Settings
from agentkit.tools.builtin import inbox, library, payments, project, shop
from agentkit.tools.builtin.coding import script
from agentkit.tools.plugins import Loader

DEFAULT_TOOLS = ("calculator", "search", "current_time")
LESSON_TOOLS = ("calculator", "local_search", "fixed_clock")
TRIAGE_TOOLS = tuple(tool.name for tool in payments.TOOLS)


@cache
def builtin_tools() -> dict[str, Tool]:
    """All that a flag or a saved run can name. Nothing else is ever loaded by its name."""
    return {
        "calculator": tools.calculator,
        "search": tools.search,
        "current_time": tools.current_time,
        "read_file": tools.read_file,
        "python": tools.python,
        "script": script,
        "local_search": tools.local_search(),
        "fixed_clock": tools.fixed_clock(),
        **{tool.name: tool for tool in shop.TOOLS + payments.TOOLS + project.TOOLS},
        "read_inbox": inbox.read_inbox,
        "load_skill": tools.skills(),
        "find_book": library.find_book,
    }


def tools_named(
    names: Iterable[str | Tool] = DEFAULT_TOOLS,
    docs: str | Path | None = None,
    loader: Loader | None = None,
) -> list[Tool]:
    """With `docs`, search looks in those documents. A name with a dot is a plugin's tool."""
    known = builtin_tools() | ({"search": tools.local_search(docs)} if docs else {})
    given = list(dict.fromkeys(names))
    own = [each for each in given if not isinstance(each, str)]
    from_plugins = [name for name in given if isinstance(name, str) and "." in name]
    plain = [name for name in given if isinstance(name, str) and "." not in name]
    if unknown := [name for name in plain if name not in known]:
        raise ValueError(
            f"There is no tool named {unknown[0]!r}. The tools are: {', '.join(known)}."
        )
    return [
        *(known[name] for name in plain),
        *tools.plugin_tools(from_plugins, loader),
        *tools.Registry(own),
    ]


def usual_tools(pattern: object) -> tuple[str | Tool, ...]:
    """The tools, or their names, that a pattern gets when none are given."""
    own = about_of(pattern).tools
    return DEFAULT_TOOLS if own is None else tuple(own)


def lesson_tools() -> list[Tool]:
    """The default tools, pinned: the same results for everyone, whatever keys are set."""
    return tools_named(LESSON_TOOLS)


def builtin_name(tool: Tool) -> str:
    return next((name for name, known in builtin_tools().items() if known is tool), "")


def pinned(tool: Tool) -> Tool:
    """Any search becomes that of the invented island, and the clock stands still."""
    lessons = {tool.name: tool for tool in lesson_tools()}
    return (
        lessons[tool.name]
        if tool.name in lessons and tool.spec == lessons[tool.name].spec
        else tool
    )


def variant_for_run(tool: Tool, settings: Settings, on_recordings: bool) -> Tool:
    """A run on recordings must not meet the web or the real time, or nothing would match."""
    if tool is tools.search:
        key = "" if on_recordings else settings.get("SERPAPI_API_KEY")
        return tools.web_search(key) if key else builtin_tools()["local_search"]
    return builtin_tools()["fixed_clock"] if on_recordings and tool is tools.current_time else tool
