"""Choose the files of a course's folder that a site publishes.

A teacher's folder also holds keys, marks and students' work. So a file is published only if there
is a reason to: it is a lesson, a page or a check, or one of those refers to it.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from agentkit.core import Phrase
from agentkit.host.language import LANGUAGES
from agentkit.host.textfiles import FileError
from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.folder import CHINESE_FILE, checks_in
from agentkit.lessons.notebook_files import code_of, exercises_in, read_notebook, solutions_folder
from agentkit.lessons.recorded import VECTORS_FILE
from agentkit.models.recorded import FILE_NAME as RECORDINGS_FILE
from agentkit.site.course import Course
from agentkit.site.key_search import is_env_file, refuse_keys
from agentkit.site.output import is_site
from agentkit.site.references import names_in
from agentkit.site.students_work import has_private_name, is_answered, is_copy_of, is_record_of_work

SOLUTIONS = Phrase("Solutions, which --solutions would publish")
ANSWERED = Phrase("Notebooks in which an exercise has an answer in place of its stub")
COPIES = Phrase("Copies of a lesson")
WORK = Phrase("Students' work, marks and sessions")
PRIVATE = Phrase("Files with a name that sounds private, to which no lesson links")
HIDDEN = Phrase("Hidden files and settings")
GENERATED = Phrase("Installed packages and built sites")
LINKS = Phrase("Links, which are never followed")
UNUSED = Phrase("Files that no lesson, page or check refers to")

_CACHE = re.compile(
    r"__pycache__|__MACOSX|\.ipynb_checkpoints|\..*_cache|\.DS_Store|Thumbs\.db|desktop\.ini"
    r"|\._.*|~\$.*|.*\.pyc"
)
_LANGUAGE_CODE = re.compile(r"[a-z]{2}([_-][A-Za-z]{2,4})?")


def select(folder: Path = NOTEBOOKS, with_solutions: bool = False) -> Course:
    """Return what to publish and what is left out. A key in a file to publish raises an error."""
    if not folder.is_dir():
        raise FileError(Phrase("There is no folder {path}.", path=folder))
    selection = _Selection(folder.resolve(), with_solutions)
    selection.add_course(selection.root)
    files = sorted(PurePosixPath(file.relative_to(selection.root)) for file in selection.files)
    course = Course(selection.root, files, selection.left_out())
    if not course.notebooks:
        raise FileError(_no_lesson(folder, course))
    refuse_keys(selection.root, sorted(selection.files), selection.env_files)
    return course


def _no_lesson(folder: Path, course: Course) -> Phrase:
    if answered := course.left_out.get(ANSWERED):
        return Phrase(
            "{folder} has no lesson to publish, because the exercises in {files} are already "
            "answered. Put `raise NotImplementedError` back in place of each answer.",
            folder=folder,
            files=", ".join(answered),
        )
    return Phrase(
        "{folder} has no lesson to publish. Name the folder that holds the notebooks.",
        folder=folder,
    )


class _Selection:
    def __init__(self, root: Path, with_solutions: bool) -> None:
        self.root = root
        self.files: set[Path] = set()
        self.env_files: list[Path] = []
        self._with_solutions = with_solutions
        self._reasons: dict[Path, Phrase] = {}
        self._course_folders: set[Path] = set()
        self._notebook = cache(read_notebook)
        self._entries = cache(self._list)

    def add_course(self, folder: Path) -> None:
        """Add a folder's lessons and pages, what they need, and its folders of further lessons."""
        self._course_folders.add(folder)
        self._leave_out_copies(folder)
        needed = [RECORDINGS_FILE, VECTORS_FILE, CHINESE_FILE, *(c.name for c in checks_in(folder))]
        for path in self._entries(folder):
            if path.name in needed or (self._with_solutions and _is_solutions(path)):
                self._add(path)
            elif path.is_dir():
                if self._has_lessons(path):
                    self.add_course(path)
            elif path.suffix in (".ipynb", ".md"):
                if has_private_name(path) and not self._exercises(path):
                    self._reasons.setdefault(path, PRIVATE)
                else:
                    self._add(path)

    def left_out(self) -> dict[str, list[str]]:
        """Return the names under each reason. A folder that is left out whole is named once."""
        used_folders = {self.root, *(folder for file in self.files for folder in file.parents)}
        names: dict[str, list[str]] = {}
        for folder in sorted(folder for folder in used_folders if folder.is_relative_to(self.root)):
            for path in _visible_entries(folder):
                if path not in self.files and path not in used_folders:
                    name = path.relative_to(self.root).as_posix() + ("/" if path.is_dir() else "")
                    names.setdefault(self._reasons.get(path, UNUSED), []).append(name)
        return names

    def _list(self, folder: Path) -> list[Path]:
        """Return a folder's entries, without those that may never be published."""
        entries = []
        for path in _visible_entries(folder):
            if is_env_file(path) and path.is_file():
                self.env_files.append(path)
            if reason := self._why_never(path):
                self._reasons[path] = reason
            else:
                entries.append(path)
        return entries

    def _why_never(self, path: Path) -> Phrase | None:
        if path.name.startswith(".") or (is_env_file(path) and path.is_file()):
            return HIDDEN
        if Path(os.path.realpath(path)) != path:  # this also finds Windows' junctions
            return LINKS
        if _is_solutions(path) and not self._with_solutions:
            return SOLUTIONS
        if not os.access(path, os.R_OK) or not path.is_dir():
            return None
        has_packages = path.name == "node_modules" or (path / "pyvenv.cfg").exists()
        return GENERATED if has_packages or is_site(path) else None

    def _add(self, path: Path) -> None:
        """Add a file with all that it refers to, or a folder with all that it holds."""
        if path in self.files or self._reasons.get(path) == COPIES:
            return
        is_solution = any(map(_is_solutions, path.relative_to(self.root).parents))
        is_solution = is_solution or _is_solutions(path)
        if path.is_dir():
            if not is_solution and self._holds_work(path):
                self._reasons[path] = WORK
            else:
                for entry in self._entries(path):
                    self._add(entry)
        elif path.is_file():
            if is_record_of_work(path):
                self._reasons[path] = WORK
            elif path.suffix == ".ipynb" and not is_solution and is_answered(self._notebook(path)):
                self._reasons[path] = ANSWERED
            else:
                self.files.add(path)
                for name in sorted(names_in(path)):
                    self._add_named(name, path)

    def _add_named(self, name: str, named_in: Path) -> None:
        """Add what a name refers to. Look beside the file first, and then above it."""
        for folder in named_in.parents:
            found = list(self._matches(folder, PurePosixPath(name).parts))
            for path in found:
                if path.is_dir() and (path in self._course_folders or self._has_lessons(path)):
                    continue
                is_named_exactly = path.is_file() and "*" not in name
                if is_named_exactly or not has_private_name(path):
                    self._add(path)
                else:
                    self._reasons.setdefault(path, PRIVATE)
            if found or folder == self.root:
                return

    def _matches(self, folder: Path, parts: tuple[str, ...]) -> Iterator[Path]:
        """Follow a path through the permitted entries. Only its later parts may have a `*`."""
        places = [folder] if parts and parts[-1] != ".." else []
        for number, part in enumerate(parts):
            if part == "..":
                places = [place.parent for place in places if place != self.root]
                continue
            entries = [
                entry for place in places if place.is_dir() for entry in self._entries(place)
            ]
            is_pattern = number > 0 and "*" in part and parts[number - 1] != ".."
            places = [
                entry
                for entry in entries
                if (fnmatchcase(entry.name, part) if is_pattern else entry.name == part)
            ]
        for place in places:
            if not self._is_in_work(place.parent):
                yield place

    def _is_in_work(self, folder: Path) -> bool:
        """Say whether a folder is, or lies in, one that holds hand-ins."""
        while folder != self.root and folder not in self._course_folders:
            if not _is_solutions(folder) and self._holds_work(folder):
                return True
            folder = folder.parent
        return False

    def _has_lessons(self, folder: Path) -> bool:
        """Say whether a subfolder is a translation or a further part of the course."""
        if folder.name in LANGUAGES:
            return True
        if not os.access(folder, os.R_OK) or _is_solutions(folder):
            return False
        if self._holds_work(folder):
            self._reasons[folder] = WORK
            return False
        own, above = self._notebooks_in(folder), self._notebooks_in(folder.parent)
        if not own or has_private_name(folder):
            return False
        if _LANGUAGE_CODE.fullmatch(folder.name):
            return any(path.name == other.name for path in own for other in above)
        exercises = {name for path in own for name in self._exercises(path)}
        if exercises:  # A student's folder would have only the exercises of the lessons above it.
            return not exercises <= {name for path in above for name in self._exercises(path)}
        return bool(checks_in(folder))

    def _holds_work(self, folder: Path) -> bool:
        """Say whether there is an answered notebook in a folder, or in a folder within it."""
        for path in self._entries(folder):
            if path.is_dir() and os.access(path, os.R_OK):
                if not _is_solutions(path) and self._holds_work(path):
                    return True
            elif path.suffix == ".ipynb":
                with suppress(FileError):
                    if is_answered(self._notebook(path)):
                        return True
        return False

    def _leave_out_copies(self, folder: Path) -> None:
        """Of several notebooks with the same prose, keep the likeliest original."""

        def rank(path: Path) -> tuple[Any, ...]:
            has_solution = (solutions_folder(path) / f"{path.stem}.py").is_file()
            return not has_solution, not self._exercises(path), len(path.name), path.name

        originals: list[Any] = []
        for path in sorted(self._notebooks_in(folder), key=rank):
            notebook = self._notebook(path)
            if is_answered(notebook):
                self._reasons[path] = ANSWERED
            elif any(is_copy_of(notebook, original) for original in originals):
                self._reasons[path] = COPIES
            else:
                originals.append(notebook)

    def _notebooks_in(self, folder: Path) -> list[Path]:
        return [
            path for path in self._entries(folder) if path.suffix == ".ipynb" and path.is_file()
        ]

    def _exercises(self, path: Path) -> list[str]:
        with suppress(FileError):  # A damaged notebook is reported if it is to be published.
            if path.suffix == ".ipynb":
                return exercises_in(code_of(self._notebook(path)))
        return []


def _visible_entries(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not _CACHE.fullmatch(path.name))


def _is_solutions(path: Path) -> bool:
    return path.name.lower() in ("solutions", "solution", "solutions.py", "solution.py")
