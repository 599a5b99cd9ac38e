"""A Python session in the sandbox, which stops at each call of a tool and hands that call out.

It has no clock, files or chance of its own, so the same code and results lead to the same calls.
A run therefore resumes by running its code again, and no interpreter is ever read from a file.
"""

import keyword
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from agentkit.core import Call, Json, Result, Tool, ToolError
from agentkit.core.result import excerpt_of
from agentkit.tools import sandbox
from agentkit.tools.registry import describe
from agentkit.tools.results import as_text

MAX_CALLS = 50  # in one script
FINAL_ANSWER = "final_answer"
_NO_CLOCK_OR_RANDOMNESS: Json = {
    "datetime": "call_host",
    "sleep": "zero",
    "random_start": {"seed": 0},
}


class Ended(NamedTuple):
    shown: str  # what it printed, and then its last value or its error
    error: bool = False
    answer: str | None = None  # what it gave to final_answer


class Interpreter:
    """Between two steps it is only bytes, so a run that waits for a person holds no process."""

    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools: dict[str, Tool] = {}
        for tool in tools:
            name = re.sub(r"\W|^(?=\d)", "_", tool.name)
            while keyword.iskeyword(name) or name in (FINAL_ANSWER, "print", *self._tools):
                name += "_"
            self._tools[name] = tool
        self._variables = b""  # as the last script left them
        self._paused = b""
        self._printed, self._calls = "", 0

    def functions(self) -> str:
        """For a prompt."""
        return describe([tool.spec | {"name": name} for name, tool in self._tools.items()])

    def start(self, code: str) -> Call | Ended:
        def begin(session: Any, output: Any) -> Any:
            if self._variables:
                session.load_session(self._variables)
            functions = {name: _empty_function(name) for name in [*self._tools, FINAL_ANSWER]}
            return session.feed_start(code, inputs=functions, print_callback=output)

        self._printed, self._calls = "", 0
        return self._advance(begin, code)

    def resume(self, result: Result) -> Call | Ended:
        """Go on from the call that `start` or `resume` last gave."""
        outcome: Json = {"exception": RuntimeError(result.text)}
        if not result.error:
            outcome = {"return_value": result.value}
        if result.edit_notice and not result.error:  # the model must learn of the edit too
            self._printed += f"{result.edit_notice}\n"
        return self._advance(
            lambda session, out: session.load_snapshot(self._paused, print_callback=out).resume(
                outcome
            )
        )

    def _advance(self, move: Callable[[Any, Any], Any], code: str = "") -> Call | Ended:
        import pydantic_monty as monty

        output = monty.CollectString(sandbox.MAX_OUTPUT_BYTES)
        try:
            with sandbox.session(code, os_policy=_NO_CLOCK_OR_RANDOMNESS) as session:
                try:
                    step = self._run_until_a_call(move(session, output), session)
                except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
                    if not sandbox.is_past_a_limit(error):  # as in a notebook, earlier lines count
                        self._variables = session.dump()
                    raise
        except ToolError as error:
            step = Ended(f"Error: {error}", error=True)
        self._printed += output.output
        if isinstance(step, Call):
            return step
        # Each part is cut by itself, so that a long output cannot hide the error after it.
        printed = excerpt_of(self._printed)
        if printed != self._printed:
            printed += "\n"
        return step._replace(shown=(printed + excerpt_of(step.shown)).strip())

    def _run_until_a_call(self, paused: Any, session: Any) -> Call | Ended:
        import pydantic_monty as monty

        while not isinstance(paused, monty.MontyComplete):
            name = getattr(paused, "function_name", "")
            if name not in (FINAL_ANSWER, *self._tools) or paused.is_os_function:
                paused = paused.resume_auto()  # which refuses it, as Python would
                continue
            values, named = sandbox.as_json(paused.args), sandbox.as_json(paused.kwargs)
            try:
                if name == FINAL_ANSWER:
                    return Ended("", answer=_answer_from([*values, *named.values()]))
                call = self._call(name, values, named)
            except (TypeError, RuntimeError) as mistake:
                paused = paused.resume({"exception": mistake})
                continue
            self._paused = paused.dump()
            return call
        self._variables = session.dump()
        return Ended("" if paused.output is None else as_text(sandbox.as_json(paused.output)))

    def _call(self, name: str, values: list[Any], named: Json) -> Call:
        tool = self._tools[name]
        by_position = dict(zip(tool.parameters.get("properties", {}), values, strict=False))
        if len(by_position) < len(values) or by_position.keys() & named.keys():
            raise TypeError(f"{name}() got too many arguments.")
        if (calls := self._calls + 1) > MAX_CALLS:
            raise RuntimeError(f"One script may call tools {MAX_CALLS} times.")
        self._calls = calls
        return Call(tool.name, by_position | named)


def _empty_function(name: str) -> Callable[..., None]:
    """The sandbox learns only its name."""

    def function() -> None: ...

    function.__name__ = name
    return function


def _answer_from(values: list[Any]) -> str:
    if len(values) != 1:
        raise TypeError(f"{FINAL_ANSWER}() takes one value.")
    return as_text(values[0])
