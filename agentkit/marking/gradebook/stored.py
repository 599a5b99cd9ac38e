"""The format of the gradebook's records. A path in a record is relative to the gradebook."""

import json
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from agentkit.core import Phrase
from agentkit.host.atomic import write_atomically
from agentkit.host.textfiles import FileError, read_bytes
from agentkit.marking.records import ExerciseScheme, Result, Words
from agentkit.marking.written import Question

FORMAT = "agentkit-gradebook"
VERSION = 1
MAX_BYTES = 500_000_000
ADDED = "+"  # This begins the key of a row that the teacher added.


class Record(BaseModel):
    """The content of one JSON file."""

    def save(self, path: Path) -> None:
        data = {"format": FORMAT, "version": VERSION, **self.model_dump()}
        write_atomically(path, json.dumps(data, ensure_ascii=False, indent=1) + "\n")

    @classmethod
    def read(cls, path: Path) -> Self:
        content = read_bytes(path, MAX_BYTES, str(path))
        try:
            data = json.loads(content)
            if data["version"] <= VERSION:
                return cls.model_validate(data)
        except (ValueError, KeyError, TypeError, RecursionError):
            problem = Phrase(
                "{path} is damaged, so no marks were changed. Restore it from a backup. "
                "Or move it out of that folder, and mark the same hand-ins again.",
                path=path,
            )
        else:
            problem = Phrase(
                "{path} was written by a newer agentkit. Update agentkit to open it.", path=path
            )
        raise FileError(problem)


class HandIn(Record):
    """One file of one student, and what marking found out about it."""

    file: str
    student: str  # as it was found; the teacher's correction is in the lesson's sheet
    language: str
    content: str  # a checksum of its cells
    fingerprint: str  # a checksum of everything that the result depends on
    scheme: list[ExerciseScheme]  # as it was then, since the teacher may change the checks
    result: Result
    is_readable: bool
    answers: dict[str, str]  # the code for each exercise, and the text for each question
    remarks: list[Words]  # for the teacher only
    name_doubts: list[Words] = []  # why `student` may be wrong
    earlier_mark: str = ""  # the mark of the result that this one has replaced


class Typed(BaseModel):
    """What the teacher typed into one cell."""

    text: str
    about: str = ""  # a checksum of the answer that the teacher saw


class WrittenRow(BaseModel):
    """A row as we wrote it. Any difference from it in a saved file is the teacher's typing."""

    key: str
    cells: dict[str, str]
    about: dict[str, str]  # for each column of marks, a checksum of the answer
    is_added: bool  # the teacher added the row, and so may delete it


class Table(BaseModel):
    """The teacher's part in a sheet or in the gradebook, and what we need to recognise it."""

    typed: dict[str, dict[str, Typed]] = {}  # by the row's key, and then by the column
    own_columns: list[str] = []
    title: list[list[str]] = []  # the rows that the teacher put above the header
    columns: list[str] = []  # our columns, as they were last written
    # Every version of every row stays here, since an old copy of the file may be saved at any time.
    written: dict[str, WrittenRow] = {}  # by the row's checksum
    latest: list[str] = []  # the checksums of the rows that were last written
    is_outdated: bool = True  # its files do not show all that the records hold

    def set_cell(self, key: str, column: str, text: str, about: str = "") -> None:
        cells = self.typed.setdefault(key, {})
        if text:
            cells[column] = Typed(text=text, about=about)
        else:
            cells.pop(column, None)
        if not cells:
            del self.typed[key]
        self.is_outdated = True

    def texts_of(self, key: str) -> dict[str, str]:
        return {column: typed.text for column, typed in self.typed.get(key, {}).items()}


class StoredLesson(Record):
    name: str  # its column in the gradebook, and its folder
    number: int  # its place among the columns
    notebook: str  # the path of the teacher's notebook; it is empty for a lesson of our course
    versions: list[list[str]]  # the cells of that notebook, and then those of each translation
    scheme: list[ExerciseScheme]
    questions: list[Question]
    translated_questions: dict[str, dict[str, str]]  # the text of each, by language and by name
    solutions: str  # the text of the file of solutions
    handed_out: list[Any] = []  # each version of the notebook that a student may have been given
    sheet: Table = Table()
    page_names: dict[str, str] = {}  # the name of each hand-in's feedback page, by its key
    page_versions: dict[str, str] = {}  # the checksum of each page that we wrote, by its path

    @property
    def given(self) -> list[str]:
        """All that the students were given, which is therefore not their own work."""
        return [cell for version in self.versions for cell in version]

    @property
    def points(self) -> dict[str, float]:
        """The most that each exercise and each question can earn."""
        exercises = {exercise.name: exercise.points for exercise in self.scheme}
        return exercises | {question.name: question.points for question in self.questions}


class CsvFile(BaseModel):
    """A CSV file that we keep up to date."""

    lesson: str = ""  # the lesson whose sheet it is; it is empty for the gradebook itself
    feedback: str = ""  # the folder that its `feedback` column points into
    version: str = ""  # its checksum when we last wrote it or took the teacher's typing from it
    revision: int = 0  # the index's revision when we last wrote it
    taken: dict[str, dict[str, str]] = {}  # the typing that we took from it, by row and revision


class Index(Record):
    revision: int = 0  # how many times we have written any CSV file
    gradebook: Table = Table()
    files: dict[str, CsvFile] = {}  # by their paths
