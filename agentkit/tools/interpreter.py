"""A Python session in the sandbox, which pauses at each tool call and hands the call to its caller.

The session has no clock, files or randomness of its own, so the same code and results always lead
to the same calls. A run therefore resumes by running its code again, and no interpreter's state is
ever read from a file.
"""

import keyword
import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from agentkit.core import Call, Json, Result, Tool, ToolError, join_phrases
from agentkit.core.result import excerpt_of
from agentkit.tools import sandbox
from agentkit.tools.descriptions import describe
from agentkit.tools.results import as_text, error_text

MAX_CALLS = 50  # in one script
FINAL_ANSWER = "final_answer"
_NO_CLOCK_OR_RANDOMNESS: Json = {
    "datetime": "call_host",
    "sleep": "zero",
    "random_start": {"seed": 0},
}


class Ended(NamedTuple):
    """How a script ended."""

    shown: str  # what the script printed, and then its last value or its error
    error: bool = False
    answer: str | None = None  # what the script passed to final_answer


class Interpreter:
    """Runs scripts one after another, and keeps their variables, as a notebook does.

    Between two steps its state is only bytes, so a run that waits for a person holds no process.
    """

    def __init__(self, tools: Sequence[Tool]) -> None:
        self._tools: dict[str, Tool] = {}  # by the names that they have in a script
        for tool in tools:
            name = re.sub(r"\W|^(?=\d)", "_", tool.name)
            while keyword.iskeyword(name) or name in (FINAL_ANSWER, "print", *self._tools):
                name += "_"
            self._tools[name] = tool
        self._variables = b""  # as the last script left them
        self._snapshot = b""  # of the script that is waiting for a tool's result
        self._printed = ""
        self._call_count = 0

    def functions(self) -> str:
        """Describe the tools for a prompt, under the names that a script calls them by."""
        return describe([tool.spec | {"name": name} for name, tool in self._tools.items()])

    def start(self, code: str) -> Call | Ended:
        """Run a new script until it calls a tool or ends."""

        def feed_the_code(session: Any, output: Any) -> Any:
            if self._variables:
                session.load_session(self._variables)
            functions = {name: _empty_function(name) for name in [*self._tools, FINAL_ANSWER]}
            return session.feed_start(code, inputs=functions, print_callback=output)

        self._printed = ""
        self._call_count = 0
        return self._advance(feed_the_code, code)

    def resume(self, result: Result) -> Call | Ended:
        """Give the script the result of its call, and run it until its next call or its end."""

        def feed_the_result(session: Any, output: Any) -> Any:
            paused = session.load_snapshot(self._snapshot, print_callback=output)
            if result.error:
                return paused.resume({"exception": RuntimeError(str(result.text))})
            return paused.resume({"return_value": result.value})

        if result.edit_notice and not result.error:  # the model must learn of the edit too
            self._printed += f"{result.edit_notice}\n"
        return self._advance(feed_the_result)

    def _advance(self, feed: Callable[[Any, Any], Any], code: str = "") -> Call | Ended:
        try:
            step = self._run_in_a_new_process(feed, code)
        except ToolError as error:
            step = Ended(error_text(error), error=True)
        if isinstance(step, Call):
            return step
        # The two parts are cut separately, so that a long output cannot hide the error after it.
        printed = excerpt_of(self._printed)
        if printed != self._printed:
            printed += "\n"
        shown = (printed + excerpt_of(step.shown)).strip()
        if step.error and shown.endswith(step.shown):  # keep the error's Phrase, to translate it
            shown = join_phrases([shown.removesuffix(step.shown), step.shown], "")
        return step._replace(shown=shown)

    def _run_in_a_new_process(self, feed: Callable[[Any, Any], Any], code: str) -> Call | Ended:
        output = sandbox.output_collector()
        with sandbox.session(code, os_policy=_NO_CLOCK_OR_RANDOMNESS) as session:
            import pydantic_monty as monty

            try:
                return self._run_until_a_call(feed(session, output), session)
            except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
                # As in a notebook, the lines before the error keep their effect.
                if not sandbox.is_past_a_limit(error):
                    self._variables = session.dump()
                raise
            finally:
                self._printed += output.output

    def _run_until_a_call(self, paused: Any, session: Any) -> Call | Ended:
        import pydantic_monty as monty

        while not isinstance(paused, monty.MontyComplete):
            name = getattr(paused, "function_name", "")
            if name not in (FINAL_ANSWER, *self._tools) or paused.is_os_function:
                paused = paused.resume_auto()  # this raises an error in the script, as Python would
                continue
            args = sandbox.as_json(paused.args)
            kwargs = sandbox.as_json(paused.kwargs)
            try:
                if name == FINAL_ANSWER:
                    return Ended("", answer=_answer_from([*args, *kwargs.values()]))
                call = self._make_call(name, args, kwargs)
            except (TypeError, RuntimeError) as mistake:
                paused = paused.resume({"exception": mistake})
                continue
            self._snapshot = paused.dump()
            return call
        self._variables = session.dump()
        return Ended("" if paused.output is None else as_text(sandbox.as_json(paused.output)))

    def _make_call(self, name: str, args: list[Any], kwargs: Json) -> Call:
        tool = self._tools[name]
        by_position = dict(zip(tool.parameters.get("properties", {}), args, strict=False))
        if len(by_position) < len(args) or by_position.keys() & kwargs.keys():
            raise TypeError(f"{name}() got too many arguments.")
        if self._call_count >= MAX_CALLS:
            raise RuntimeError(f"One script may call tools {MAX_CALLS} times.")
        self._call_count += 1
        return Call(tool.name, by_position | kwargs)


def _empty_function(name: str) -> Callable[..., None]:
    """Make a function with this name and no body. The sandbox needs to know only the name."""

    def function() -> None: ...

    function.__name__ = name
    return function


def _answer_from(values: list[Any]) -> str:
    if len(values) != 1:
        raise TypeError(f"{FINAL_ANSWER}() takes one value.")
    return as_text(values[0])
