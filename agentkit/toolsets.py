"""The built-in tools by name, and which of their variants a run gets."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from agentkit import tools
from agentkit.core import Tool
from agentkit.settings import Settings
from agentkit.tools.builtin import shop

DEFAULT_TOOLS = ("calculator", "search", "current_time")
LESSON_TOOLS = ("calculator", "local_search", "fixed_clock")


@cache
def builtin_tools() -> dict[str, Tool]:
    """All that a flag or a saved run can name. Nothing else is ever loaded by its name."""
    return {
        "calculator": tools.calculator,
        "search": tools.search,
        "current_time": tools.current_time,
        "read_file": tools.read_file,
        "local_search": tools.local_search(),
        "fixed_clock": tools.fixed_clock(),
        **{tool.name: tool for tool in shop.TOOLS},
    }


def tools_named(names: Iterable[str] = DEFAULT_TOOLS, docs: str | Path | None = None) -> list[Tool]:
    """With `docs`, search looks in those documents and not on the web."""
    known = builtin_tools() | ({"search": tools.local_search(docs)} if docs else {})
    names = list(dict.fromkeys(names))
    if unknown := [name for name in names if name not in known]:
        raise ValueError(
            f"There is no tool named {unknown[0]!r}. The tools are: {', '.join(known)}."
        )
    return [known[name] for name in names]


def lesson_tools() -> list[Tool]:
    """The default tools, pinned: the same results for everyone, whatever keys are set."""
    return tools_named(LESSON_TOOLS)


def builtin_name(tool: Tool) -> str:
    return next((name for name, known in builtin_tools().items() if known is tool), "")


def variant_for_run(tool: Tool, settings: Settings, pinned: bool) -> Tool:
    """A run on recordings must not meet the web or the real time, or nothing would match."""
    if tool is tools.search:
        key = "" if pinned else settings.get("SERPAPI_API_KEY")
        return tools.web_search(key) if key else builtin_tools()["local_search"]
    return builtin_tools()["fixed_clock"] if pinned and tool is tools.current_time else tool
