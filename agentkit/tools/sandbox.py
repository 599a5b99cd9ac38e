"""Run Python in a sandbox: pydantic-monty, an interpreter of its own in a process of its own.

It has no files, network or environment to offer, so there is nothing to lock away.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from threading import BoundedSemaphore
from typing import Any, NamedTuple

from agentkit.core import Json, ToolError
from agentkit.core.result import excerpt_of

MAX_SECONDS = 5.0
MAX_MEMORY_BYTES = 100_000_000
MAX_OUTPUT_BYTES = 100_000
MAX_CODE_CHARS = 100_000
LACKS = "yield, del, @property, custom exceptions, files, the network, and most modules"
NO_TOOLS_IN_CALLBACKS = (
    "A tool cannot be called from inside map, filter, key= or a method such as __repr__. "
    "Call it in a for loop or a list comprehension first, and then use the results."
)
_PROCESS_SLOTS = BoundedSemaphore(8)  # a class of thirty must not start thirty processes at once


class ScriptOutput(NamedTuple):
    value: Any  # of the last expression
    printed: str


def run_script(code: str, inputs: Json | None = None, seconds: float = MAX_SECONDS) -> ScriptOutput:
    """Each input becomes a variable, and is never pasted into the code. Raises ToolError."""
    import pydantic_monty as monty

    if bad := [name for name in inputs or {} if not name.isidentifier()]:
        raise ToolError(f"The input {bad[0]!r} cannot be a Python variable. Rename it.")
    output = monty.CollectString(MAX_OUTPUT_BYTES)
    with session(code, seconds, output) as python:
        value = python.feed_run(code, inputs=inputs or None, print_callback=output)
    return ScriptOutput(as_json(value), output.output)


@contextmanager
def session(
    code: str, seconds: float = MAX_SECONDS, output: Any = None, **options: Any
) -> Iterator[Any]:
    """An interpreter within our limits, for this code. Whatever fails in it raises ToolError."""
    import pydantic_monty as monty

    if len(code) > MAX_CODE_CHARS:
        raise ToolError(f"The code is too long: the limit is {MAX_CODE_CHARS:,} characters.")
    limits: monty.ResourceLimits = {
        "max_feed_duration_secs": seconds,
        "max_total_sleep_secs": seconds,
        "max_memory": MAX_MEMORY_BYTES,
    }
    try:
        with (
            _PROCESS_SLOTS,
            monty.Monty(request_timeout=seconds + 2, checkout_timeout=10) as pool,
            pool.checkout(limits=limits, **options) as python,
        ):
            yield python
    except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
        raise ToolError(_explain(error, seconds, output.output if output else "")) from None
    except monty.MontyCrashedError as error:
        cause = f"ran for more than {seconds:g} s" if error.timed_out else "ran out of memory"
        raise ToolError(f"The script {cause}, and was stopped.") from None
    except (monty.MontyError, OSError, UnicodeError) as error:
        raise ToolError(f"The sandbox could not run this: {error}") from None


def is_past_a_limit(error: Any) -> bool:
    return str(error.display("type-msg")).startswith(("TimeoutError", "MemoryError"))


def as_json(value: Any) -> Any:
    return _as_json(value, [MAX_OUTPUT_BYTES])


def _explain(error: Any, seconds: float, printed: str) -> str:
    text, frames = error.display("type-msg"), error.traceback()
    if frames and frames[-1].source_line:
        text += f"\nLine {frames[-1].line}: {frames[-1].source_line.strip()}"
    if is_past_a_limit(error):
        limits = (
            f"{seconds:g} s, {MAX_MEMORY_BYTES // 10**6} MB, and {MAX_OUTPUT_BYTES:,} bytes printed"
        )
        text += f"\nThe sandbox's limits are {limits}."
    elif "cannot suspend in this synchronous context" in text:
        text += f"\n{NO_TOOLS_IN_CALLBACKS}"
    elif re.search("^(NotImplemented|ModuleNotFound|Import|Permission)Error|Monty does not", text):
        text += f"\nThe sandbox runs a subset of Python. It lacks {LACKS}."
    return f"{text}\nPrinted before that:\n{excerpt_of(printed)}" if printed else str(text)


def _as_json(value: Any, room: list[int], depth: int = 0) -> Any:
    """A list that holds itself many times over is small in the sandbox, and vast written out."""
    room[0] -= len(value) + 1 if isinstance(value, str | bytes) else 1
    if room[0] < 0 or depth > 50 or (isinstance(value, int) and value.bit_length() > 14_000):
        raise ToolError("The script's result is too large, or too deeply nested.")
    if isinstance(value, dict):
        pairs = (_as_json(pair, room, depth) for pair in value.items())
        return {str(key): item for key, item in pairs}
    if isinstance(value, list | tuple | set | frozenset):
        items = [_as_json(item, room, depth + 1) for item in value]
        return sorted(items, key=repr) if isinstance(value, set | frozenset) else items
    if hasattr(value, "attributes"):  # an object of the script's own class
        return _as_json(value.attributes, room, depth + 1)
    is_finite = isinstance(value, float) and value - value == 0
    return value if is_finite or value is None or isinstance(value, str | int) else str(value)
