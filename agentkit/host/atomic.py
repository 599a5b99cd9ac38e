"""Write a file so that a crash leaves the old one or the new one, never half of either."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
LOCK_SECONDS = 3.0


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """Give a temporary path beside `path`, and move that file into place if no error is raised."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        yield draft
        retry_while_locked(lambda: draft.replace(path))
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: Path, text: str) -> None:
    """Write a text to a temporary file, and then move it into place in one step."""
    path = path.resolve()  # write to the target of a symbolic link, so that the link stays
    with draft_of(path) as draft, draft.open("wb") as file:
        with suppress(OSError):  # a private file stays private
            shutil.copymode(path, draft)
        file.write(encoded(text))
        file.flush()
        os.fsync(file.fileno())


def encoded(text: str) -> bytes:
    """Encode a text as UTF-8. A lone surrogate, which UTF-8 lacks, becomes its JSON escape."""
    return text.encode("utf-8", "backslashreplace")


def retry_while_locked(action: Callable[[], T], seconds: float = LOCK_SECONDS) -> T:
    """Call `action`, and try again while its file is locked.

    On Windows, a virus scanner often locks a file for a moment.
    """
    from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

    is_locked = retry_if_exception_type(PermissionError)
    retrying = Retrying(
        retry=is_locked, stop=stop_after_delay(seconds), wait=wait_fixed(0.02), reraise=True
    )
    return retrying(action)
