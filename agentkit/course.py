"""Where the notebooks are, and how a student gets a copy to work in."""

import shutil
from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries them inside the package; a checkout has them beside it.
NOTEBOOKS = (
    _PACKAGE / "notebooks" if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent / "notebooks"
)


def notebooks() -> list[Path]:
    return sorted(
        path for path in NOTEBOOKS.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts
    )


def copy_course(folder: Path) -> list[Path]:
    """Copy the notebooks that are not there yet. A student's work is never overwritten."""
    copied = []
    for notebook in notebooks():
        target = folder / notebook.relative_to(NOTEBOOKS)
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            copied.append(shutil.copyfile(notebook, target))
    return copied
