"""The folder in which an evaluation saves each finished run, under a hash of the run's inputs."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from agentkit.evals.fingerprints import describe_code, package_fingerprint
from agentkit.host.atomic import write_atomically
from agentkit.run import Run
from agentkit.run.log import RunLog
from agentkit.storage.saved_run import SavedRun


def cache_key(inputs: object) -> str:
    """Hash a run's inputs, which may hold functions and tools as well as JSON."""
    text = json.dumps([inputs, package_fingerprint()], sort_keys=True, default=describe_code)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class CachedRun(NamedTuple):
    saved: SavedRun
    seconds: float

    def restore_into(self, run: Run) -> Run:
        """Give the saved log to a run that has not started.

        That run has what no file holds, such as the user's own tools, pattern and `output_type`.
        So it can be scored and forked exactly as if it had just been run.
        """
        run.log = RunLog(self.saved.entries)
        return run


class RunCache:
    """Each run is in KEY.json. The time that it took is in KEY.seconds, which is written last."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def find(self, key: str) -> CachedRun | None:
        """Return the run, or None if it is missing or damaged."""
        with suppress(OSError, ValueError):
            seconds = float((self._folder / f"{key}.seconds").read_text("utf-8"))
            return CachedRun(SavedRun.read(self._folder / f"{key}.json"), seconds)
        return None

    def save(self, key: str, run: Run, seconds: float, **about: object) -> None:
        """Write the run. `about` holds further fields, which `agentkit open` shows in its list."""
        content = json.loads(run.to_saved().to_text()) | about
        write_atomically(self._folder / f"{key}.json", json.dumps(content, ensure_ascii=False))
        write_atomically(self._folder / f"{key}.seconds", f"{seconds:.3f}")

    def forget(self, key: str) -> None:
        (self._folder / f"{key}.seconds").unlink(missing_ok=True)
