"""The executor checks a call's arguments, runs the tool, and limits how long it may take."""

import re
import time
from concurrent.futures import wait
from copy import deepcopy
from dataclasses import replace
from threading import get_ident
from typing import Any

from agentkit.core import Json, Phrase, Result, Tool, ToolError, join_phrases, message_of
from agentkit.core.errors import OutcomeUnknown
from agentkit.core.result import excerpt_of
from agentkit.core.threads import in_background
from agentkit.host.browser import NotInBrowser
from agentkit.host.keys import hide_keys
from agentkit.host.watchdog import Stuck, watchdog
from agentkit.tools.descriptions import signature
from agentkit.tools.registry import Registry
from agentkit.tools.results import as_json, error_text, result_of
from agentkit.tools.state import changes_between, with_changes

THREAD_ADVICE = Phrase(
    "A tool runs on a thread of its own, so make what it needs inside it. "
    "To share a SQLite connection, open it with sqlite3.connect(..., check_same_thread=False)."
)
# sqlite3, signal and asyncio have no exception type for this, so their messages must tell.
_WRONG_THREAD = re.compile("(same|main|different|another|loop in) thread")


class Executor:
    def __init__(self, registry: Registry, state: Json | None = None) -> None:
        self.registry = registry
        self.initial_state = state or {}

    def check(self, name: str, args: Any) -> Tool:
        """Return the tool, or raise a ToolError that tells the model how to correct its call."""
        tool = self.registry.get(name)
        if tool is None:
            problem = Phrase(
                "There is no tool named {name}. The tools are: {names}.",
                name=repr(name),
                names=", ".join(known.name for known in self.registry) or Phrase("none"),
            )
            raise ToolError(_for_the_model(problem))
        try:
            if not isinstance(args, dict):
                raise ToolError(Phrase("they were cut off, or are not a JSON object"))
            _arguments_for(tool, args)
        except ToolError as error:
            problem = Phrase(
                "Wrong arguments for {name} ({cause}). Use {signature}.",
                name=name,
                cause=error,
                signature=signature(tool.spec),
            )
            raise ToolError(_for_the_model(problem)) from None
        return tool

    def execute(self, tool: Tool, args: Json, changes: list[Json]) -> Result:
        """Run the tool and return its result. A failure is returned as a result too."""
        state = with_changes(self.initial_state, changes) if tool.uses_state else {}
        waiting_thread = get_ident()

        def call() -> Result:
            if get_ident() == waiting_thread:  # there are no threads, so nobody else can time it
                return _call_under_a_watchdog(tool, args, state)
            return _call(tool, args, state)

        start = time.perf_counter()
        future = in_background(call)
        has_finished = wait([future], tool.timeout).done
        seconds = round(time.perf_counter() - start, 3)
        if not has_finished:
            return _unknown_outcome(tool, _timed_out(tool), seconds)
        error = future.exception()
        if isinstance(error, NotInBrowser):
            raise error
        if isinstance(error, OutcomeUnknown):
            return _unknown_outcome(tool, _for_the_model(message_of(error)), seconds)
        if isinstance(error, Exception | SystemExit):
            return Result(_for_the_model(error_text(_cause_of(error))), True, seconds)
        result = future.result()  # this raises a KeyboardInterrupt, which is for the whole run
        return replace(
            result,
            text=hide_keys(result.text),
            value=hide_keys(result.value),
            changes=hide_keys(result.changes),
            traffic=hide_keys(result.traffic),
            seconds=seconds,
            never_cut=tool.never_cut,
        )


def _for_the_model(message: str) -> str:
    """Hide the keys in an error's message, and shorten it if it is too long for a prompt."""
    return excerpt_of(hide_keys(message))  # in this order, or half of a key might be left


def _cause_of(error: BaseException) -> str:
    if isinstance(error, ToolError):
        return message_of(error)
    cause = Phrase("{type}: {message}", type=type(error).__name__, message=error)
    if _WRONG_THREAD.search(str(error)):
        return join_phrases([cause, THREAD_ADVICE])
    return cause


def _timed_out(tool: Tool) -> Phrase:
    template = Phrase("{name} timed out after {seconds} s.")
    return Phrase(template, name=tool.name, seconds=f"{tool.timeout:g}")


def _unknown_outcome(tool: Tool, cause: str, seconds: float) -> Result:
    text = error_text(cause)
    if not tool.repeatable:
        text = join_phrases([text, Phrase("Its outcome is unknown: it may still do its work.")])
    return Result(text, True, seconds, outcome_unknown=True)


def _arguments_for(tool: Tool, args: Json) -> Json:
    args = deepcopy(args)  # the tool may change them, and the log holds the original
    return tool.convert(args) if tool.convert else args


def _call_under_a_watchdog(tool: Tool, args: Json, state: Json) -> Result:
    deadline = time.monotonic() + tool.timeout
    try:
        with watchdog(tool.timeout, lambda: time.monotonic() > deadline):
            return _call(tool, args, state)
    except Stuck:
        raise OutcomeUnknown(_timed_out(tool)) from None


def _call(tool: Tool, args: Json, state: Json) -> Result:
    # The tool changes a copy of the state, so a tool that fails half way has changed nothing.
    new_state = deepcopy(state)
    if tool.uses_state:
        value = tool.function(**_arguments_for(tool, args), state=new_state)
    else:
        value = tool.function(**_arguments_for(tool, args))
    return replace(result_of(value), changes=changes_between(state, as_json(new_state)))
