"""Save a run to its files, without overwriting the work of any other run."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agentkit.core import Phrase
from agentkit.core.phrase import message_of
from agentkit.host.textfiles import FileError
from agentkit.host.user_files import current_version, write_with_backup
from agentkit.settings import Settings
from agentkit.storage.replies import digest
from agentkit.storage.saved_run import SavedRun


class NotSaved(FileError):
    """The run could not be written to its file."""


class RunFiles:
    """The files of one run, each with its checksum from when the run last read or wrote it."""

    def __init__(self, versions: dict[Path, str] | None = None) -> None:
        self._versions = dict(versions or {})

    def holds_this_run(self, path: Path) -> bool:
        return path.resolve() in self._versions

    def save(self, run: SavedRun, path: Path) -> None:
        """Write the run. Anything else that was in the file is kept under another name."""
        with _as_not_saved(path):
            own_version = self._versions.get(path.resolve(), "")
            self._versions[path.resolve()] = write_with_backup(path, run.to_text(), own_version)

    def keep(self, run: SavedRun, path: Path) -> None:
        """Write the run, or raise NotSaved if another copy of it has changed the file.

        A run in which nothing has happened yet never replaces a file that is not its own.
        """
        from filelock import FileLock

        lock = Settings().home / "locks" / digest(str(path.resolve()))
        with _as_not_saved(path), FileLock(lock):
            disk_version = current_version(path)
            own_version = self._versions.get(path.resolve())
            if disk_version and own_version and disk_version != own_version:
                raise NotSaved(
                    Phrase(
                        "{path} has changed since this run last read or wrote it, so another copy "
                        "may have gone on. Load the file again, or keep this run in another file.",
                        path=path,
                    )
                )
            is_anothers_file = disk_version and not own_version
            has_begun = any(entry.kind in ("reply", "started", "answer") for entry in run.entries)
            if has_begun or not is_anothers_file:
                self.save(run, path)


def unused_run_file() -> Path:
    """Choose a file in the data folder, for a run that the user has not named a file for."""
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}.json"
    return Settings().home / "runs" / name


@contextmanager
def _as_not_saved(path: Path) -> Iterator[None]:
    if path.is_dir():
        raise NotSaved(Phrase("{path} cannot be written: it is a folder.", path=path))
    try:
        yield
    except OSError as error:
        raise NotSaved(
            Phrase("{path} cannot be written: {cause}.", path=path, cause=error.strerror)
        ) from None
    except FileError as error:
        raise NotSaved(message_of(error)) from None
