"""An embedding model's vectors for the course's texts, recorded so that no download is needed."""

import json
from base64 import b64decode, b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from agentkit.core import ModelError
from agentkit.lessons.showing import is_recording_ours
from agentkit.models.embedding import ENGLISH, Embedder

FILE = Path(__file__).with_name("vectors.json")
NOT_RECORDED = (
    "There is no recorded vector for {text!r:.80}. Set embed = Embedder(download=True). "
    "With a live model, which writes queries of its own, you need that too."
)


def recorded_vectors(texts: Sequence[str]) -> Any:
    """Stands where an Embedder does, but knows only the very texts that were recorded."""
    import numpy as np

    known = json.loads(FILE.read_bytes())
    if lacking := [text for text in texts if text not in known]:
        if not is_recording_ours():
            raise ModelError(NOT_RECORDED.format(text=lacking[0]), "no_recording")
        for text, vector in zip(lacking, Embedder(ENGLISH, download=True)(lacking), strict=True):
            known[text] = b64encode(vector.astype("<f4").tobytes()).decode()
        FILE.write_text(json.dumps(known, indent=0, sort_keys=True) + "\n", "utf-8")
    return np.array([np.frombuffer(b64decode(known[text]), "<f4") for text in texts])
