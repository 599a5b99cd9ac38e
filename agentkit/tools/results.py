"""Turn whatever a tool returns into a Result, with text for a model and a value for code."""

import inspect
import json
from collections.abc import AsyncIterator, Iterator, Mapping, MappingView
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

from agentkit.core import Phrase, join_phrases
from agentkit.core.result import Result, excerpt_of, value_in

MAX_ITEMS = 100_000  # from a generator, which may never end
MAX_RESULT_CHARS = 5_000_000
ERROR = Phrase("Error: {cause}")
TOO_LARGE = Phrase(
    "Error: The tool did its work, but its result is too large to use. The limits are "
    "{characters} characters, and {items} items from a generator. It begins:",
    characters=f"{MAX_RESULT_CHARS:,}",
    items=f"{MAX_ITEMS:,}",
)
TOO_MANY_DIGITS = Phrase("Error: The tool did its work, but its result has too many digits to use.")


class JsonText(str):
    """A tool's text that is written in JSON, such as a number. Code gets the parsed value."""


class TooManyItems(Exception):
    """A generator or a range has more than MAX_ITEMS items."""

    def __init__(self, first_items: list[Any]) -> None:
        self.first_items = first_items


def error_text(cause: object) -> Phrase:
    """Return the text of a failed call's result."""
    return Phrase(ERROR, cause=cause)


def cause_in(result: Result) -> str:
    """Return the cause of a failed call, which is the reverse of `error_text`."""
    if isinstance(result.text, Phrase) and result.text.template == ERROR:
        return result.text.values["cause"]
    return result.text.removeprefix(error_text(""))  # a text that was cut is no longer a Phrase


def result_of(returned: Any) -> Result:
    """Turn what a tool returned into a Result. One that is too large becomes an error."""
    try:
        result = _whole_result(_finish_lazy_work(returned))
    except TooManyItems as error:
        return Result(_too_large(as_text(error.first_items)), error=True)
    if len(result.text) > MAX_RESULT_CHARS:
        return replace(result, text=_too_large(result.text), error=True, value=...)
    return result


def _too_large(text: str) -> str:
    return excerpt_of(join_phrases([TOO_LARGE, text], "\n"))


def _whole_result(returned: Any) -> Result:
    if isinstance(returned, Result):
        return replace(returned, value=as_json(returned.value))
    if isinstance(returned, JsonText):
        return Result(str(returned))
    if isinstance(returned, Phrase):  # a built-in tool's own words, which a card can translate
        return Result(returned, value=str(returned))
    value = as_json(returned)
    if isinstance(value, str):
        return Result(value, value=value)
    text = as_text(value)
    return Result(text, error=text is TOO_MANY_DIGITS)


def _finish_lazy_work(value: Any) -> Any:
    """Run a coroutine or a generator to its end. Until then it has done nothing, and may fail."""
    if inspect.isawaitable(value) or isinstance(value, AsyncIterator):
        from agentkit.tools.coroutines import SHARED_LOOP  # asyncio is slow to import

        value = SHARED_LOOP.run(_finish_async_work(value))
    if not isinstance(value, Iterator | range):
        return value
    items = list(islice(value, MAX_ITEMS + 1))
    if len(items) > MAX_ITEMS:
        raise TooManyItems(items)
    return items


async def _finish_async_work(value: Any) -> Any:
    if inspect.isawaitable(value):
        value = await value
    if not isinstance(value, AsyncIterator):
        return value
    items = []
    async for item in value:
        items.append(item)
        if len(items) > MAX_ITEMS:
            raise TooManyItems(items)
    return items


def as_text(value: Any) -> str:
    """Write a value as text. This must not fail, because the tool has already done its work."""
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
    """Convert any value to plain JSON data.

    pydantic handles dates, sets, dataclasses and more. If it refuses a container, the items are
    converted one by one.
    """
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
    """Convert a value whose type pydantic does not know."""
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
    prints_only_its_address = str(value) == object.__repr__(value)
    if prints_only_its_address and hasattr(value, "__dict__"):
        return {name: item for name, item in vars(value).items() if not name.startswith("_")}
    return str(value)
