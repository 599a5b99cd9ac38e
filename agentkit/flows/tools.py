"""The tools that a flow names, found before it runs."""

from collections.abc import Iterator, Sequence
from typing import Any

from agentkit.core import Json, Tool
from agentkit.flows.binding import references
from agentkit.flows.errors import field_error
from agentkit.flows.flow import Flow
from agentkit.flows.node_checks import matches_name, tools_of_agent
from agentkit.host.datafiles import nearest
from agentkit.tools.plugins import FolderLoader, Loader, plugin_tools
from agentkit.toolsets import builtin_tools


def tools_for(flow: Flow, given: Sequence[Tool] = (), loader: Loader | None = None) -> list[Tool]:
    """Those given, and then whatever else it names: a built-in tool, or a plugin's."""
    beside = [flow.folder / "plugins"] if flow.folder else []
    loader, tools = loader or FolderLoader(*beside, *FolderLoader().folders), list(given)
    plugins: dict[str, Any] = {}

    def load_once(name: str) -> Any:
        return plugins.get(name) or plugins.setdefault(name, loader(name))

    for node, field, name in _tool_names_in(flow.to_dict()):
        if not isinstance(name, str):
            raise field_error(node, field, f"A tool is named by text, not {name!r:.60}.")
        if any(matches_name(tool, name) for tool in (given if name.endswith("*") else tools)):
            continue
        if name in builtin_tools():
            found = [builtin_tools()[name]]
        elif "." not in name:
            known = [*(tool.name for tool in tools), *builtin_tools()]
            raise field_error(node, field, f"There is no tool {name!r}. {nearest(name, known)}")
        else:
            try:
                found = plugin_tools([name], load_once if load_once(name.split(".")[0]) else loader)
            except ValueError as error:
                raise field_error(node, field, error) from None
        tools += [tool for tool in found if all(tool.name != other.name for other in tools)]
    return tools


def _tool_names_in(flow: Json, outer: str = "") -> Iterator[tuple[str, str, Any]]:
    for node in flow["nodes"]:
        id, config = outer + node["id"], node["config"]
        match node["type"]:
            case "llm":
                yield from ((id, "tools", name) for name in config.get("tools") or [])
            case "agent":
                yield from ((id, "tools", name) for name in tools_of_agent(config))
            case "tool" if "name" in config and not any(references(config["name"])):
                yield id, "name", config["name"]
            case "python":
                yield id, "code", "script"
            case "workflow":
                yield from _tool_names_in(Flow(**config["flow"]).to_dict(), f"{id}/")
