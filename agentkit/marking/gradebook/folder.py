"""The folder that holds a gradebook's records, and the places of the files around it.

gradebook.csv
gradebook/index.json                      the CSV files, and the typing in the gradebook
gradebook/LESSON/lesson.json              the points, and the typing in the lesson's sheet
gradebook/LESSON/hand-ins/KEY.json        one for each hand-in
gradebook/LESSON/written-answers.html
gradebook/earlier/                        replaced hand-ins, and each file as the teacher saved it
"""

import os
import re
import secrets
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError
from agentkit.marking.gradebook.stored import HandIn, Index, StoredLesson
from agentkit.views.markup import printable

DEFAULT_SHEET = Path("marks.csv")
INDEX = "index.json"
LOCK = ".gradebook.lock"
EARLIER = "earlier"


class Folder:
    """The records as they were when the lock was taken. Get one from `locked`."""

    def __init__(self, gradebook: Path) -> None:
        self.gradebook = gradebook.resolve()
        self.path = records_folder(self.gradebook)
        self.index = Index.read(self.path / INDEX) if (self.path / INDEX).exists() else Index()
        lessons = [StoredLesson.read(path) for path in self.path.glob("*/lesson.json")]
        lessons.sort(key=lambda lesson: lesson.number)
        self.lessons = {lesson.name: lesson for lesson in lessons}
        self._saved = {lesson.name: lesson.model_dump() for lesson in lessons}
        self._hand_ins: dict[str, dict[str, HandIn]] = {}

    def save(self) -> None:
        # The index says which typing has been taken, so it is saved after that typing.
        for name, lesson in self.lessons.items():
            data = lesson.model_dump()
            if data != self._saved.get(name):
                lesson.save(self.path / name / "lesson.json")
                self._saved[name] = data
        self.index.save(self.path / INDEX)

    def hand_ins(self, lesson: StoredLesson) -> dict[str, HandIn]:
        """Return a lesson's hand-ins by their keys, in the order of their files' names."""
        if lesson.name not in self._hand_ins:
            paths = (self.path / lesson.name / "hand-ins").glob("[!.]*.json")
            found = [(path.stem, HandIn.read(path)) for path in paths]
            found.sort(key=lambda item: (item[1].file, item[0]))
            self._hand_ins[lesson.name] = dict(found)
        return self._hand_ins[lesson.name]

    def hand_in_path(self, lesson: StoredLesson, key: str) -> Path:
        return self.path / lesson.name / "hand-ins" / f"{key}.json"

    def written_answers_path(self, lesson: StoredLesson) -> Path:
        return self.path / lesson.name / "written-answers.html"

    def sheets_of(self, lesson: StoredLesson) -> list[str]:
        return [place for place, file in self.index.files.items() if file.lesson == lesson.name]

    def place_of(self, path: Path) -> str:
        """Return a path as the records store it."""
        return Path(os.path.relpath(path.resolve(), self.gradebook.parent)).as_posix()

    def path_at(self, place: str) -> Path:
        return (self.gradebook.parent / place).resolve()


@contextmanager
def locked(gradebook: Path) -> Iterator[Folder]:
    """Open the records. Any other command waits until the `with` block ends."""
    with lock_of(gradebook):
        yield Folder(gradebook)


def lock_of(gradebook: Path) -> FileLock:
    return FileLock(records_folder(gradebook) / LOCK)


def records_folder(gradebook: Path) -> Path:
    return gradebook.resolve().with_suffix("")


def feedback_folder(sheet: Path) -> Path:
    return sheet.with_name(f"{sheet.stem}-feedback")


def link_of(sheet: Path) -> Path:
    """Return the hidden file that names a sheet's gradebook, if that is not the one beside it."""
    return sheet.with_name(f".{sheet.stem}-gradebook")


def has_records(gradebook: Path) -> bool:
    folder = records_folder(gradebook)
    return (folder / INDEX).is_file() or any(folder.glob("*/lesson.json"))


def as_file_name(text: str, max_length: int) -> str:
    """Replace the characters that some system may not allow in a file's name."""
    return re.sub(r"[^\w-]+", "_", printable(text))[:max_length]


def numbered_names(name: str) -> Iterator[str]:
    """Yield NAME, NAME-2, NAME-3, and so on."""
    yield name
    for number in count(2):
        yield f"{name}-{number}"


def numbered(path: Path, word: str) -> Iterator[Path]:
    """Yield marks-WORD.csv, marks-WORD-2.csv, and so on."""
    return map(path.with_stem, numbered_names(f"{path.stem}-{word}"))


def unused(path: Path, word: str) -> Path:
    return next(other for other in numbered(path, word) if not other.exists())


def shown(path: Path) -> Path:
    """Shorten a path for a message, if it is inside the working folder."""
    here = Path.cwd().resolve()
    return path.relative_to(here) if path.is_relative_to(here) else path


def quoted(path: Path) -> str:
    """Return a path as it is typed in a command. Windows knows only double quotes."""
    text = shown(path).as_posix()
    return text if text == shlex.quote(text) else f'"{text}"'


def result_paths(sheet: Path, gradebook: Path) -> list[Path]:
    """Return all the files and folders that marking has written, or is about to write."""
    sheet, gradebook = sheet.resolve(), gradebook.resolve()
    files, folders = [sheet, gradebook], [feedback_folder(sheet), records_folder(gradebook)]
    if has_records(gradebook):
        with locked(gradebook) as folder:
            known = folder.index.files
            files += map(folder.path_at, known)
            folders += [folder.path_at(file.feedback) for file in known.values() if file.feedback]
    kept = [
        other
        for file in files
        for other in file.parent.glob("*-earlier*")
        if other.name.startswith(f"{file.stem}-earlier") and other.suffix == file.suffix
    ]
    return list(dict.fromkeys([*files, *map(link_of, files), *folders, *kept]))


def check_writable(sheet: Path, gradebook: Path) -> None:
    """Fail now, and not after the last notebook. Excel locks a file that it has open."""
    for option, path in (("--out", sheet), ("--gradebook", gradebook)):
        if path.suffix.lower() != ".csv":
            raise FileError(
                Phrase("{option} must name a .csv file, not {name}.", option=option, name=path.name)
            )
    if str(sheet.resolve()).casefold() == str(gradebook.resolve()).casefold():
        raise FileError(Phrase("--out and --gradebook must name different files."))
    if sheet.resolve().drive != gradebook.resolve().drive:
        raise FileError(Phrase("--out and --gradebook must be on the same drive."))
    folder = records_folder(gradebook)
    is_in_use = folder.is_file() or any(folder.glob("[!.]*"))
    if is_in_use and not ((folder / LOCK).exists() or has_records(gradebook)):
        raise FileError(
            Phrase(
                "The records of {gradebook} belong in {folder}, which holds something else. "
                "Choose another name with --gradebook.",
                gradebook=gradebook,
                folder=shown(folder),
            )
        )
    for path in (sheet, gradebook):
        _try_writing(path)


def _try_writing(path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        trial = path.with_name(f".{secrets.token_hex(4)}.tmp")
        trial.touch()
        trial.unlink()
        with suppress(FileNotFoundError):
            path.open("r+b").close()
    except OSError as error:
        raise FileError(cannot_write(path, error)) from None


def cannot_write(path: Path, error: OSError) -> Phrase:
    return Phrase(
        "{path} cannot be written: {cause}. If it is open in another program, close it there.",
        path=shown(path),
        cause=error.strerror,
    )
