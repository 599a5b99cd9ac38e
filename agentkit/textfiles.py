"""Read text files as editors really save them."""

from pathlib import Path


class FileError(ValueError):
    """A file cannot be used. The message names the file and the cause."""


def read_text(path: str | Path, max_bytes: int = 50_000_000) -> str:
    """Return the file's text, with `\\n` line ends."""
    return Path(path).read_text(encoding="utf-8-sig")
