"""Keep what was made from the downloads beside them, so that a second build is quick."""

from collections.abc import Callable
from pathlib import Path

from agentkit.host.atomic import draft_of
from agentkit.wasm.downloads import cache_folder


def cache_path(name: str) -> Path:
    return cache_folder() / "prepared" / name


def cached(name: str, write: Callable[[Path], object]) -> Path:
    """Return the path of a file in the cache. If the file is missing, `write` makes it first."""
    path = cache_path(name)
    if not path.is_file():
        with draft_of(path) as draft:
            write(draft)
    return path
