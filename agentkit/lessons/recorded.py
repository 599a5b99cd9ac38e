"""What a course has recorded, so that it needs no model: replies, vectors and saved runs."""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agentkit.core.phrase import Phrase
from agentkit.lessons.course import COURSE_RECORDINGS, NOTEBOOKS
from agentkit.lessons.folder import course_file
from agentkit.models.embedding import ENGLISH, Embedder
from agentkit.models.recorded import NoRecording, own_recordings, read_cached
from agentkit.models.recorder import Recorder
from agentkit.run import Run

VECTORS_FILE = "vectors.json"
NO_VECTOR = Phrase(
    "There is no recorded vector for {text}. Set embed = Embedder(download=True). "
    "A live model writes queries of its own, so it needs that too."
)


def plays_our_recordings(model: object) -> bool:
    """Say whether the replies are those that the lessons' prose describes.

    A teacher's own recordings may go differently, and so may a live model.
    """
    if Recorder.current():
        return _is_recording_our_course()
    if model != "recorded":
        return False
    playing = own_recordings()
    return len(playing) == 1 and playing[0].replies == read_cached(COURSE_RECORDINGS).replies


def recorded_vectors(texts: Sequence[str]) -> Any:
    """Return vectors as an Embedder does, but only for the exact texts that were recorded."""
    import numpy as np

    if _is_recording_our_course():
        file = NOTEBOOKS / VECTORS_FILE
        _record_vectors(texts, file)
    else:
        file = course_file(VECTORS_FILE)
    vectors = json.loads(file.read_bytes())
    for text in texts:
        if text not in vectors:
            raise NoRecording(Phrase(NO_VECTOR, text=repr(text)[:80]))
    return np.array([np.frombuffer(b64decode(vectors[text]), "<f4") for text in texts])


def framework_runs() -> dict[str, Run]:
    """Load the runs that `agentkit watch` saved of the programs in the folder `frameworks`."""
    files = sorted(course_file("frameworks/runs").glob("*.json"))
    return {path.stem: Run.load(path, model="recorded") for path in files}


def _is_recording_our_course() -> bool:
    recorder = Recorder.current(COURSE_RECORDINGS)
    return recorder is not None and recorder.model_name == "local"


def _record_vectors(texts: Sequence[str], file: Path) -> None:
    vectors = json.loads(file.read_bytes())
    missing = [text for text in texts if text not in vectors]
    if not missing:
        return
    for text, vector in zip(missing, Embedder(ENGLISH, download=True)(missing), strict=True):
        vectors[text] = b64encode(vector.astype("<f4").tobytes()).decode()
    file.write_text(json.dumps(vectors, indent=0, sort_keys=True) + "\n", "utf-8")
