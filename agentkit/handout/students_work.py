"""Recognise the files that hold somebody's answers, marks or conversations."""

import ast
import re
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from agentkit.lessons.notebook_files import code_of, exercises_in

_RAISE_LINE = re.compile(r"^[^#\n]*\braise NotImplementedError", re.MULTILINE)
_MARKS_SHEET = re.compile(rb"(?i)\btotal\W+(out of\W+)?remarks\b|\brow id\b|-feedback\.html")
_MADE_BY_MARKING = re.compile(rb'("format": |name="generator" content=)"agentkit-gradebook"')
_PRIVATE_NAME = re.compile(
    r"(?<![a-z])(solutions?|solved|answers|answer.?key|grades|gradebook|marks|scores|feedback$"
    r"|roster|students|class.?list|submissions?|hand(ed)?.?ins?|private|untitled)(?![a-z])"
    r"|答案|解答|成绩|分数|评分|名单|未命名",
    re.IGNORECASE,
)


def has_private_name(path: Path) -> bool:
    return bool(_PRIVATE_NAME.search(path.stem))


def is_answered(notebook: Any) -> bool:
    """Say whether any exercise has an answer in place of its stub."""
    code = code_of(notebook)
    for cell, source in zip(notebook.cells, code, strict=True):
        tags = cell.get("metadata", {}).get("tags")
        is_tagged = isinstance(tags, list) and "exercise" in tags
        if is_tagged and source and not _is_stub(source):
            return True
    for name in exercises_in(code):
        definition = re.compile(rf"^((async )?def {name}\b|class {name}\b|{name} *=)", re.MULTILINE)
        cells = [source for source in code if definition.search(source)]
        cells = cells or [source for source in code if name in exercises_in([source])]
        if not all(map(_is_stub, cells)):
            return True
    return False


def _is_stub(source: str) -> bool:
    """Say whether a cell still raises NotImplementedError, with no `return` just above that."""
    with suppress(SyntaxError, ValueError, RecursionError):
        for node in ast.walk(ast.parse(source)):
            match getattr(node, "body", None):
                case [*_, ast.Return(), ast.Raise()]:
                    return False
    return bool(_RAISE_LINE.search(source))


def is_copy_of(notebook: Any, lesson: Any) -> bool:
    """Say whether a notebook has nearly all of a lesson's prose, and no exercises of its own."""
    exercises = set(exercises_in(code_of(lesson)))
    if not exercises or not exercises.issuperset(exercises_in(code_of(notebook))):
        return False
    prose = _prose_of(lesson)
    return len(prose & _prose_of(notebook)) > 0.8 * len(prose)


def _prose_of(notebook: Any) -> set[str]:
    return {str(cell.get("source")) for cell in notebook.cells if cell.cell_type == "markdown"}


def is_record_of_work(file: Path) -> bool:
    """Say whether a file is a zip of notebooks, a result of marking, or a database of sessions."""
    if re.search(r"-feedback(-\d+)?\.html$|\.(db|sqlite3?)-(wal|shm)$", file.name):
        return True
    if file.suffix.lower() == ".zip":
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            return any(name.endswith((".ipynb", ".zip")) for name in archive.namelist())
    with file.open("rb") as stream:
        start = stream.read(10_000)
    if start.startswith(b"SQLite format 3"):
        log = Path(f"{file}-wal")  # An open database has its newest tables there.
        files = [file, log] if log.is_file() else [file]
        return any(b"alembic_version" in path.read_bytes() for path in files)
    if _MADE_BY_MARKING.search(start):
        return True
    text = start.replace(b"\0", b"")  # UTF-16 has the zeros
    return file.suffix.lower() == ".csv" and bool(_MARKS_SHEET.search(text))
