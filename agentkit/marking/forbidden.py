"""What a student's notebook may not read while it is marked."""

from collections.abc import Sequence
from pathlib import Path

from agentkit.lessons.course import NOTEBOOKS
from agentkit.lessons.notebook_files import CHECKS_FILE, solutions_folder
from agentkit.marking.submissions import Submission
from agentkit.settings import Settings


def classmates_work(source: Path, submissions: Sequence[Submission]) -> list[Path]:
    """Not the whole folder, since the lesson's own files may be in it."""
    if source.is_dir():
        return [source / each.name for each in submissions if each.code]
    return [source]


def teachers_files(lesson: Path, checks: Path | None) -> list[Path]:
    """The solutions, the teacher's keys, and any checks that were not handed out."""
    paths = [NOTEBOOKS / "solutions", solutions_folder(lesson), Settings().env_file, checks]
    return [path for path in paths if path and path != lesson.with_name(CHECKS_FILE)]
