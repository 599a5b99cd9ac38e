"""Turn --tools, --docs, --mcp, --skills and --user into the tools of a run."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from agentkit.cli.usage import UsageError, as_usage_error, exiting_on_signals, tell
from agentkit.core import ModelError, Phrase, Tool
from agentkit.core.phrase import message_of
from agentkit.host.own_code import load_function, names_a_file
from agentkit.models.embedding import ENGLISH, MULTILINGUAL, Embedder
from agentkit.tools import Registry, local_search, mcp_tools, skills
from agentkit.tools.builtin import memory
from agentkit.tools.mcp import servers
from agentkit.tools.plugins import FolderLoader
from agentkit.toolsets import tools_named

if TYPE_CHECKING:
    from agentkit.sessions import Memory

EMBEDDERS = {"english": ENGLISH, "multilingual": MULTILINGUAL}
DEFAULT_USER = "me"


def chosen_tools(arguments: Namespace, default_tools: Iterable[Any]) -> list[Any]:
    """Return the tools that the options ask for. `default_tools` holds names or tools."""
    wanted = list(default_tools) if arguments.tools is None else split_names(arguments.tools)
    names = [item for item in wanted if isinstance(item, str)]
    if arguments.docs and "search" not in names:
        raise UsageError(Phrase("--docs is for the search tool, so add search to --tools."))
    own_tools = [load_function(name) for name in names if names_a_file(name)]
    own_tools += [item for item in wanted if not isinstance(item, str)]
    all_names = names + [getattr(tool, "name", "") for tool in own_tools]
    extra_tools = _extra_tools(arguments) + _memory_tools(arguments, all_names)

    plain_names = [
        name for name in names if not names_a_file(name) and name not in memory.TOOL_NAMES
    ]
    docs = None if arguments.by_meaning else arguments.docs
    loader = FolderLoader(arguments.plugins) if arguments.plugins else None
    registry = Registry(tools_named(plain_names, docs, loader) + own_tools)
    for tool in extra_tools:
        if tool in arguments.mcp_tools and registry.get(tool.name):
            tell(
                Phrase(
                    "The MCP server's {name} takes the place of the usual tool of that name.",
                    name=tool.name,
                )
            )
        registry.register(tool, replace=True)
    return list(registry)


def split_names(text: str) -> list[str]:
    """Split a list such as `search,calculator`. A Chinese keyboard types a full-width comma."""
    names = [name.strip() for name in text.replace("，", ",").split(",")]
    return [name for name in names if name]


def _extra_tools(arguments: Namespace) -> list[Tool]:
    """Return the tools of --mcp, --skills and --by-meaning."""
    tools: list[Tool] = list(arguments.mcp_tools)
    if arguments.skills:
        tools.append(skills(arguments.skills))
    if arguments.by_meaning:
        try:
            embedder = Embedder(EMBEDDERS[arguments.by_meaning], download=True)
            tools.append(local_search(arguments.docs, embedder))
        except ModelError as error:
            raise UsageError(message_of(error)) from None
    return tools


def _memory_tools(arguments: Namespace, tool_names: list[str]) -> list[Tool]:
    """Return `remember` and `recall`, if --user is given or either of them is named."""
    user = getattr(arguments, "user", None)
    if not user and not any(name in memory.TOOL_NAMES for name in tool_names):
        return []
    if "user" not in arguments:  # this command has no --user
        raise UsageError(
            Phrase(
                "Leave remember and recall out of --tools. "
                "Here each visitor, or each `user`, is given them automatically."
            )
        )
    return list(open_memory(user or DEFAULT_USER).tools())


def open_memory(user: str) -> "Memory":
    from agentkit.sessions import Store, StoreError

    try:
        return Store().memory(user)
    except (StoreError, ValueError) as error:
        raise UsageError(message_of(error)) from None


@contextmanager
def mcp_servers(arguments: Namespace) -> Iterator[None]:
    """Keep the servers of --mcp running, and put their tools in `arguments.mcp_tools`."""
    specs = getattr(arguments, "mcp", [])
    with ExitStack() as stack:
        if specs:
            stack.enter_context(exiting_on_signals())
        tools: list[Tool] = []
        for spec in specs:
            with as_usage_error():
                server = mcp_tools(mcp_target(spec.strip()), trusted=arguments.trust_mcp)
                tools += stack.enter_context(server)
        arguments.mcp_tools = list(Registry(tools))
        yield


def mcp_target(spec: str, platform: str = sys.platform) -> str | list[str]:
    """Return an address or a file's name as it is, and split a command as this system would."""
    if servers.is_an_address(spec) or servers.names_a_file(spec):
        return spec
    if platform == "win32":  # where a backslash is part of a path
        import mslex

        return list(mslex.split(spec, like_cmd=False, check=False))
    return shlex.split(spec)
