"""The course that comes with agentkit, and how a student gets a copy of its folder to work in."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from agentkit.host.textfiles import FileError
from agentkit.models.recorded import FILE_NAME, read_cached
from agentkit.storage.replies import digest

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the course inside the package, and a checkout has it beside the package.
NOTEBOOKS = (
    _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent / "notebooks"
)
COURSE_RECORDINGS = NOTEBOOKS / FILE_NAME


def course_files() -> list[Path]:
    """Return every file of the course, except hidden files and Python's caches."""
    files = []
    for path in NOTEBOOKS.rglob("*"):
        parts = path.relative_to(NOTEBOOKS).parts
        if path.is_file() and not any(part[0] == "." or part == "__pycache__" for part in parts):
            files.append(path)
    return sorted(files)


def notebooks() -> list[Path]:
    return [path for path in course_files() if path.suffix == ".ipynb"]


def copy_course(folder: Path) -> list[Path]:
    """Copy the files that are not there yet. A student's work is never overwritten."""
    copied = []
    for file in course_files():
        target = folder / file.relative_to(NOTEBOOKS)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as copy:  # "x" also refuses to follow a link
                copy.write(file.read_bytes())
        except FileExistsError:
            continue
        except BaseException:  # Next time, half a file would be mistaken for the student's work.
            target.unlink(missing_ok=True)
            raise
        copied.append(target)
    return copied


def folder_for_new_lessons(folder: Path) -> Path | None:
    """Return where today's course should go, if `folder` holds a course from another release."""
    editions = {path.relative_to(NOTEBOOKS).as_posix(): _edition(path) for path in notebooks()}
    is_current = all(_edition(folder / name) in (None, editions[name]) for name in editions)
    if is_current and not _has_older_recordings(folder):
        return None
    requests = sorted(read_cached(COURSE_RECORDINGS).replies)
    return folder / f"new-lessons-{digest([editions, requests])[:4]}"


def stamp_edition(notebook: Any) -> None:
    """Note a digest of the cells. A student's edits leave it alone, so it shows only the age."""
    notebook["metadata"]["agentkit_edition"] = digest_of_cells(notebook)


def digest_of_cells(notebook: Any) -> str:
    return digest([cell.source for cell in notebook.cells])


def _edition(path: Path) -> str | None:
    """Return a notebook's stamp, which is "" for the first release, or None for no notebook."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        return str(json.loads(path.read_bytes())["metadata"].get("agentkit_edition", ""))
    return None


def _has_older_recordings(folder: Path) -> bool:
    """Say whether the copy lacks replies that today's lessons need, as after a prompt has changed.

    Recordings of another model are a teacher's choice, and do not count as old.
    """
    try:
        copy = read_cached(folder / FILE_NAME)
    except FileError:
        return False
    today = read_cached(COURSE_RECORDINGS)
    models = [{stamp["model"] for stamp in file.stamps} for file in (copy, today)]
    return models[0] == models[1] and not copy.replies.keys() >= today.replies.keys()
