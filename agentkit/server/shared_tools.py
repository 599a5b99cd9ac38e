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
from agentkit.tools import http_tool, script_tool
from agentkit.tools.plugins.exchange import check_address

MOST_TOOLS = 128  # as many as providers take


class Forbidden(ValueError):
    """The operator has not allowed that."""


class SharedTools:
    def __init__(
        self, database: Database, own: Sequence[Tool], allowed_hosts: Sequence[str]
    ) -> None:
        """`own` are the operator's. A host may be given with a port, or allows any."""
        self._database, self._own = database, {tool.name: tool for tool in own}
        self._allowed_hosts = {host.lower() for host in allowed_hosts}

    def current(self) -> dict[str, Tool]:
        with self._database.reading() as db:
            rows = db.execute(select(tools).order_by(tools.c.name)).all()
        removed = {row.name for row in rows if row.definition is None}
        # Another worker, or this one before a restart, may have allowed other hosts.
        added = [
            row.definition for row in rows if row.definition and self._is_allowed(row.definition)
        ]
        own = {name: tool for name, tool in self._own.items() if name not in removed}
        return own | {each["name"]: _built(json.dumps(each)) for each in added}

    def for_run(self, specs: Sequence[Json] | None = None) -> list[Tool]:
        """A run is told of the tools that there were when it began, and each call looks again."""
        current = self.current()
        listed = [tool.spec for tool in current.values()] if specs is None else specs
        return [self._checked_at_each_call(spec, current.get(spec["name"])) for spec in listed]

    def add(self, definition: Json) -> Tool:
        name = definition["name"]
        if "url" in definition:
            check_address(definition["url"], "url")
        if not self._is_allowed(definition):
            raise Forbidden(
                "url: its host is not allowed. The operator can add it with --allow-host."
            )
        is_restored = not definition.keys() & {"script", "url"}
        if is_restored and name not in self._own:
            raise ValueError("script: a tool needs either a script or a url.")
        tool = self._own[name] if is_restored else _built(json.dumps(definition))
        if name in (current := self.current()):
            raise Conflict(f"name: there is already a tool named {name!r}. Delete it first.")
        if len(current) >= MOST_TOOLS:
            raise Conflict(f"There are already {MOST_TOOLS} tools. Delete one first.")
        with self._database.writing() as db:
            db.execute(delete(tools).where(tools.c.name == name))
            try:
                if not is_restored:
                    db.execute(insert(tools).values(name=name, definition=definition))
            except IntegrityError:
                raise Conflict(f"name: another caller has just added {name!r}.") from None
        return tool

    def remove(self, name: str) -> None:
        if name not in self.current():
            raise NotFound(f"There is no tool {name!r:.70}.")
        with self._database.writing() as db:
            db.execute(delete(tools).where(tools.c.name == name))
            if name in self._own:
                db.execute(insert(tools).values(name=name, definition=None))

    def _is_allowed(self, definition: Json) -> bool:
        if "url" not in definition:
            return True
        parts = urlsplit(definition["url"])
        port = parts.port or (443 if parts.scheme == "https" else 80)
        return bool({parts.hostname, f"{parts.hostname}:{port}"} & self._allowed_hosts)

    def _checked_at_each_call(self, spec: Json, tool: Tool | None) -> Tool:
        if tool and tool.spec == spec:
            return replace(tool, function=partial(self._call, tool.name, tool))
        return Tool(**spec, function=partial(self._call, spec["name"], None), repeatable=True)

    def _call(self, name: str, tool: Tool | None, /, **args: Any) -> Any:
        if tool is None or self.current().get(name) is not tool:
            raise ToolError(f"The tool {name} has been removed or replaced.")
        return tool.function(**args)


@lru_cache(maxsize=8 * MOST_TOOLS)
def _built(definition: str) -> Tool:
    options = json.loads(definition)
    if "url" in options:
        return http_tool(**options)
    return script_tool(code=options.pop("script"), **options)
