"""The folder in which an evaluation saves each finished run, under a hash of the run's inputs."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from agentkit.evals.fingerprints import describe_code, package_fingerprint
from agentkit.host.atomic import write_atomically
from agentkit.run import Run


def cache_key(inputs: object) -> str:
    """Hash a run's inputs, which may hold functions and tools as well as JSON."""
    text = json.dumps([inputs, package_fingerprint()], sort_keys=True, default=describe_code)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


class RunCache:
    """Each run is in KEY.json. The time that it took is in KEY.seconds, which is written last."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "runs"

    def find(self, key: str) -> tuple[Run, float] | None:
        """Return the run and its time in seconds, or None if it is missing or damaged."""
        with suppress(OSError, ValueError):
            seconds = float((self._folder / f"{key}.seconds").read_text("utf-8"))
            return Run.load(self._folder / f"{key}.json", model="you"), seconds
        return None

    def save(self, key: str, run: Run, seconds: float) -> None:
        write_atomically(self._folder / f"{key}.json", run.to_saved().to_text())
        write_atomically(self._folder / f"{key}.seconds", f"{seconds:.3f}")

    def forget(self, key: str) -> None:
        (self._folder / f"{key}.seconds").unlink(missing_ok=True)
