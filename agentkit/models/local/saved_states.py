"""The files in which the states of prompts are kept, within a limit on their total size.

A state is two files. The server writes NAME.bin, and we then write NAME.json, which lists the
tokens and a checksum. The second file appears in one step, and a state without it is never used.
NAME begins with the identity of the server, so that no other model or runtime reads the state.
"""

import hashlib
import json
import os
import secrets
import shutil
import struct
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from agentkit.host.atomic import write_atomically

MIN_FREE_BYTES = 1_000_000_000  # a fuller disk is left to the user's own files
HEADER_BYTES = 1024  # llama.cpp lists a state's tokens after a header that is shorter than this


@dataclass(frozen=True)
class SavedState:
    file: Path
    tokens: list[int]
    checksum: str

    def is_intact(self) -> bool:
        try:
            return _holds_tokens(self.file, self.tokens) and _checksum(self.file) == self.checksum
        except (OSError, struct.error):
            return False

    def mark_used(self) -> None:
        with suppress(OSError):  # a state in a read-only folder is still useful
            os.utime(self.file)


class SavedStates:
    """The states of one server. All servers share the folder and its limit."""

    def __init__(self, folder: Path, identity: str, max_bytes: int) -> None:
        self._folder = folder
        self._identity = identity
        self._max_bytes = max_bytes

    def closest_to(self, tokens: list[int]) -> tuple[SavedState | None, int]:
        """Return the state that shares the longest beginning with these tokens, and that length."""
        closest, longest = None, 0
        for state in self._states():
            length = len(common_beginning(state.tokens, tokens))
            if length > longest:
                closest, longest = state, length
        return closest, longest

    def can_add(self) -> bool:
        """Say whether the folder can be written to, and its disk has room."""
        trial = self.new_file()
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            trial.touch()
            trial.unlink()
            return shutil.disk_usage(self._folder).free >= MIN_FREE_BYTES
        except OSError:
            return False

    def new_file(self) -> Path:
        return self._folder / f"{self._identity}-{secrets.token_hex(6)}.bin"

    def add(self, file: Path, tokens: list[int]) -> None:
        """Keep a file that the server has written, if it holds these tokens and fits the limit."""
        if not _holds_tokens(file, tokens) or file.stat().st_size > self._max_bytes:
            delete_state(file)
            return
        parts = [state for state in self._states() if state.tokens == tokens[: len(state.tokens)]]
        description = {"tokens": tokens, "sha256": _checksum(file)}
        write_atomically(file.with_suffix(".json"), json.dumps(description))
        for part in parts:  # these were saved when the reading of this prompt was interrupted
            delete_state(part.file)
        self._evict()

    def _states(self) -> Iterator[SavedState]:
        with suppress(OSError):
            for file in self._folder.glob(f"{self._identity}-*.bin"):
                if state := _read_state(file):
                    yield state

    def _evict(self) -> None:
        """Delete the least recently used states, until the rest fit the limit."""
        files = {file: file.stat() for file in self._folder.glob("*.bin")}
        total = 0
        for file in sorted(files, key=lambda file: files[file].st_mtime_ns, reverse=True):
            total += files[file].st_size
            if total > self._max_bytes:
                delete_state(file)


def common_beginning(first: list[int], second: list[int]) -> list[int]:
    for position, (token, other) in enumerate(zip(first, second, strict=False)):
        if token != other:
            return first[:position]
    return first[: len(second)]


def delete_state(file: Path) -> None:
    for path in (file.with_suffix(".json"), file):
        with suppress(OSError):
            path.unlink()


def _read_state(file: Path) -> SavedState | None:
    try:
        description = json.loads(file.with_suffix(".json").read_bytes())
        return SavedState(file, list(description["tokens"]), description["sha256"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _holds_tokens(file: Path, tokens: list[int]) -> bool:
    listed = struct.pack(f"={len(tokens)}i", *tokens)
    with file.open("rb") as opened:
        return listed in opened.read(HEADER_BYTES + len(listed))


def _checksum(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()
