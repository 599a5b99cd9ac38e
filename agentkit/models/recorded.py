"""Real replies of a real model, recorded once and looked up by the request that they answer."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from agentkit.core import Ask, ModelError, Reply
from agentkit.core.model import OnToken
from agentkit.core.phrase import Phrase
from agentkit.host.nearby import nearby_folders
from agentkit.models.recorder import Recorder
from agentkit.models.recordings import NotRecordings, Recordings, shipped
from agentkit.settings import Settings

FILE_NAME = "recordings.json"
NO_RECORDING = Phrase("There is no recording for this request.")
MIN_QUOTED_TASK = 12  # characters; a shorter task occurs inside other prompts by accident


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
        for source in self._sources:
            if reply := source.find(request):
                return replace(reply, source="recorded")
        raise NoRecording

    @cached_property
    def _sources(self) -> list[Recordings | Recorder]:
        if self._only_source:
            return [self._only_source]
        return [*own_recordings(), shipped()]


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
    task = task.strip()
    texts = (
        str(message["content"]).strip()
        for recordings in own_recordings()
        for reply in recordings.replies.values()
        for message in reply.request.messages
        if message["role"] == "user"
    )
    if len(task) < MIN_QUOTED_TASK:
        return task in texts
    return any(task in text for text in texts)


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
