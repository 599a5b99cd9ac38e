"""Run Python in a sandbox. That is pydantic-monty, a separate interpreter in its own process.

The interpreter has no files, network or environment, so a script has nothing to break into.
"""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import BoundedSemaphore
from types import ModuleType
from typing import Any, NamedTuple

from agentkit.core import Json, Phrase, ToolError, join_phrases
from agentkit.core.result import excerpt_of
from agentkit.host.browser import IN_BROWSER, NotInBrowser

MAX_SECONDS = 5.0
MAX_MEMORY_BYTES = 100_000_000
MAX_OUTPUT_BYTES = 100_000
MAX_CODE_CHARS = 100_000
MAX_DEPTH = 50
MAX_INTEGER_BITS = 14_000  # Python refuses to write a much longer integer as text
ONLY_A_SUBSET = Phrase(
    "The sandbox runs a subset of Python. "
    "It lacks yield, del, @property, custom exceptions, files, the network, and most modules."
)
NO_TOOLS_IN_CALLBACKS = Phrase(
    "A tool cannot be called from inside map, filter, key= or a method such as __repr__. "
    "Call it in a for loop or a list comprehension first, and then use the results."
)
COULD_NOT_RUN = Phrase("The sandbox could not run this: {cause}")
_PROCESS_SLOTS = BoundedSemaphore(8)  # a class of thirty must not start thirty processes at once


class ScriptOutput(NamedTuple):
    value: Any  # the value of the script's last expression
    printed: str


def run_script(code: str, inputs: Json | None = None, seconds: float = MAX_SECONDS) -> ScriptOutput:
    """Run a script, or raise ToolError. Inputs become variables, and are never pasted into code."""
    for name in inputs or {}:
        if not name.isidentifier():
            raise ToolError(
                Phrase("The input {name} cannot be a Python variable. Rename it.", name=repr(name))
            )
    output = output_collector()
    with session(code, seconds, output) as python:
        value = python.feed_run(code, inputs=inputs or None, print_callback=output)
    return ScriptOutput(as_json(value), output.output)


def output_collector() -> Any:
    """Return an object whose `output` collects what a script prints, up to the limit."""
    return _import_monty().CollectString(MAX_OUTPUT_BYTES)


@contextmanager
def session(
    code: str, seconds: float = MAX_SECONDS, output: Any = None, **options: Any
) -> Iterator[Any]:
    """Start an interpreter with our limits. Any failure inside the `with` raises ToolError."""
    monty = _import_monty()
    if len(code) > MAX_CODE_CHARS:
        raise ToolError(
            Phrase(
                "The code is too long: the limit is {limit} characters.",
                limit=f"{MAX_CODE_CHARS:,}",
            )
        )
    try:
        with _PROCESS_SLOTS, ExitStack() as stack:
            yield _start_process(stack, seconds, options)
    except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
        raise ToolError(_explain(error, seconds, output.output if output else "")) from None
    except monty.MontyCrashedError as error:
        if not error.timed_out:
            raise ToolError(Phrase("The script ran out of memory, and was stopped.")) from None
        too_slow = Phrase(
            "The script ran for more than {seconds} s, and was stopped.", seconds=f"{seconds:g}"
        )
        raise ToolError(too_slow) from None
    except (monty.MontyError, OSError, UnicodeError) as error:
        raise ToolError(Phrase(COULD_NOT_RUN, cause=error)) from None


def is_past_a_limit(error: Any) -> bool:
    return isinstance(error.exception(), TimeoutError | MemoryError)


def as_json(value: Any) -> Any:
    """Convert a script's value to JSON data, or raise ToolError if that would be too large.

    A list that holds the same inner list many times is small in the sandbox, but huge as JSON.
    """
    size = 0

    def convert(value: Any, depth: int) -> Any:
        nonlocal size
        size += len(value) + 1 if isinstance(value, str | bytes) else 1
        is_huge_integer = isinstance(value, int) and value.bit_length() > MAX_INTEGER_BITS
        if size > MAX_OUTPUT_BYTES or depth > MAX_DEPTH or is_huge_integer:
            raise ToolError(Phrase("The script's result is too large, or too deeply nested."))
        if isinstance(value, dict):
            pairs = (convert(pair, depth) for pair in value.items())
            return {str(key): item for key, item in pairs}
        if isinstance(value, list | tuple):
            return [convert(item, depth + 1) for item in value]
        if isinstance(value, set | frozenset):
            return sorted((convert(item, depth + 1) for item in value), key=repr)
        if hasattr(value, "attributes"):  # an object of a class that the script defined
            return convert(value.attributes, depth + 1)
        is_finite = isinstance(value, float) and math.isfinite(value)
        return value if is_finite or value is None or isinstance(value, str | int) else str(value)

    return convert(value, 0)


def _import_monty() -> ModuleType:
    if IN_BROWSER:
        raise NotInBrowser(
            Phrase("The sandbox is a separate program, which a browser cannot start.")
        )
    try:
        import pydantic_monty
    except ImportError as error:
        raise ToolError(Phrase(COULD_NOT_RUN, cause=error)) from None
    return pydantic_monty


def _start_process(stack: ExitStack, seconds: float, options: Json) -> Any:
    monty = _import_monty()
    limits = {
        "max_feed_duration_secs": seconds,
        "max_total_sleep_secs": seconds,
        "max_memory": MAX_MEMORY_BYTES,
    }
    try:
        pool = stack.enter_context(monty.Monty(request_timeout=seconds + 2, checkout_timeout=10))
        return stack.enter_context(pool.checkout(limits=limits, **options))
    except RuntimeError as error:  # monty raises this if it cannot start its process
        raise ToolError(Phrase(COULD_NOT_RUN, cause=error)) from None


def _explain(error: Any, seconds: float, printed: str) -> Phrase:
    """Describe a script's error: what it is, where it happened, and what may help."""
    lines = [error.display("type-msg")]
    frames = error.traceback()
    if frames and frames[-1].source_line:
        frame = frames[-1]
        lines.append(
            Phrase("Line {number}: {code}", number=frame.line, code=frame.source_line.strip())
        )
    lines.append(_advice_on(error, seconds))
    if printed:
        lines += [Phrase("Printed before that:"), excerpt_of(printed)]
    return join_phrases(lines, "\n")


def _advice_on(error: Any, seconds: float) -> str:
    if is_past_a_limit(error):
        return Phrase(
            "The sandbox's limits are {seconds} s, {megabytes} MB, and {bytes} bytes printed.",
            seconds=f"{seconds:g}",
            megabytes=MAX_MEMORY_BYTES // 10**6,
            bytes=f"{MAX_OUTPUT_BYTES:,}",
        )
    message = error.display("msg")  # for the two cases that monty has no exception type for
    if "cannot suspend in this synchronous context" in message:
        return NO_TOOLS_IN_CALLBACKS
    is_missing = isinstance(error.exception(), NotImplementedError | ImportError | PermissionError)
    return ONLY_A_SUBSET if is_missing or "Monty does not" in message else ""
