"""Where the notebooks are, and how a student gets a copy to work in."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from agentkit.storage.replies import digest

_PACKAGE = Path(__file__).parents[1]
# A wheel carries them inside the package; a checkout has them beside it.
NOTEBOOKS = (
    _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent / "notebooks"
)


def course_files() -> list[Path]:
    """The notebooks, their solutions and the guides."""
    files = (path for path in NOTEBOOKS.rglob("*") if path.suffix in (".ipynb", ".py", ".md"))
    return sorted(path for path in files if path.parent.name != ".ipynb_checkpoints")


def notebooks() -> list[Path]:
    return [path for path in course_files() if path.suffix == ".ipynb"]


def copy_course(folder: Path) -> list[Path]:
    """Copy the files that are not there yet. A student's work is never overwritten."""
    copied = []
    for file in course_files():
        target = folder / file.relative_to(NOTEBOOKS)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as copy:  # nor is a link followed
                copy.write(file.read_bytes())
        except FileExistsError:
            continue
        except BaseException:  # half a copy would pass for the student's work next time
            target.unlink(missing_ok=True)
            raise
        copied.append(target)
    return copied


def folder_for_new_lessons(folder: Path) -> Path | None:
    """Where today's course should go, if `folder` holds lessons from another release."""
    ours = {path.relative_to(NOTEBOOKS).as_posix(): _edition(path) for path in notebooks()}
    if all(_edition(folder / name) in (None, edition) for name, edition in ours.items()):
        return None
    return folder / f"new-lessons-{digest(ours)[:4]}"


def stamp_edition(notebook: Any) -> None:
    """The stamp stays as it is when a student edits the cells, and so tells edits from age."""
    notebook["metadata"]["agentkit_edition"] = digest([cell.source for cell in notebook.cells])


def _edition(path: Path) -> str | None:
    """None if it is no notebook. The first release's have no stamp."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        return str(json.loads(path.read_bytes())["metadata"].get("agentkit_edition", ""))
    return None
