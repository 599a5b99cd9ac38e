"""Where the notebooks are, and how a student gets a copy to work in."""

from contextlib import suppress
from pathlib import Path

_PACKAGE = Path(__file__).parent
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
        with suppress(FileExistsError), target.open("xb") as copy:  # nor is a link followed
            copy.write(file.read_bytes())
            copied.append(target)
    return copied
