"""Save a run to its files, without overwriting the work of any other run."""

import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from agentkit.host.textfiles import FileError
from agentkit.host.user_files import current_version, write_keeping_earlier
from agentkit.settings import Settings
from agentkit.storage.replies import digest
from agentkit.storage.saved_run import SavedRun


class NotSaved(FileError):
    """The run could not be written to its file."""


class RunFiles:
    def __init__(self, versions: dict[Path, str] | None = None) -> None:
        self._versions = dict(versions or {})  # of each file, as this run last read or wrote it

    def holds_this_run(self, path: Path) -> bool:
        return path.resolve() in self._versions

    def save(self, run: SavedRun, path: Path) -> None:
        """Write the run. Anything else that was in the file is kept under another name."""
        with _as_not_saved(path):
            own_version = self._versions.get(path.resolve(), "")
            self._versions[path.resolve()] = write_keeping_earlier(path, run.to_text(), own_version)

    def keep(self, run: SavedRun, path: Path) -> None:
        """Write the run, or raise NotSaved if another copy of it has changed the file."""
        from filelock import FileLock

        lock = Settings().home / "locks" / digest(str(path.resolve()))
        with _as_not_saved(path), FileLock(lock):
            on_disk, own_version = current_version(path), self._versions.get(path.resolve())
            if on_disk and own_version and on_disk != own_version:
                raise NotSaved(
                    f"{path} has changed since this run last read or wrote it, so another copy "
                    "may have gone on. Load the file again, or keep this run in another file."
                )
            is_empty = not any(each.kind in ("reply", "started", "answer") for each in run.entries)
            if not (on_disk and is_empty and not own_version):
                self.save(run, path)


def unused_run_file() -> Path:
    """Choose a file in the data folder, for a run that the user has not named a file for."""
    name = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}.json"
    return Settings().home / "runs" / name


@contextmanager
def _as_not_saved(path: Path) -> Iterator[None]:
    if path.is_dir():
        raise NotSaved(f"{path} cannot be written: it is a folder.")
    try:
        yield
    except OSError as error:
        raise NotSaved(f"{path} cannot be written: {error.strerror}.") from None
    except FileError as error:
        raise NotSaved(str(error)) from None
