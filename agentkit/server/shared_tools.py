"""The service's tools. They are stored in the database, so every worker sees a change at once."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from agentkit.core import Json, Phrase, Tool, ToolError
from agentkit.sessions import Conflict, NotFound
from agentkit.sessions.database import Database
from agentkit.sessions.tables import tools
from agentkit.storage.replies import digest
from agentkit.tools import http_tool, script_tool
from agentkit.tools.plugins.exchange import check_address

MAX_TOOLS = 128  # the most that model providers accept


class Forbidden(ValueError):
    """The operator has not allowed what the caller asked for."""


class SharedTools:
    """The tools that the operator gave the service, with the changes that callers have made.

    A caller's tool is described by a definition, as JSON text. For an operator's tool, that text is
    empty. An allowed host with no port allows every port.
    """

    def __init__(
        self, database: Database, operators_tools: Sequence[Tool], allowed_hosts: Sequence[str]
    ) -> None:
        self._database = database
        self._operators_tools = {tool.name: tool for tool in operators_tools}
        self._allowed_hosts = {host.lower() for host in allowed_hosts}

    def current(self) -> dict[str, Tool]:
        return {name: self._tool(name, text) for name, text in self._definitions().items()}

    def offer(self) -> list[Json]:
        """List the current tools with their versions. A run keeps this list until it ends."""
        return [
            {"spec": self._tool(name, text).spec, "version": digest(text)}
            for name, text in self._definitions().items()
        ]

    def for_run(self, offer: Sequence[Json]) -> list[Tool]:
        """Return the tools of an offer.

        Each call checks its tool's version again, so an approval never passes to a replacement.
        """
        definitions = self._definitions()
        offered = []
        for item in offer:
            name, version = item["spec"]["name"], item["version"]
            call = partial(self._call, name, version)
            if name in definitions and digest(definitions[name]) == version:
                offered.append(replace(self._tool(name, definitions[name]), function=call))
            else:  # the model still sees this tool, but calling it gives an error
                offered.append(Tool(**item["spec"], function=call, repeatable=True))
        return offered

    def add(self, definition: Json) -> Tool:
        """Add a caller's tool or, given only a name, restore an operator's tool."""
        name = definition["name"]
        if "url" in definition:
            check_address(definition["url"], "url")
        if not self._is_allowed(definition):
            raise Forbidden(
                "url: its host is not allowed. The operator can add it with --allow-host."
            )
        is_restored = definition.keys() == {"name"} and name in self._operators_tools
        if not (is_restored or "script" in definition or "url" in definition):
            raise ValueError("script: a tool needs either a script or a url.")
        tool = self._tool(name, "" if is_restored else json.dumps(definition))
        if len(self._definitions()) >= MAX_TOOLS:
            raise Conflict(f"There are already {MAX_TOOLS} tools. Delete one first.")

        name_is_taken = Conflict(f"name: there is already a tool named {name!r}. Delete it first.")
        with self._database.writing() as db:
            row = db.execute(select(tools).where(tools.c.name == name).with_for_update()).first()
            exists = self._is_usable(row.definition) if row else name in self._operators_tools
            if exists:
                raise name_is_taken
            try:
                if row:
                    db.execute(delete(tools).where(tools.c.name == name))
                if not is_restored:
                    db.execute(insert(tools).values(name=name, definition=definition))
            except IntegrityError:  # another worker has just taken the name
                raise name_is_taken from None
        return tool

    def remove(self, name: str) -> None:
        if name not in self.current():
            raise NotFound(f"There is no tool {name!r:.70}.")
        with self._database.writing() as db:
            db.execute(delete(tools).where(tools.c.name == name))
            if name in self._operators_tools:
                db.execute(insert(tools).values(name=name, definition=None))

    def _is_allowed(self, definition: Json) -> bool:
        if "url" not in definition:
            return True
        parts = urlsplit(definition["url"])
        port = parts.port or (443 if parts.scheme == "https" else 80)
        return bool({parts.hostname, f"{parts.hostname}:{port}"} & self._allowed_hosts)

    def _is_usable(self, definition: Json | None) -> bool:
        """Say whether this worker may offer a stored definition.

        Another worker, or this one before a restart, may have allowed other hosts.
        """
        return definition is not None and self._is_allowed(definition)

    def _definitions(self) -> dict[str, str]:
        """Return the definition of each current tool, by the tool's name."""
        with self._database.reading() as db:
            rows = db.execute(select(tools).order_by(tools.c.name)).all()
        removed = {row.name for row in rows if row.definition is None}
        definitions = {name: "" for name in self._operators_tools if name not in removed}
        for row in rows:
            if self._is_usable(row.definition):
                definitions[row.name] = json.dumps(row.definition)
        return definitions

    def _tool(self, name: str, definition: str) -> Tool:
        return _build_tool(definition) if definition else self._operators_tools[name]

    def _call(self, name: str, version: str, /, **args: Any) -> Any:
        definition = self._definitions().get(name)
        if definition is None or digest(definition) != version:
            raise ToolError(Phrase("The tool {name} has been removed or replaced.", name=name))
        return self._tool(name, definition).function(**args)


@lru_cache(maxsize=8 * MAX_TOOLS)
def _build_tool(definition: str) -> Tool:
    options = json.loads(definition)
    if "url" in options:
        return http_tool(**options)
    return script_tool(code=options.pop("script"), **options)
