"""Choose the files of a course's folder that a site publishes, or that a hand-in gets.

A teacher's folder also holds keys, marks and students' work. So a file is published only if there
is a reason to: it is a lesson, a README or a check, or one of those refers to it.
"""

from pathlib import Path, PurePosixPath

from agentkit.core import Phrase
from agentkit.handout.course import Course
from agentkit.handout.key_search import files_with_keys
from agentkit.handout.references import names_in
from agentkit.handout.students_work import has_private_name, is_record_of_work
from agentkit.handout.survey import (
    ANSWERED,
    COPIES,
    PRIVATE,
    UNUSED,
    WORK,
    Survey,
    is_solutions,
    without_caches,
)
from agentkit.host.textfiles import FileError
from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.folder import CHINESE_FILE, checks_in
from agentkit.lessons.recorded import VECTORS_FILE
from agentkit.models.recorded import FILE_NAME as RECORDINGS_FILE


def select(folder: Path = NOTEBOOKS, with_solutions: bool = False) -> Course:
    """Return what to publish and what is left out. A key in a file to publish raises an error."""
    if not folder.is_dir():
        raise FileError(Phrase("There is no folder {path}.", path=folder))
    survey = Survey(folder.resolve(), with_solutions)
    selection = _Selection(survey)
    for lesson_folder in survey.lesson_folders:
        selection.add_lessons_in(lesson_folder)
    files = sorted(
        PurePosixPath(path.relative_to(survey.root).as_posix()) for path in selection.files
    )
    course = Course(survey.root, files, selection.left_out())
    if not course.notebooks:
        raise FileError(_no_lesson(folder, course))
    if names := [str(file) for file in course.notebooks if set(str(file)) & set("#%?")]:
        template = Phrase("JupyterLite cannot open a path that has #, % or ?. Rename {files}.")
        raise FileError(Phrase(template, files=", ".join(names)))
    if names := files_with_keys(survey.root, sorted(selection.files), survey.env_files):
        raise FileError(
            Phrase(
                "The site was not built, because there seems to be a key in {files}. "
                "Remove it, from a notebook's saved outputs too, and keep it in .env instead.",
                files=", ".join(names),
            )
        )
    return course


def files_needed_by(path: Path, root: Path) -> list[Path]:
    """Return what one notebook needs in order to run, or a file or a package of checks with it."""
    survey = Survey(root, with_solutions=False, lesson_folders=[root, path.parent])
    selection = _Selection(survey, with_notebooks=False)
    if path.suffix == ".ipynb":
        for folder in survey.lesson_folders:
            selection.add_supporting_files_in(folder)
        selection.add_named_in(path)
    else:
        selection.add(path)
        selection.add(path.with_name(CHINESE_FILE))
    return sorted(selection.files)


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
    def __init__(self, survey: Survey, with_notebooks: bool = True) -> None:
        self.files: set[Path] = set()
        self._survey = survey
        self._with_notebooks = with_notebooks

    def add_lessons_in(self, folder: Path) -> None:
        """Add a folder's lessons and pages, and what they need."""
        self.add_supporting_files_in(folder)
        for path in self._survey.entries(folder):
            # Any other page may be the teacher's own notes, so it is published only through a link.
            is_page = path.suffix == ".ipynb" or path.name.lower() == "readme.md"
            if is_solutions(path) or self._survey.exercises(path):
                self.add(path)
            elif is_page and path.is_file():
                self._add_unless_private(path)

    def add_supporting_files_in(self, folder: Path) -> None:
        """Add the files that agentkit finds by itself, such as the checks and the recordings."""
        needed = [RECORDINGS_FILE, VECTORS_FILE, CHINESE_FILE]
        needed += [path.name for path in checks_in(folder)]
        for path in self._survey.entries(folder):
            if path.name in needed:
                self.add(path)

    def add_named_in(self, file: Path) -> None:
        for name in sorted(names_in(file)):
            self._add_named(name, file)

    def left_out(self) -> dict[str, list[str]]:
        """Return the names under each reason. A folder that is left out whole is named once."""
        root = self._survey.root
        folders = {
            root / folder for file in self.files for folder in file.relative_to(root).parents
        }
        folders.update(self._survey.lesson_folders)
        names: dict[str, list[str]] = {}
        for folder in sorted(folders):
            for path in without_caches(folder):
                if path not in self.files and path not in folders:
                    name = path.relative_to(root).as_posix() + ("/" if path.is_dir() else "")
                    names.setdefault(self._survey.reasons.get(path, UNUSED), []).append(name)
        return names

    def add(self, path: Path) -> None:
        """Add a file with all that it refers to, or a folder with all that it holds."""
        survey = self._survey
        if path in self.files or path in survey.lesson_folders:
            return
        if survey.reasons.get(path) in (ANSWERED, COPIES, WORK):
            return
        if path.suffix == ".ipynb" and not self._with_notebooks:
            return
        if path.is_dir():
            for entry in survey.entries(path):
                self._add_unless_private(entry)
        elif path.is_file() and is_record_of_work(path):
            survey.reasons[path] = WORK
        elif path.is_file():
            self.files.add(path)
            self.add_named_in(path)

    def _add_unless_private(self, path: Path) -> None:
        """Add a path that nobody named by itself, unless it has a name such as `grades.md`."""
        relative = path.relative_to(self._survey.root)
        is_a_solution = any(map(is_solutions, [relative, *relative.parents]))  # so it was asked for
        if has_private_name(path) and not is_a_solution:
            self._survey.reasons.setdefault(path, PRIVATE)
        else:
            self.add(path)

    def _add_named(self, name: str, named_in: Path) -> None:
        """Add what a name refers to. Look beside the file first, and then above it."""
        for folder in named_in.parents:
            found = self._survey.find(name, folder)
            for path in found:
                if path.is_file() and "*" not in name:
                    self.add(path)
                elif path.is_file() or name.endswith("/"):
                    self._add_unless_private(path)
            if found or folder == self._survey.root:
                return
