"""A small class, whose results go into the gradebook without any notebook being run."""

import csv
import io
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from agentkit.cli import main
from agentkit.cli.usage import tell
from agentkit.marking.gradebook import check_writable, open_lesson
from agentkit.marking.hand_ins.submissions import Submission, cells_of, read_submissions
from agentkit.marking.lesson import Lesson
from agentkit.marking.records import (
    ExerciseResult,
    ExerciseScheme,
    PartResult,
    PartScheme,
    Result,
    Words,
)
from tests.marking.helpers import hand_in

QUESTION = "question 1"
OUTCOMES = {"+": "passed", "-": "wrong", "?": "not marked"}
PARTS = [
    PartScheme(name=Words(en="It counts words", zh="它能数单词"), points=1),
    PartScheme(name=Words(en="It handles no words", zh="它能处理空文本"), points=1.5),
]


def notebook(exercise="count", body="raise NotImplementedError", answer=""):
    cells = [
        new_markdown_cell(f"# A lesson\n\nWrite `{exercise}`." + "\nTake your time." * 6),
        new_code_cell(f"def {exercise}(text):\n    {body}"),
        new_code_cell(f"check({exercise})"),
        new_markdown_cell("Why must every loop have a limit?"),
        new_markdown_cell(f"Your answer (2 points): {answer}"),
    ]
    return new_notebook(cells=cells)


def lesson_at(path="lesson.ipynb", exercise="count"):
    """Write a lesson with one exercise of 2.5 points, and one question of 2 points."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook(exercise), path)
    return Lesson.read(Path(path))


def work(student, outcomes="++", answer="It may never end.", file="", body="return 1", **part):
    """Return a hand-in, and a function that gives its result. No outcomes mean that it crashed."""

    def for_exercise(exercise):
        cells = cells_of(notebook(exercise, f"{body}  # {outcomes}", answer))
        code = [cell.source if cell.type == "code" else "" for cell in cells]
        submission = Submission(file or f"{student}.ipynb", code, student=student, cells=cells)
        if not outcomes:
            return submission, Result(remarks=[Words(en="It crashed.", zh="它崩溃了。")])
        parts = [PartResult(outcome=OUTCOMES[sign], text=Words(), **part) for sign in outcomes]
        return submission, Result(exercises=[ExerciseResult(name=exercise, parts=parts)])

    return for_exercise


def work_in_files(*paths, body="return 1"):
    """Return hand-ins whose students are found from these paths."""
    with TemporaryDirectory() as folder:
        files = dict.fromkeys(paths, nbformat.writes(notebook(body=body)).encode())
        submissions = read_submissions(Path(hand_in(files, Path(folder, "handed in"))))
    return [lambda name, each=each: (each, work("")(name)[1]) for each in submissions]


def opened(lesson, out="marks.csv", gradebook="gradebook.csv", parts=PARTS, name=""):
    scheme = [ExerciseScheme(name=exercise, parts=parts) for exercise in lesson.exercises]
    check_writable(Path(out), Path(gradebook))
    return open_lesson(lesson, scheme, Path(out), Path(gradebook), tell, name)


def add(book, lesson, work):
    submission, result = work(lesson.exercises[0])
    return book.add(submission, "fingerprint", result)


def mark(lesson, *hand_ins, **options):
    with opened(lesson, **options) as book:
        scores = [add(book, lesson, each) for each in hand_ins]
    tell(book.summary())
    return scores


def update(*arguments):
    return main(["gradebook", "--no-page", *arguments])


def rows_in(path="marks.csv"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def by_student(path="marks.csv"):
    return {row["student"]: row for row in rows_in(path)}


def column(name, path="marks.csv"):
    return {student: row[name] for student, row in by_student(path).items()}


def save(rows, path="marks.csv", encoding="utf-8-sig", separator=","):
    text = io.StringIO()
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    writer = csv.DictWriter(text, headings, delimiter=separator)
    writer.writeheader()
    writer.writerows(rows)
    Path(path).write_bytes(text.getvalue().encode(encoding, "replace"))


def type_in(student, cells, path="marks.csv"):
    rows = rows_in(path)
    next(row for row in rows if row["student"] == student).update(cells)
    save(rows, path)


def feedback(student, path="marks.csv"):
    return Path("marks-feedback", by_student(path)[student]["feedback"]).read_text("utf-8")
