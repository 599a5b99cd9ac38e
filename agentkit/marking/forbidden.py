"""The files that a student's notebook may not read while it is marked."""

from collections.abc import Sequence
from pathlib import Path

from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.notebook_files import solutions_folder
from agentkit.marking.lesson import Lesson
from agentkit.marking.submissions import Submission
from agentkit.settings import Settings


def classmates_work(source: Path, submissions: Sequence[Submission]) -> list[Path]:
    """Return each notebook, and not the whole folder, which may hold the lesson's own files."""
    if source.is_dir():
        return [source / submission.name for submission in submissions if submission.code]
    return [source]


def teachers_files(lesson: Lesson, private_checks: Path | None) -> list[Path]:
    """Return the solutions, the teacher's keys, and any checks that were not handed out."""
    paths = [NOTEBOOKS / "solutions", solutions_folder(lesson.path)]
    if env_file := Settings().env_file:
        paths.append(env_file)
    if private_checks and private_checks not in lesson.checks:
        paths.append(private_checks)
    return paths
