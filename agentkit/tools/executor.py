"""The executor: checks a call's arguments, runs the tool, and limits its time."""

import re
import time
from concurrent.futures import wait
from copy import deepcopy
from dataclasses import replace
from typing import Any

from agentkit.core import Json, Result, Tool, ToolError
from agentkit.core.errors import OutcomeUnknown
from agentkit.core.result import excerpt_of
from agentkit.core.threads import in_background
from agentkit.host.keys import hide_keys
from agentkit.tools.registry import Registry, signature
from agentkit.tools.results import as_json, result_of
from agentkit.tools.state import changes_between, with_changes

THREAD_ADVICE = (
    "A tool runs on a thread of its own, so make what it needs inside it. "
    "To share a SQLite connection, open it with sqlite3.connect(..., check_same_thread=False)."
)


class Executor:
    def __init__(self, registry: Registry, state: Json | None = None) -> None:
        self.registry = registry
        self.initial_state = state or {}

    def check(self, name: str, args: Any) -> Tool:
        """Return the tool, or raise a ToolError from which a model can mend its call."""
        if (tool := self.registry.get(name)) is None:
            names = ", ".join(tool.name for tool in self.registry) or "none"
            raise ToolError(
                _for_the_model(f"There is no tool named {name!r}. The tools are: {names}.")
            )
        try:
            if not isinstance(args, dict):
                raise ToolError("they were cut off, or are not a JSON object")
            _arguments_for(tool, args)
        except ToolError as error:
            advice = f"Wrong arguments for {name} ({error}). Use {signature(tool.spec)}."
            raise ToolError(_for_the_model(advice)) from None
        return tool

    def execute(self, tool: Tool, args: Json, changes: list[Json]) -> Result:
        state = with_changes(self.initial_state, changes) if tool.uses_state else {}
        began = time.perf_counter()
        future = in_background(lambda: _call(tool, args, state))
        finished = wait([future], tool.timeout).done
        seconds = round(time.perf_counter() - began, 3)
        if not finished:
            return _unknown_outcome(
                tool, f"{tool.name} timed out after {tool.timeout:g} s.", seconds
            )
        if isinstance(error := future.exception(), OutcomeUnknown):
            return _unknown_outcome(tool, _for_the_model(str(error)), seconds)
        if error:
            if not isinstance(error, Exception | SystemExit):
                raise error  # an interrupt is meant for the whole run
            return Result(_for_the_model(f"Error: {_cause_of(error)}"), True, seconds)
        result = future.result()
        names = ("text", "value", "changes", "traffic")
        hidden: Json = {name: hide_keys(getattr(result, name)) for name in names}
        return replace(result, seconds=seconds, never_cut=tool.never_cut, **hidden)


def _for_the_model(error: str) -> str:
    """Prepare an error's message for the model, which is the one that reads it."""
    return excerpt_of(hide_keys(error))  # in this order, or half of a key might be left


def _cause_of(error: BaseException) -> str:
    if isinstance(error, ToolError):
        return str(error)
    is_about_threads = re.search("(same|main|different|another|loop in) thread", str(error))
    return f"{type(error).__name__}: {error}" + f" {THREAD_ADVICE}" * bool(is_about_threads)


def _unknown_outcome(tool: Tool, cause: str, seconds: float) -> Result:
    warning = "" if tool.repeatable else " Its outcome is unknown: it may still do its work."
    return Result(f"Error: {cause}{warning}", True, seconds, outcome_unknown=True)


def _arguments_for(tool: Tool, args: Json) -> Json:
    args = deepcopy(args)  # the log holds the original
    return tool.convert(args) if tool.convert else args


def _call(tool: Tool, args: Json, state: Json) -> Result:
    # The tool changes a copy, so one that fails half way has changed nothing.
    draft = deepcopy(state)
    value = tool.function(
        **_arguments_for(tool, args), **({"state": draft} if tool.uses_state else {})
    )
    return replace(result_of(value), changes=changes_between(state, as_json(draft)))
