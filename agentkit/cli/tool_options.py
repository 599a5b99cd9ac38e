"""From --tools, --docs, --mcp, --skills and --user to the tools of a run."""

import shlex
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from agentkit.cli.usage import UsageError, as_usage_error, ending_tidily, tell
from agentkit.core import ModelError, Tool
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


def chosen_tools(arguments: Namespace, usual: Any) -> list[Any]:
    given = usual if arguments.tools is None else arguments.tools.replace("，", ",").split(",")
    names = [name.strip() for name in given if isinstance(name, str) and name.strip()]
    if arguments.docs and "search" not in names:
        raise UsageError("--docs is for the search tool: add search to --tools.")
    own = [load_function(name) for name in names if names_a_file(name)]
    own += [each for each in given if not isinstance(each, str)]
    added = _added_tools(arguments, {*names, *(getattr(each, "name", "") for each in own)})
    names = [name for name in names if not names_a_file(name) and name not in memory.NAMES]
    loader = FolderLoader(arguments.plugins) if arguments.plugins else None
    chosen = Registry(
        tools_named(names, None if arguments.by_meaning else arguments.docs, loader) + own
    )
    for tool in added:
        if tool in arguments.mcp_tools and chosen.get(tool.name):
            tell(f"The MCP server's {tool.name} takes the place of the usual tool of that name.")
        chosen.register(tool, replace=True)
    return list(chosen)


def adds_tools(arguments: Namespace) -> bool:
    return bool(arguments.mcp or arguments.skills or arguments.by_meaning)


def _added_tools(arguments: Namespace, named: set[str]) -> list[Tool]:
    """Each takes the place of any other tool of its name."""
    added: list[Tool] = [
        *arguments.mcp_tools,
        *([skills(arguments.skills)] if arguments.skills else []),
    ]
    if arguments.by_meaning:
        try:
            embedder = Embedder(EMBEDDERS[arguments.by_meaning], download=True)
            added.append(local_search(arguments.docs, embedder))
        except ModelError as error:
            raise UsageError(str(error)) from None
    if getattr(arguments, "user", None) or named & {*memory.NAMES}:
        if "user" not in arguments:
            raise UsageError("Here each visitor or `user` gets remember and recall by themselves.")
        added += open_memory(arguments.user or DEFAULT_USER).tools()
    return added


def open_memory(user: str) -> "Memory":
    from agentkit.sessions import Store, StoreError

    try:
        return Store().memory(user)
    except (StoreError, ValueError) as error:
        raise UsageError(str(error)) from None


@contextmanager
def mcp_servers(arguments: Namespace) -> Iterator[None]:
    """Those that --mcp names run for as long as the command does."""
    with ExitStack() as running:
        tools: list[Tool] = []
        if getattr(arguments, "mcp", None):
            running.enter_context(ending_tidily())
        for given in getattr(arguments, "mcp", []):
            with as_usage_error():
                server = mcp_tools(mcp_target(given.strip()), trusted=arguments.trust_mcp)
                tools += running.enter_context(server)
        arguments.mcp_tools = list(Registry(tools))
        yield


def mcp_target(given: str, platform: str = sys.platform) -> str | list[str]:
    """Return an address or a file's name as it is, and split a command as this system would."""
    if servers.is_an_address(given) or servers.names_a_file(given):
        return given
    if platform == "win32":  # where a backslash is part of a path
        import mslex

        return list(mslex.split(given, like_cmd=False, check=False))
    return shlex.split(given)
