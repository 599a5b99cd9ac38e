"""A flow's variables: each node's latest output, and the changes that injectors have made.

Each branch works on its own copy. When branches join, their changes are applied again in the order
of their edges, so the result never depends on which branch was quicker.
"""

import json
from collections.abc import Collection
from copy import copy, deepcopy
from typing import Any, NamedTuple

from agentkit.core import Json, Phrase
from agentkit.flows.binding import Path, as_text, follow, key_in
from agentkit.flows.errors import FlowError

MAX_VALUE_CHARS = 1_000_000


class Change(NamedTuple):
    operate: str  # "output", or an injector's "assign" or "append"
    path: Path
    value: Any


class Variables:
    def __init__(self, var_nodes: Collection[str]) -> None:
        self._var_nodes = var_nodes
        self._outputs: Json = {}
        self._injected: list[Change] = []  # applied to a node's config after it is bound
        self._changes: list[Change] = []  # since this branch began

    def __getitem__(self, path: Path) -> Any:
        """Return the value at a path. A node that has not run, or was skipped, gives null."""
        return deepcopy(follow(self._outputs.get(path[0]), path))

    def is_variable(self, node: str) -> bool:
        """Say whether this is a var node that has already run."""
        return node in self._var_nodes and node in self._outputs

    def change(self, change: Change) -> None:
        node = change.path[0]
        if change.operate == "output":
            self._outputs[node] = change.value
        elif self.is_variable(node):
            self._outputs[node] = checked_json(_changed(self._outputs[node], change))
        else:
            self._injected.append(change)
        self._changes.append(change)

    def with_injections(self, node: str, config: Any) -> Any:
        for change in self._injected:
            if change.path[0] == node:
                config = _changed(config, change)
        return config

    def for_branch(self) -> "Variables":
        branch = copy(self)
        branch._outputs = dict(self._outputs)
        branch._injected = list(self._injected)
        branch._changes = []
        return branch

    def join(self, branch: "Variables") -> None:
        for change in branch._changes:
            self.change(change)


def checked_json(value: Any) -> Any:
    """Return a JSON copy of limited size, so that a loop that doubles a text cannot fill memory."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise FlowError(Phrase("A node's values must be JSON. {cause}.", cause=error)) from None
    if len(text) > MAX_VALUE_CHARS:
        raise FlowError(
            Phrase(
                "A value has grown past the limit of {limit} characters.",
                limit=f"{MAX_VALUE_CHARS:,}",
            )
        )
    return json.loads(text)


def _changed(old: Any, change: Change, depth: int = 1) -> Any:
    """Return a changed copy, because other branches still hold the old value."""
    if depth == len(change.path):
        return change.value if change.operate == "assign" else _appended(old, change)
    new = {} if old is None else copy(old)
    key = change.path[depth]
    if isinstance(new, dict):
        new.setdefault(key, None)
    key = key_in(new, key, ".".join(change.path[:depth]))
    new[key] = _changed(new[key], change, depth + 1)
    return new


def _appended(old: Any, change: Change) -> Any:
    if old is None or isinstance(old, list):
        return (old or []) + (change.value if isinstance(change.value, list) else [change.value])
    if isinstance(old, str):
        return old + as_text(change.value)
    if isinstance(old, dict) and isinstance(change.value, dict):
        return old | change.value
    raise FlowError(
        Phrase(
            "{path} is {value}, so the new value cannot be appended to it.",
            path=".".join(change.path),
            value=as_text(old)[:60],
        )
    )
