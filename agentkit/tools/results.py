"""From whatever a tool returns to a result: text for a model, and a value for code."""

import inspect
import json
from collections.abc import AsyncIterator, Iterator, Mapping, MappingView
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from threading import Thread
from typing import TYPE_CHECKING, Any

from agentkit.core.result import Result, excerpt_of, value_in

if TYPE_CHECKING:
    import asyncio

MAX_ITEMS = 100_000  # of a generator, which may never end
MAX_RESULT_CHARS = 5_000_000
TOO_LARGE = (
    "Error: The tool did its work, but its result is too large to use. The limits are "
    f"{MAX_RESULT_CHARS:,} characters, and {MAX_ITEMS:,} items from a generator. It begins:"
)
TOO_MANY_DIGITS = "Error: The tool did its work, but its result has too many digits to use."


class JsonText(str):
    """A tool's text that spells a JSON value, such as a number. Code gets that value."""


class TooManyItems(Exception):
    """A generator or a range is longer than the limit."""


def result_of(returned: Any) -> Result:
    """Turn what a tool returned into a result. It is whole, or else it is an error."""
    try:
        result = _whole_result(_finish_lazy_work(returned))
    except TooManyItems as error:
        return Result(excerpt_of(f"{TOO_LARGE}\n{as_text(error.args[0])}"), error=True)
    if len(result.text) > MAX_RESULT_CHARS:
        return replace(
            result, text=excerpt_of(f"{TOO_LARGE}\n{result.text}"), error=True, value=...
        )
    return result


def _whole_result(returned: Any) -> Result:
    if isinstance(returned, Result):
        return replace(returned, value=as_json(returned.value))
    if isinstance(returned, JsonText):
        return Result(str(returned))
    value = as_json(returned)
    if isinstance(value, str):
        return Result(value, value=value)
    text = as_text(value)
    return Result(text, error=text == TOO_MANY_DIGITS)


def _finish_lazy_work(value: Any) -> Any:
    """Run a coroutine or a generator, which has not done its work yet and may still fail."""
    if inspect.isawaitable(value) or isinstance(value, AsyncIterator):
        import asyncio

        value, error = asyncio.run_coroutine_threadsafe(_awaited(value), _loop()).result()
        if error:
            raise error
    if not isinstance(value, Iterator | range):
        return value
    items = list(islice(value, MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise TooManyItems(items)
    return items


def as_text(value: Any) -> str:
    """Write a value as text. This never fails, since by now the tool has done its work."""
    value = as_json(value)
    try:
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    except ValueError:
        return TOO_MANY_DIGITS


def structure_in(text: str) -> Any:
    """Return the JSON object or array in a text. Any other text, such as "3.10", stays text."""
    value = value_in(text)
    return value if isinstance(value, dict | list) else text


def as_json(value: Any, depth: int = 0) -> Any:
    """pydantic knows dates, sets, dataclasses and more. This takes apart what it refuses."""
    from pydantic_core import to_jsonable_python

    if type(value) is str:
        return value
    with suppress(Exception):
        return to_jsonable_python(value, fallback=_json_fallback)
    if isinstance(value, bytes | bytearray):
        return f"({len(value):,} bytes that are not text)"
    if isinstance(value, Mapping) and depth < 3:
        return {as_text(key): as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple) and depth < 3:
        return [as_json(item, depth + 1) for item in value]
    with suppress(Exception):
        return str(value)
    return f"({type(value).__name__})"


def _json_fallback(value: Any) -> Any:
    if hasattr(value, "to_csv"):  # a table, whose str() leaves rows and columns out
        return value.to_csv()
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return value.tolist()
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):  # such as a database's row
        return dict(value)
    if isinstance(value, MappingView):
        return list(value)  # type: ignore[call-overload]
    if isinstance(value, range) and not value[MAX_ITEMS:]:
        return list(value)
    if str(value) == object.__repr__(value) and hasattr(value, "__dict__"):  # only an address
        return {name: item for name, item in vars(value).items() if not name.startswith("_")}
    return str(value)


async def _awaited(value: Any) -> tuple[Any, BaseException | None]:
    """The error is handed back, because a SystemExit would end the loop."""
    try:
        value = await value if inspect.isawaitable(value) else value
        if not isinstance(value, AsyncIterator):
            return value, None
        items = []
        async for item in value:
            items.append(item)
            if len(items) > MAX_ITEMS:
                raise TooManyItems(items)
        return items, None
    except BaseException as error:
        return None, error


@cache
def _loop() -> "asyncio.AbstractEventLoop":
    """One for all calls, since an async client belongs to the loop that first used it."""
    import asyncio

    loop = asyncio.new_event_loop()
    Thread(target=loop.run_forever, daemon=True).start()
    return loop
