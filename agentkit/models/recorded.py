"""Real replies of a real model, recorded once and looked up by the request that they answer."""

import os
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

from agentkit.core import Ask, ModelError, Reply
from agentkit.core.model import OnToken
from agentkit.core.phrase import Phrase
from agentkit.host.nearby import nearby_folders
from agentkit.models.nearest import current_task, explain_miss, has_task
from agentkit.models.recorder import Recorder
from agentkit.models.recordings import NotRecordings, Recordings, as_recorded, shipped
from agentkit.settings import Settings

FILE_NAME = "recordings.json"
NO_RECORDING = Phrase("There is no recording for this request.")
EXPLAINED_MISS = Phrase("There is no recording for this request. {reason}")
KEEP_PRIVATE = "AGENTKIT_PRIVATE_RECORDINGS"


class NoRecording(ModelError):
    """Nobody has recorded a reply to this request."""

    def __init__(self, message: str = NO_RECORDING) -> None:
        super().__init__(message, "no_recording")


class Recorded:
    """A model that answers only the exact requests that were recorded. It never invents a reply.

    Given a file, it plays only that file. Otherwise it looks in the file that the settings name,
    then in the one beside the notebook, and then in the package's own.
    """

    live = False

    def __init__(self, recordings: Recordings | str | Path | None = None) -> None:
        self._only_source: Recordings | Recorder | None
        if isinstance(recordings, str | Path):
            self._only_source = Recorder.current(recordings) or read_cached(Path(recordings))
        else:
            self._only_source = recordings or Recorder.current()

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        if reply := self.find(request):
            return reply
        raise NoRecording(self.explain_miss(request))

    def find(self, request: Ask) -> Reply | None:
        for source in self.sources:
            if reply := source.find(request):
                return as_recorded(reply)
        return None

    def explain_miss(self, request: Ask) -> Phrase:
        """Say that there is no recording, and how the request differs from the nearest one."""
        sources = [source for source in self.sources if isinstance(source, Recordings)]
        if os.environ.get(KEEP_PRIVATE):
            private = [source for source in sources if source is not shipped()]
            if any(has_task(source.requests, current_task.get()) for source in private):
                return NO_RECORDING
            sources = [source for source in sources if source not in private]
        reason = explain_miss(request, [old for source in sources for old in source.requests])
        return Phrase(EXPLAINED_MISS, reason=reason)

    @cached_property
    def sources(self) -> list[Recordings | Recorder]:
        if self._only_source:
            return [self._only_source]
        return [*own_recordings(), shipped()]


class RecordedWithNoReasons(Recorded):
    """A model for trial runs whose errors nobody reads. It saves the search for the nearest."""

    def explain_miss(self, request: Ask) -> Phrase:
        return NO_RECORDING


def keep_recordings_private() -> None:
    """Never quote this user's own recordings from now on, because other people read the runs."""
    os.environ[KEEP_PRIVATE] = "1"


def own_recordings() -> list[Recordings]:
    """Return the recordings that the settings name, and then the nearest `recordings.json`."""
    found = []
    if named := Settings().get("AGENTKIT_RECORDINGS"):
        found.append(read_cached(Path(named)))
    for folder in nearby_folders():
        if (folder / FILE_NAME).is_file():
            with suppress(NotRecordings):
                return [*found, read_cached(folder / FILE_NAME)]
    return found


def is_in_own_recordings(task: str) -> bool:
    """Say whether a recorded request outside the package has this task in a user's message."""
    return any(has_task(recordings.requests, task) for recordings in own_recordings())


def read_cached(path: Path) -> Recordings:
    """Read a file of recordings, unless it was read before and has not changed since."""
    path = path.expanduser()
    try:
        status = path.stat()
    except OSError:
        return Recordings.read(path)  # This raises an error that names the cause.
    return _read_version(path.resolve(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _read_version(path: Path, _modified: int, _size: int) -> Recordings:
    return Recordings.read(path)
