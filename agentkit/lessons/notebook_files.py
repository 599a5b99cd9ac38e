"""A lesson's notebook as a file: its code, its exercises and its solutions."""

import re
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

from agentkit.host.textfiles import FileError, read_text

CHECKS_FILE = "checks.py"  # beside a teacher's lesson
MAX_NOTEBOOK_BYTES = 100_000_000
_CHECKED = re.compile(r"^check\((\w+)\)", re.MULTILINE)


def read_notebook(path: Path) -> Any:
    return parse_notebook(read_text(path, MAX_NOTEBOOK_BYTES), str(path))


def parse_notebook(text: str, name: str) -> Any:
    import nbformat

    faults = (ValueError, AttributeError, TypeError, LookupError, RecursionError, AssertionError)
    with suppress(*faults, nbformat.ValidationError):
        notebook = nbformat.reads(text, 4, capture_validation_error={})  # type: ignore[no-untyped-call]
        if all(isinstance(source, str) for source in code_of(notebook)):
            return notebook
    raise FileError(f"{name} is damaged, or is not a notebook.")


def code_of(notebook: Any) -> list[str]:
    """One text for each cell, so that they keep their numbers. Prose gives an empty one."""
    return [cell.source if cell.cell_type == "code" else "" for cell in notebook.cells]


def exercises_in(code: list[str]) -> list[str]:
    """An exercise is a line `check(name)`."""
    return list(dict.fromkeys(_CHECKED.findall("\n".join(code))))


def solutions_folder(lesson: Path) -> Path:
    """Beside the lesson; or above it, where a translation shares them."""
    beside = lesson.parent / "solutions"
    return beside if beside.is_dir() else lesson.parent.parent / "solutions"


def solved(notebook: Any, path: Path) -> Any:
    """A copy with its solutions in place of the stubs, if it has any. A wrong one raises."""
    notebook, file = deepcopy(notebook), solutions_folder(path) / f"{path.stem}.py"
    solutions = read_text(file) if file.is_file() else ""
    for cell, source in zip(notebook.cells, code_of(notebook), strict=True):
        if solutions and "NotImplementedError" in source and (names := exercises_in([source])):
            checks = (f"assert check({name}), check({name})" for name in names)
            cell.source = "\n".join([solutions, *checks])
    return notebook
