"""Quick checks on model files, so that a problem shows before a long download or load."""

import shutil
from pathlib import Path

from agentkit.core import ModelError, Phrase
from agentkit.host.atomic import retry_while_locked

SCAN_SECONDS = 60  # for a virus scanner to finish with a file of several gigabytes


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise ModelError(
            Phrase(
                "The local model needs {needed} GB of disk space and {free} GB "
                "is free; make room, or set AGENTKIT_HOME to a folder on another disk.",
                needed=f"{needed / 1e9:.1f}",
                free=f"{free / 1e9:.1f}",
            )
        )


def require_gguf(path: Path) -> None:
    """Look at the first bytes only. llama.cpp checks the rest when it loads the file."""
    if not path.is_file():
        raise ModelError(
            Phrase("There is no model file {file}; check AGENTKIT_LOCAL_MODEL.", file=path.name)
        )
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ModelError(
                Phrase("{file} is not a GGUF file; check AGENTKIT_LOCAL_MODEL.", file=path.name)
            )


def move_weights(file: Path, target: Path) -> Path:
    return retry_while_locked(lambda: file.replace(target), SCAN_SECONDS)
