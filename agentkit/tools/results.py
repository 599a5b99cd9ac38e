"""From whatever a tool returns to text that a model can use."""

import inspect
import json
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice
from threading import Thread
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import asyncio

MOST_ITEMS = 10_000  # of a generator, which may never end


def settled(value: Any) -> Any:
    """A coroutine or a generator has not done its work until it is run, so it may still fail."""
    if inspect.isawaitable(value) or isinstance(value, AsyncIterator):
        import asyncio

        value, error = asyncio.run_coroutine_threadsafe(_awaited(value), _loop()).result()
        if error:
            raise error
    return list(islice(value, MOST_ITEMS)) if isinstance(value, Iterator) else value


def as_text(value: Any) -> str:
    """It never fails, since by now the tool has done its work."""
    value = as_json(value)
    with suppress(ValueError):  # a number with thousands of digits
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return "(The tool succeeded, but its result is too large to show.)"


def as_json(value: Any, depth: int = 0) -> Any:
    """pydantic knows dates, sets, dataclasses and more. This takes apart what it refuses."""
    from pydantic_core import to_jsonable_python

    if type(value) is str:
        return value
    with suppress(Exception):
        return to_jsonable_python(value, fallback=_stand_in)
    if isinstance(value, bytes | bytearray):
        return f"({len(value):,} bytes that are not text)"
    if isinstance(value, Mapping) and depth < 3:
        return {as_text(key): as_json(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple) and depth < 3:
        return [as_json(item, depth + 1) for item in value]
    with suppress(Exception):
        return str(value)
    return f"({type(value).__name__})"


def _stand_in(value: Any) -> Any:
    if hasattr(value, "to_csv"):  # a table, whose str() leaves rows and columns out
        return value.to_csv()
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return value.tolist()
    if hasattr(value, "keys") and hasattr(value, "__getitem__"):  # such as a database's row
        return dict(value)
    if isinstance(value, range | type({}.keys()) | type({}.values()) | type({}.items())):
        return list(islice(value, MOST_ITEMS))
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
            if len(items) == MOST_ITEMS:
                break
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
