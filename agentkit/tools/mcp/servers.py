"""Describe the MCP servers that a user names: a command, an address, or an `mcpServers` file."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from agentkit.core import Phrase
from agentkit.host.datafiles import read_data
from agentkit.host.network import is_this_computer
from agentkit.settings import Settings

MAX_MESSAGE_BYTES = 20_000_000
_VARIABLE = re.compile(r"\$\{(?:env:)?([^}:]+(?::[^-}][^}]*)?)(?::-([^}]*))?\}")


class McpError(ValueError):
    """The server could not be started or reached. The message says why."""


@dataclass(frozen=True)
class Server:
    """How to start or reach one MCP server."""

    target: Any  # a command as a list of words, an address, or an MCPServer object
    env: dict[str, str] = field(default_factory=dict, repr=False)
    headers: dict[str, str] = field(default_factory=dict, repr=False)
    given_name: str = ""  # its name in an `mcpServers` file
    folder: str | None = None  # the folder in which a command starts
    uses_sse: bool = False  # the protocol's older transport over HTTP

    @property
    def is_an_address(self) -> bool:
        return is_an_address(self.target)

    @property
    def runs_on_this_computer(self) -> bool:
        return not self.is_an_address or is_this_computer(self.target)

    @property
    def name(self) -> str:
        """The name for messages. It leaves out any path, query or option, which may hold a key."""
        if self.given_name:
            return self.given_name
        if self.is_an_address:
            return str(urlsplit(self.target).netloc.rpartition("@")[2])
        if not isinstance(self.target, list | tuple):
            return str(getattr(self.target, "name", ""))
        words = (str(word) for word in self.target[:2])
        return " ".join(Path(word).name for word in words if not word.startswith("-"))


def is_an_address(target: Any) -> bool:
    return isinstance(target, str) and target.lower().startswith(("http://", "https://"))


def names_a_file(target: Any) -> bool:
    if not isinstance(target, str | Path) or is_an_address(target):
        return False
    is_one_path = " " not in str(target) or os.path.isfile(target)  # noqa: PTH113 (never raises)
    return str(target).lower().endswith(".json") and is_one_path


def servers_in(path: Path, problems: list[str]) -> list[Server]:
    """Read the file that editors and chat apps use. Faulty entries are added to `problems`."""
    data = read_data(path.expanduser())
    entries = data.get("mcpServers", data.get("servers")) if isinstance(data, dict) else None
    if not (isinstance(entries, dict) and entries):
        raise McpError(
            Phrase('{path} must list its servers by name, under "mcpServers".', path=path)
        )
    servers = []
    for name, entry in entries.items():
        try:
            servers.append(_read_entry(name, entry))
        except McpError as error:
            problems.append(
                Phrase(
                    "The MCP server {server} in {path} cannot be used. {cause}",
                    server=name,
                    path=path,
                    cause=error,
                )
            )
    return servers


def _read_entry(name: str, entry: Any) -> Server:
    match entry:
        case {"disabled": True}:
            raise McpError(Phrase("It is disabled."))
        case {"command": str(command)} if isinstance(entry.get("args", []), list):
            target: Any = [_expand_variables(word) for word in [command, *entry.get("args", [])]]
        case {"url": str(url)} | {"serverUrl": str(url)} | {"httpUrl": str(url)}:
            target = _expand_variables(url)
        case _:
            raise McpError(Phrase('It needs a "command" with a list of "args", or a "url".'))
    env = _strings_under(entry, "env")
    headers = _strings_under(entry, "headers")
    folder = _expand_variables(entry["cwd"]) if entry.get("cwd") else None
    return Server(target, env, headers, name, folder, uses_sse=entry.get("type") == "sse")


def _strings_under(entry: dict[str, Any], key: str) -> dict[str, str]:
    values = entry.get(key) or {}
    if not isinstance(values, dict):
        raise McpError(Phrase('It needs names with their values under "{key}".', key=key))
    return {name: _expand_variables(value) for name, value in values.items()}


def _expand_variables(value: object) -> str:
    """Fill in ${NAME} and ${NAME:-default}, from the environment or `.env`."""

    def value_of(variable: re.Match[str]) -> str:
        name, default = variable.groups()
        found = Settings().other(name)
        if not found and default is None:
            raise McpError(Phrase("It uses the variable {name}, which is not set.", name=name))
        return found or default

    return _VARIABLE.sub(value_of, str(value).lower() if isinstance(value, bool) else str(value))
