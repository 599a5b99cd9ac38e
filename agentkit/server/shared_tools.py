"""The service's tools. They are kept in the database, so every worker sees a change at once."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any
from urllib.parse import urlsplit

from sqlalchemy import delete, insert, select
from sqlalchemy.exc import IntegrityError

from agentkit.core import Json, Tool, ToolError
from agentkit.sessions import Conflict, NotFound
from agentkit.sessions.database import Database
from agentkit.sessions.tables import tools
from agentkit.storage.replies import digest
from agentkit.tools import http_tool, script_tool
from agentkit.tools.plugins.exchange import check_address

MAX_TOOLS = 128  # as many as providers take


class Forbidden(ValueError):
    """The operator has not allowed that."""


class SharedTools:
    def __init__(
        self, database: Database, operators_tools: Sequence[Tool], allowed_hosts: Sequence[str]
    ) -> None:
        """`own` are the operator's. A host may be given with a port, or allows any."""
        self._database, self._operators_tools = (
            database,
            {tool.name: tool for tool in operators_tools},
        )
        self._allowed_hosts = {host.lower() for host in allowed_hosts}

    def current(self) -> dict[str, Tool]:
        return {name: self._tool(name, text) for name, text in self._definitions().items()}

    def offer(self) -> list[Json]:
        """The tools as they are now. A run keeps this, and is told of these to its end."""
        return [
            {"spec": self._tool(name, text).spec, "version": digest(text)}
            for name, text in self._definitions().items()
        ]

    def for_run(self, offer: Sequence[Json]) -> list[Tool]:
        """Each call looks again, so that an approval never passes to a tool's replacement."""
        definitions, listed = self._definitions(), []
        for each in offer:
            name, version = each["spec"]["name"], each["version"]
            call = partial(self._call, name, version)
            if name in definitions and digest(definitions[name]) == version:
                listed.append(replace(self._tool(name, definitions[name]), function=call))
            else:
                listed.append(Tool(**each["spec"], function=call, repeatable=True))
        return listed

    def add(self, definition: Json) -> Tool:
        name = definition["name"]
        if "url" in definition:
            check_address(definition["url"], "url")
        if not self._is_allowed(definition):
            raise Forbidden(
                "url: its host is not allowed. The operator can add it with --allow-host."
            )
        is_restored = definition.keys() == {"name"} and name in self._operators_tools
        if not (is_restored or definition.keys() & {"script", "url"}):
            raise ValueError("script: a tool needs either a script or a url.")
        tool = self._tool(name, "" if is_restored else json.dumps(definition))
        taken = Conflict(f"name: there is already a tool named {name!r}. Delete it first.")
        if len(self._definitions()) >= MAX_TOOLS:
            raise Conflict(f"There are already {MAX_TOOLS} tools. Delete one first.")
        with self._database.writing() as db:
            old = db.execute(select(tools).where(tools.c.name == name).with_for_update()).first()
            if (
                (old.definition and self._is_allowed(old.definition))
                if old
                else name in self._operators_tools
            ):
                raise taken
            try:
                if old:
                    db.execute(delete(tools).where(tools.c.name == name))
                if not is_restored:
                    db.execute(insert(tools).values(name=name, definition=definition))
            except IntegrityError:
                raise taken from None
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

    def _definitions(self) -> dict[str, str]:
        """Each tool's, as JSON text. The operator's have none."""
        with self._database.reading() as db:
            rows = db.execute(select(tools).order_by(tools.c.name)).all()
        removed = {row.name for row in rows if row.definition is None}
        # Another worker, or this one before a restart, may have allowed other hosts.
        added = [row for row in rows if row.definition and self._is_allowed(row.definition)]
        operators_tools = {name: "" for name in self._operators_tools if name not in removed}
        return operators_tools | {row.name: json.dumps(row.definition) for row in added}

    def _tool(self, name: str, definition: str) -> Tool:
        return _build_tool(definition) if definition else self._operators_tools[name]

    def _call(self, name: str, version: str, /, **args: Any) -> Any:
        definition = self._definitions().get(name)
        if digest(definition) != version:
            raise ToolError(f"The tool {name} has been removed or replaced.")
        return self._tool(name, definition or "").function(**args)


@lru_cache(maxsize=8 * MAX_TOOLS)
def _build_tool(definition: str) -> Tool:
    options = json.loads(definition)
    if "url" in options:
        return http_tool(**options)
    return script_tool(code=options.pop("script"), **options)
