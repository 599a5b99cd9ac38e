"""The Plugin class, and how a plugin is read from JSON or YAML data."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from agentkit.core import Json, Phrase, Tool
from agentkit.host.datafiles import suggest_name
from agentkit.tools.plugins.auth import ApiKey, Auth, Bearer, OAuth
from agentkit.tools.plugins.exchange import check_address
from agentkit.tools.plugins.http import http_tool
from agentkit.tools.registry import Registry
from agentkit.tools.scripts import script_tool

NAME = re.compile(r"[\w-]{1,60}")
MAX_TIMEOUT_SECONDS = 600


class Fields(NamedTuple):
    """The fields that one kind of object in a plugin's file may have, with their types."""

    required: Json
    optional: Json


_PLUGIN = Fields({"tools": dict}, {"name": str, "description": str, "server": str, "auth": dict})
_ANY_TOOL: Json = {"description": str, "parameters": dict, "needs_approval": bool}
_SCRIPT_TOOL = Fields({"script": str}, _ANY_TOOL)
_HTTP_TOOL = Fields(
    {"path": str}, _ANY_TOOL | {"method": str, "timeout": int | float, "form": bool}
)
_AUTH_TYPES: dict[str, tuple[Callable[..., Auth], Fields]] = {
    "api_key": (ApiKey, Fields({"env": str}, {"header": str, "query": str})),
    "bearer": (Bearer, Fields({"env": str}, {})),
    "oauth": (
        OAuth,
        Fields({"token_url": str, "client_id_env": str, "client_secret_env": str}, {"scope": str}),
    ),
}
_TYPE_NAMES = {
    str: Phrase("text"),
    dict: Phrase("an object"),
    bool: Phrase("true or false"),
    int | float: Phrase("a number"),
}


class Plugin:
    """A named group of tools. Iterating gives them, so `Run(react, task, tools=plugin)` works."""

    def __init__(self, name: str, tools: Iterable[Tool | Callable[..., Any]]) -> None:
        if not NAME.fullmatch(name):
            raise ValueError(
                Phrase(
                    "{name} cannot be a plugin's name. Use only letters, digits, _ and -.",
                    name=repr(name),
                )
            )
        self.name = name
        self.tools = [replace(tool, name=f"{name}.{tool.name}") for tool in Registry(tools)]

    def __iter__(self) -> Iterator[Tool]:
        return iter(self.tools)

    def __repr__(self) -> str:
        return f"<Plugin with {', '.join(tool.name for tool in self)}>"

    @classmethod
    def from_dict(cls, data: Any, name: str = "") -> "Plugin":
        if isinstance(data, dict) and isinstance(data.get("tools"), list):
            data = data | {"tools": _by_name(data["tools"])}
        _check_fields(data, _PLUGIN)
        auth = _auth_from(data.get("auth"))
        tools = []
        for tool_name, details in data["tools"].items():
            try:
                tools.append(_tool_from(tool_name, details, data.get("server", ""), auth))
            except ValueError as error:
                raise ValueError(
                    Phrase("Tool {name}: {problem}", name=repr(tool_name), problem=error)
                ) from None
        return cls(name or data.get("name", ""), tools)


def _by_name(tools: list[Any]) -> Json:
    """Turn a list of tools, each with a "name", into the usual object of tools by name."""
    by_name = {}
    for tool in tools:
        details = dict(tool) if isinstance(tool, dict) else {}
        name = str(details.pop("name", ""))
        by_name[name] = details
    return by_name


def _tool_from(name: str, data: Any, server: str, auth: Auth | None) -> Tool:
    """Make a script tool if the data has a `script`, and otherwise an HTTP tool on `server`."""
    if not NAME.fullmatch(name):
        raise ValueError(Phrase("name must be 1 to 60 letters, digits, _ and -."))
    is_script = isinstance(data, dict) and "script" in data
    _check_fields(data, _SCRIPT_TOOL if is_script else _HTTP_TOOL)
    options = {key: value for key, value in data.items() if key not in ("script", "path")}
    if is_script:
        return script_tool(name, data["script"], **options)
    check_address(server, "server")
    if not 0 < options.get("timeout", 1) <= MAX_TIMEOUT_SECONDS:
        raise ValueError(
            Phrase("timeout must be above 0, and {limit} s at most.", limit=MAX_TIMEOUT_SECONDS)
        )
    return http_tool(name, f"{server.rstrip('/')}/{data['path'].lstrip('/')}", auth=auth, **options)


def _auth_from(data: Json | None) -> Auth | None:
    if data is None:
        return None
    options = dict(data)
    type_name = str(options.pop("type", None))
    if type_name not in _AUTH_TYPES:
        advice = suggest_name(type_name, _AUTH_TYPES)
        raise ValueError(
            Phrase(
                "auth has the unknown type {name}. {advice}", name=repr(type_name), advice=advice
            )
        )
    auth_class, fields = _AUTH_TYPES[type_name]
    _check_fields(options, fields)
    return auth_class(**options)


def _check_fields(data: Any, fields: Fields) -> None:
    types = fields.required | fields.optional
    if not isinstance(data, dict):
        raise ValueError(
            Phrase("It must be an object, with fields such as {names}.", names=", ".join(types))
        )
    for name, value in data.items():
        if name not in types:
            advice = suggest_name(name, types)
            raise ValueError(
                Phrase("There is no field {name}. {advice}", name=repr(name), advice=advice)
            )
        if not isinstance(value, types[name]):
            raise ValueError(
                Phrase("{name} must be {expected}.", name=name, expected=_TYPE_NAMES[types[name]])
            )
    for name in fields.required:
        if name not in data:
            raise ValueError(Phrase("The field {name} is missing.", name=repr(name)))
