"""Checks on files that are too large to find out about the slow way."""

import shutil
from pathlib import Path

from agentkit.core.errors import ModelError
from agentkit.host.atomic import when_unlocked

SCAN_SECONDS = 60  # for a virus scanner to finish with a file of several gigabytes


def require_space(folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise ModelError(
            f"The local model needs {needed / 1e9:.1f} GB of disk space and {free / 1e9:.1f} GB "
            "is free; make room, or set AGENTKIT_HOME to a folder on another disk."
        )


def require_gguf(path: Path) -> None:
    """Look at the first bytes only. llama.cpp checks the rest when it loads the file."""
    if not path.is_file():
        raise ModelError(f"There is no model file {path.name}; check AGENTKIT_LOCAL_MODEL.")
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ModelError(f"{path.name} is not a GGUF file; check AGENTKIT_LOCAL_MODEL.")


def move_weights(file: Path, target: Path) -> Path:
    return when_unlocked(lambda: file.replace(target), SCAN_SECONDS)
