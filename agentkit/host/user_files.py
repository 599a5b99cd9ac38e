"""Write the files that hold a user's work, without ever losing what was in them before."""

import hashlib
import logging
from functools import partial
from itertools import count
from pathlib import Path

from agentkit.host.atomic import encoded, retry_while_locked, write_atomically
from agentkit.host.language import gettext


def version_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def current_version(path: Path) -> str:
    """Return a checksum of the file, or an empty string if there is no file."""
    return version_of(retry_while_locked(path.read_bytes)) if path.is_file() else ""


def write_with_backup(path: Path, text: str, own_version: str = "") -> str:
    """Write a file, and return its new version.

    Whatever was in it is kept under another name, unless it is the writer's `own_version`.
    """
    new = version_of(encoded(text))
    old = current_version(path)
    if old == new:
        return new
    copy = None if old in ("", own_version) else make_backup(path)
    try:
        write_atomically(path, text)
    except OSError:
        if copy:  # the file is unchanged, so its copy is not needed
            copy.unlink()
        raise
    if copy:
        logging.getLogger("agentkit").warning(
            gettext("The earlier {name} is kept as {copy}.", name=path.name, copy=copy)
        )
    return new


def make_backup(path: Path) -> Path:
    """Copy run.json to run.earlier-1.json, or to the next such name that is free."""
    content = retry_while_locked(path.read_bytes)
    mode = path.stat().st_mode & 0o777 | 0o600  # as private as the original, and writable by us
    for number in count(1):
        copy = path.with_name(f"{path.stem}.earlier-{number}{path.suffix}")
        try:
            copy.touch(mode, exist_ok=False)
        except FileExistsError:
            continue
        retry_while_locked(partial(copy.write_bytes, content))
        break
    return copy
