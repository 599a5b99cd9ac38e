"""Find the tools that a flow names, before it runs."""

from collections.abc import Iterator, Sequence
from typing import Any

from agentkit.core import Json, Phrase, Tool
from agentkit.flows.binding import references
from agentkit.flows.errors import FlowError, field_error, no_such_tool, short_repr
from agentkit.flows.flow import Flow
from agentkit.tools.plugins import FolderLoader, Loader, Plugin, plugin_tools
from agentkit.toolsets import builtin_tools, usual_tools


def tools_for(flow: Flow, given: Sequence[Tool] = (), loader: Loader | None = None) -> list[Tool]:
    """Return the given tools, and then each built-in or plugin tool that the flow also names."""
    folders_beside = [flow.folder / "plugins"] if flow.folder else []
    loader = loader or FolderLoader(*folders_beside, *FolderLoader().folders)
    plugins: dict[str, Plugin] = {}  # each is loaded once, so that its tools share one sign-in
    tools = list(given)
    for node, field, name in _tool_names_in(flow.to_dict()):
        if not isinstance(name, str):
            problem = Phrase("A tool's name must be text, not {value}.", value=short_repr(name))
            raise field_error(node, field, problem)
        # One tool of a plugin that was found earlier does not satisfy `plugin.*`.
        if any(matches_name(tool, name) for tool in (given if name.endswith("*") else tools)):
            continue
        if name in builtin_tools():
            found = [builtin_tools()[name]]
        elif "." in name:
            try:
                found = _from_a_plugin(name, loader, plugins)
            except ValueError as error:
                raise field_error(node, field, error) from None
        else:
            known = [*(tool.name for tool in tools), *builtin_tools()]
            raise field_error(node, field, no_such_tool(name, known))
        tools += [tool for tool in found if all(tool.name != other.name for other in tools)]
    return tools


def select_tools(names: Sequence[str], tools: Sequence[Tool]) -> list[Tool]:
    """Return those of the run's tools that a node lists."""
    selected = []
    for name in names:
        matches = [tool for tool in tools if matches_name(tool, name)]
        if not matches:
            raise FlowError(no_such_tool(name, [tool.name for tool in tools]))
        selected += matches
    return selected


def tools_of_agent(config: Json) -> list[str]:
    """Return the names of the tools that an agent node lists, or of its pattern's usual tools."""
    tools = usual_tools(config.get("pattern")) if config.get("tools") is None else config["tools"]
    return [tool.name if isinstance(tool, Tool) else tool for tool in tools]


def matches_name(tool: Tool, name: str) -> bool:
    return tool.name == name or (name.endswith(".*") and tool.name.startswith(name[:-1]))


def _from_a_plugin(name: str, loader: Loader, plugins: dict[str, Plugin]) -> list[Tool]:
    plugin_name = name.partition(".")[0]
    plugin = plugins.get(plugin_name) or loader(plugin_name)
    if plugin is None:
        return plugin_tools([name], loader)  # this raises the error, with advice for this loader
    plugins[plugin_name] = plugin
    return plugin_tools([name], plugins.get)


def _tool_names_in(flow: Json, prefix: str = "") -> Iterator[tuple[str, str, Any]]:
    """Yield each tool's name, after the node and the field that name it."""
    for node in flow["nodes"]:
        id = prefix + node["id"]
        config = node["config"]
        match node["type"]:
            case "llm":
                yield from ((id, "tools", name) for name in config.get("tools") or [])
            case "agent":
                yield from ((id, "tools", name) for name in tools_of_agent(config))
            case "tool" if "name" in config and not references(config["name"]):
                yield id, "name", config["name"]
            case "python":
                yield id, "code", "script"
            case "workflow":
                yield from _tool_names_in(Flow(**config["flow"]).to_dict(), f"{id}/")
