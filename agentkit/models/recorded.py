"""Real replies of a real model, recorded once and looked up by the request that drew them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from pathlib import Path

from agentkit.core import Ask, ModelError, Reply
from agentkit.core.model import OnToken
from agentkit.core.phrase import Phrase
from agentkit.models.recorder import Recorder
from agentkit.models.recordings import NotRecordings, Recordings
from agentkit.settings import Settings

__all__ = ["SHIPPED", "Recorded", "Recordings", "is_in_own_recordings", "own_recordings", "shipped"]

FILE_NAME = "recordings.json"
SHIPPED = Path(__file__).with_name(FILE_NAME)
NO_RECORDING = Phrase("There is no recording for this request.")


class NoRecording(ModelError):
    """Nobody has recorded a reply to this request."""

    def __init__(self, message: str = NO_RECORDING) -> None:
        super().__init__(message, "no_recording")


class Recorded:
    """Answers only the very requests that were recorded. It never makes a reply up.

    Given a file, it plays that alone. Otherwise it plays your own recordings, and then ours.
    """

    live = False

    def __init__(self, recordings: Recordings | str | Path | None = None) -> None:
        self._only: Recordings | Recorder | None
        if isinstance(recordings, str | Path):
            self._only = Recorder.current(recordings) or _read(Path(recordings).expanduser())
        else:
            self._only = recordings or Recorder.current()

    def __call__(self, request: Ask, on_token: OnToken) -> Reply:
        for source in self._sources:
            if reply := source.find(request):
                return replace(reply, source="recorded")
        raise NoRecording

    @cached_property
    def _sources(self) -> Sequence[Recordings | Recorder]:
        if self._only:
            return [self._only]
        return [own, shipped()] if (own := own_recordings()) else [shipped()]


@cache
def shipped() -> Recordings:
    return Recordings.read(SHIPPED)


def own_recordings() -> Recordings | None:
    """Those that the settings name; or else the nearest, since lessons may be in a subfolder."""
    if named := Settings().get("AGENTKIT_RECORDINGS"):
        return _read(Path(named).expanduser())
    for folder in (Path.cwd(), Path.cwd().parent):
        if (folder / FILE_NAME).is_file():
            with suppress(NotRecordings):
                return _read(folder / FILE_NAME)
    return None


def is_in_own_recordings(task: str) -> bool:
    replies = own.replies.values() if (own := own_recordings()) else []
    turns = (turn for reply in replies for turn in reply.request.messages)
    return any(turn["role"] == "user" and task.strip() in str(turn["content"]) for turn in turns)


def _read(path: Path) -> Recordings:
    try:
        about = path.stat()
    except OSError:
        return Recordings.read(path)  # which names the cause
    return _read_once(path.resolve(), about.st_mtime_ns, about.st_size)


@lru_cache(maxsize=4)
def _read_once(path: Path, _changed: int, _size: int) -> Recordings:
    return Recordings.read(path)
