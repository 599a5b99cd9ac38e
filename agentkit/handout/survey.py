"""Look through a teacher's folder: where its lessons are, and what may never be published."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from agentkit.core import Phrase
from agentkit.handout.built_site import is_site
from agentkit.handout.key_search import is_env_file
from agentkit.handout.students_work import has_private_name, is_answered, is_copy_of
from agentkit.host.language import LANGUAGES
from agentkit.host.textfiles import FileError
from agentkit.lessons.folder import checks_in
from agentkit.lessons.notebook_files import code_of, exercises_in, read_notebook, solutions_folder

# The reasons for leaving something out.
SOLUTIONS = Phrase("Solutions, which --solutions would publish")
ANSWERED = Phrase("Notebooks in which an exercise has an answer in place of its stub")
COPIES = Phrase("Copies of a lesson")
WORK = Phrase("Students' work, marks and sessions")
PRIVATE = Phrase("Files with a name that sounds private, to which no lesson links")
HIDDEN = Phrase("Hidden files and settings")
GENERATED = Phrase("Installed packages and built sites")
LINKS = Phrase("Links, which are never followed")
UNUSED = Phrase("Files that no lesson names or links to")

_CACHE = re.compile(
    r"__pycache__|__MACOSX|\.ipynb_checkpoints|\..*_cache|\.DS_Store|Thumbs\.db|desktop\.ini"
    r"|\._.*|~\$.*|.*\.pyc"
)
_LANGUAGE_CODE = re.compile(r"[a-z]{2}([_-][A-Za-z]{2,4})?")


def without_caches(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not _CACHE.fullmatch(path.name))


def is_solutions(path: Path) -> bool:
    return path.name.lower() in ("solutions", "solution", "solutions.py", "solution.py")


class Survey:
    def __init__(
        self, root: Path, with_solutions: bool, lesson_folders: Sequence[Path] = ()
    ) -> None:
        """Find the folders that have lessons, and the copies in them, unless those are given."""
        self.root = root
        self.reasons: dict[Path, Phrase] = {}
        self.env_files: list[Path] = []
        self._with_solutions = with_solutions
        self.notebook = cache(read_notebook)
        self.entries = cache(self._permitted_entries)
        self.holds_work = cache(self._holds_work)
        self.lesson_folders = list(lesson_folders or self._lesson_folders_from(root))
        if not lesson_folders:
            for folder in self.lesson_folders:
                self._find_copies(folder)

    def find(self, name: str, folder: Path) -> list[Path]:
        """Return the permitted paths that a relative name stands for, as `data/*.csv` does."""
        parts = PurePosixPath(name).parts
        places = [folder] if parts else []
        for part in parts:
            if part == "..":
                places = [place.parent for place in places if place != self.root]
            else:
                places = [path for place in places for path in self._matches(part, place)]
        return places

    def exercises(self, path: Path) -> set[str]:
        with suppress(FileError):  # A damaged notebook is reported only if it is to be published.
            if path.suffix == ".ipynb":
                return set(exercises_in(code_of(self.notebook(path))))
        return set()

    def _matches(self, part: str, folder: Path) -> list[Path]:
        if not folder.is_dir():
            return []
        has_lessons = folder in self.lesson_folders
        if not (has_lessons or is_solutions(folder)) and self.holds_work(folder):
            return []
        # Beside the lessons, a `*` could match a class list. Often it is not a file's name at all.
        if "*" in part and not has_lessons:
            return [path for path in self.entries(folder) if fnmatchcase(path.name, part)]
        return [path for path in self.entries(folder) if path.name == part]

    def _permitted_entries(self, folder: Path) -> list[Path]:
        entries = []
        for path in without_caches(folder):
            if is_env_file(path):
                self.env_files.append(path)
            if reason := self._why_never(path):
                self.reasons[path] = reason
            else:
                entries.append(path)
        return entries

    def _why_never(self, path: Path) -> Phrase | None:
        if path.name.startswith(".") or is_env_file(path):
            return HIDDEN
        if Path(os.path.realpath(path)) != path:  # this also finds Windows' junctions
            return LINKS
        if is_solutions(path) and not self._with_solutions:
            return SOLUTIONS
        if not _is_readable_folder(path):
            return None
        has_packages = path.name == "node_modules" or (path / "pyvenv.cfg").exists()
        return GENERATED if has_packages or is_site(path) else None

    def _lesson_folders_from(self, folder: Path) -> Iterator[Path]:
        yield folder
        for path in self._subfolders(folder):
            if path.name in LANGUAGES or self._is_part_of_the_course(path):
                yield from self._lesson_folders_from(path)
            elif self.holds_work(path):
                self.reasons[path] = WORK

    def _is_part_of_the_course(self, folder: Path) -> bool:
        """Say whether a subfolder holds a translation or further lessons, and is not a hand-in."""
        own, above = self._notebooks_in(folder), self._notebooks_in(folder.parent)
        answered = list(filter(self._is_answered, own))
        stubs = self._all_exercises([path for path in own if path not in answered])
        # A teacher may keep a solved copy beside a lesson. A student answers the lesson itself.
        if not own or has_private_name(folder) or not self._all_exercises(answered) <= stubs:
            return False
        has_twins = {path.name for path in own} & {path.name for path in above}
        if _LANGUAGE_CODE.fullmatch(folder.name) and has_twins:
            return True
        if stubs:  # A hand-in that is still blank has only the exercises of the lessons above it.
            return not stubs <= self._all_exercises(above)
        return bool(checks_in(folder))

    def _holds_work(self, folder: Path) -> bool:
        """Say whether there is an answered notebook in a folder, or in a folder within it."""
        if any(map(self._is_answered, self._notebooks_in(folder))):
            return True
        return any(map(self.holds_work, self._subfolders(folder)))

    def _find_copies(self, folder: Path) -> None:
        """Of several notebooks with the same prose, take the likeliest as the original."""

        def rank(path: Path) -> tuple[bool, bool, int, str]:
            has_solution = (solutions_folder(path) / f"{path.stem}.py").is_file()
            return not has_solution, not self.exercises(path), len(path.name), path.name

        originals: list[Any] = []
        for path in sorted(self._notebooks_in(folder), key=rank):
            notebook = self.notebook(path)
            if is_answered(notebook):
                self.reasons[path] = ANSWERED
            elif any(is_copy_of(notebook, original) for original in originals):
                self.reasons[path] = COPIES
            else:
                originals.append(notebook)

    def _subfolders(self, folder: Path) -> list[Path]:
        folders = filter(_is_readable_folder, self.entries(folder))
        return [path for path in folders if not is_solutions(path)]

    def _notebooks_in(self, folder: Path) -> list[Path]:
        return [path for path in self.entries(folder) if path.suffix == ".ipynb" and path.is_file()]

    def _is_answered(self, path: Path) -> bool:
        with suppress(FileError):
            return is_answered(self.notebook(path))
        return False

    def _all_exercises(self, paths: list[Path]) -> set[str]:
        return {name for path in paths for name in self.exercises(path)}


def _is_readable_folder(path: Path) -> bool:
    return path.is_dir() and os.access(path, os.R_OK | os.X_OK)
