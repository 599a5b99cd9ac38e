"""A plugin, and how one is written as JSON or YAML."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from agentkit.core import Json, Tool
from agentkit.host.datafiles import nearest
from agentkit.tools.plugins.auth import ApiKey, Auth, Bearer, OAuth
from agentkit.tools.plugins.exchange import check_address
from agentkit.tools.plugins.http import http_tool
from agentkit.tools.registry import Registry
from agentkit.tools.scripts import script_tool

NAME = re.compile(r"[\w-]{1,60}")
# For each kind of object: its fields' types. Those in capitals are required.
_PLUGIN: Json = {"name": str, "description": str, "server": str, "auth": dict, "TOOLS": dict}
_ANY_TOOL: Json = {"description": str, "parameters": dict, "needs_approval": bool}
_SCRIPT = _ANY_TOOL | {"SCRIPT": str}
_HTTP = _ANY_TOOL | {"PATH": str, "method": str, "timeout": int | float, "form": bool}
_AUTHS: dict[str, tuple[Callable[..., Auth], Json]] = {
    "api_key": (ApiKey, {"ENV": str, "header": str, "query": str}),
    "bearer": (Bearer, {"ENV": str}),
    "oauth": (
        OAuth,
        {"TOKEN_URL": str, "CLIENT_ID_ENV": str, "CLIENT_SECRET_ENV": str, "scope": str},
    ),
}


class Plugin:
    """Iterate over it for its tools, each named `plugin.tool`: `Run(react, task, tools=plugin)`."""

    def __init__(self, name: str, tools: Iterable[Tool | Callable[..., Any]]) -> None:
        if not NAME.fullmatch(name):
            raise ValueError(f"A plugin's name has only letters, digits, _ and -, unlike {name!r}.")
        self.name = name
        self.tools = [replace(tool, name=f"{name}.{tool.name}") for tool in Registry(tools)]

    def __iter__(self) -> Iterator[Tool]:
        return iter(self.tools)

    def __repr__(self) -> str:
        return f"<Plugin with {', '.join(tool.name for tool in self)}>"

    @classmethod
    def from_dict(cls, data: Any, name: str = "") -> "Plugin":
        if isinstance(data, dict) and isinstance(data.get("tools"), list):  # each with its "name"
            listed = [dict(each) if isinstance(each, dict) else {} for each in data["tools"]]
            data = data | {"tools": {str(each.pop("name", "")): each for each in listed}}
        _check_fields(data, _PLUGIN)
        auth, tools = _auth_from(data.get("auth")), []
        for tool_name, details in data["tools"].items():
            try:
                tools.append(tool_from_dict(tool_name, details, data.get("server", ""), auth))
            except ValueError as error:
                raise ValueError(f"Tool {tool_name!r}: {error}") from None
        return cls(name or data.get("name", ""), tools)


def tool_from_dict(name: str, data: Any, server: str = "", auth: Auth | None = None) -> Tool:
    """A script tool if it has a `script`, and else an HTTP tool on `server`."""
    if not NAME.fullmatch(name):
        raise ValueError("name must be 1 to 60 letters, digits, _ and -.")
    is_script = isinstance(data, dict) and "script" in data
    _check_fields(data, _SCRIPT if is_script else _HTTP)
    options = {key: value for key, value in data.items() if key not in ("script", "path")}
    if is_script:
        return script_tool(name, data["script"], **options)
    check_address(server, "server")
    if not 0 < options.get("timeout", 1) <= 600:
        raise ValueError("timeout must be above 0, and 600 s at most.")
    return http_tool(name, f"{server.rstrip('/')}/{data['path'].lstrip('/')}", auth=auth, **options)


def _auth_from(data: Json | None) -> Auth | None:
    if data is None:
        return None
    kind, options = str(data.get("type")), {key: v for key, v in data.items() if key != "type"}
    if kind not in _AUTHS:
        raise ValueError(f"auth has the unknown type {kind!r}. {nearest(kind, _AUTHS)}")
    make, fields = _AUTHS[kind]
    _check_fields(options, fields)
    return make(**options)


def _check_fields(data: Any, fields: Json) -> None:
    types = {name.lower(): kind for name, kind in fields.items()}
    if not isinstance(data, dict):
        raise ValueError(f"It must be an object, with fields such as {', '.join(types)}.")
    for name, value in data.items():
        if name not in types:
            raise ValueError(f"There is no field {name!r}. {nearest(name, types)}")
        if not isinstance(value, types[name]):
            wanted = {str: "text", dict: "an object", bool: "true or false"}.get(types[name])
            raise ValueError(f"{name} must be {wanted or 'a number'}.")
    if missing := [name.lower() for name in fields if name.isupper() and name.lower() not in data]:
        raise ValueError(f"The field {missing[0]!r} is missing.")
