"""The files through which a model's server and its users find each other.

No process id is kept, since a dead server's id may be given to another program.
"""

import hashlib
import json
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from agentkit.host.atomic import retry_while_locked
from agentkit.models.local.template import template_for

if TYPE_CHECKING:
    from filelock import BaseFileLock

SAMPLE_BYTES = 65_536


@dataclass(frozen=True)
class ServerFiles:
    folder: Path

    @classmethod
    def for_model(cls, model: Path, home: Path) -> "ServerFiles":
        folder = home / "servers" / _identity_of(model)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(folder)

    @classmethod
    def all_in(cls, home: Path) -> list["ServerFiles"]:
        return [cls(folder) for folder in home.glob("servers/*/")]

    @property
    def identity(self) -> str:
        return self.folder.name

    @property
    def prompts(self) -> Path:
        """The folder in which all the servers of this home keep the states of prompts."""
        return self.folder.parent.parent / "prompts"

    @property
    def address(self) -> Path:
        """The file with the URL and key. Its date is the last use; deleting it ends the server."""
        return self.folder / "address.json"

    @property
    def log(self) -> Path:
        return self.folder / "server.log"

    def decision_lock(self) -> "BaseFileLock":
        """Return the lock that lets one process at a time start, use or end the server."""
        return _lock(self.folder / "decision.lock")

    def running_lock(self) -> "BaseFileLock":
        """Return the lock that the server holds. The system releases it even after a crash."""
        return _lock(self.folder / "life.lock")

    def turn_lock(self) -> "BaseFileLock":
        return _lock(self.folder / "turn.lock")

    def waiting_lock(self) -> "BaseFileLock":
        return _lock(self.folder / "waiting.lock")

    def is_alive(self) -> bool:
        return is_held(self.running_lock())

    def write_address(self, url: str, key: str) -> None:
        # mkstemp makes a file that only its owner can read, and it appears only when complete.
        descriptor, draft = tempfile.mkstemp(dir=self.folder)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            json.dump({"url": url, "key": key}, file)
        retry_while_locked(lambda: Path(draft).replace(self.address))

    def read_address(self) -> tuple[str, str]:
        address = json.loads(retry_while_locked(self.address.read_bytes))
        return address["url"], address["key"]

    def mark_used(self) -> None:
        os.utime(self.address)

    def recent_prompts(self) -> list[str]:
        """Return a hash of our own part of each of the server's latest requests."""
        with suppress(OSError, ValueError):
            return (self.folder / "recent.txt").read_text("ascii").split()
        return []

    def note_recent_prompts(self, hashes: list[str]) -> None:
        with suppress(OSError):  # the list only saves time
            (self.folder / "recent.txt").write_text("\n".join(hashes), "ascii")


def is_held(lock: "BaseFileLock") -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except TimeoutError:
        return True


def _lock(path: Path) -> "BaseFileLock":
    from filelock import FileLock  # imported late, because a browser has no use for it

    return FileLock(path)


def _identity_of(model: Path) -> str:
    """Hash all that a prompt's state depends on. After any change, a new server takes over."""
    status = model.stat()
    with model.open("rb") as file:  # hashing all the weights would take seconds
        file.seek(max(0, status.st_size - SAMPLE_BYTES))
        last_weights = file.read()
    runtime = [package.version for package in metadata.distributions(name="xllamacpp")]
    settings = Path(__file__).with_name("daemon.py").read_bytes()  # such as the context's size
    parts = [str(model), status.st_size, status.st_mtime_ns, last_weights]
    parts += [template_for(model), runtime, settings]
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]
