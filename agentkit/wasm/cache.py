"""Keep what was made from the downloads beside them, so that a second build is quick."""

import secrets
from collections.abc import Callable
from pathlib import Path

from agentkit.wasm.downloads import cache_folder


def cache_path(name: str) -> Path:
    return cache_folder() / "prepared" / name


def cached(name: str, write: Callable[[Path], object]) -> Path:
    """Return a file in the cache, and have it written if it is missing. It is never half there."""
    path = cache_path(name)
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.tmp")
        try:
            write(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return path
