"""The files through which a model's server and its users find each other.

No process id is kept, since a dead server's id may be given to another program.
"""

import hashlib
import json
import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from agentkit.host.atomic import retry_while_locked
from agentkit.models.local.template import template_for


@dataclass(frozen=True)
class ServerFiles:
    folder: Path

    @classmethod
    def for_model(cls, model: Path, home: Path) -> "ServerFiles":
        # A replaced file or a changed template makes another model, which gets its own server.
        identity = os.fsencode(model) + f"{model.stat().st_mtime_ns}{template_for(model)}".encode()
        folder = home / "servers" / hashlib.sha256(identity).hexdigest()[:12]
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return cls(folder)

    @classmethod
    def all_in(cls, home: Path) -> list["ServerFiles"]:
        return [cls(folder) for folder in home.glob("servers/*/")]

    @property
    def address(self) -> Path:
        """The file with the URL and key. Its date is the last use; deleting it ends the server."""
        return self.folder / "address.json"

    @property
    def log(self) -> Path:
        return self.folder / "server.log"

    def decision_lock(self) -> BaseFileLock:
        """Return the lock that lets one process at a time start, use or end the server."""
        return FileLock(self.folder / "decision.lock")

    def running_lock(self) -> BaseFileLock:
        """Return the lock that the server holds. The system releases it even after a crash."""
        return FileLock(self.folder / "life.lock")

    def is_alive(self) -> bool:
        try:
            with self.running_lock().acquire(blocking=False):
                return False
        except Timeout:
            return True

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
