"""The page's examples and the course's lessons, as jobs for a recorder."""

import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from agentkit.cli.recording.files import run_notebook
from agentkit.lessons.course import NOTEBOOKS, notebooks
from agentkit.lessons.notebook_files import read_notebook, solved
from agentkit.run.examples import EXAMPLES, Example


class Job(NamedTuple):
    name: str
    run: Callable[[], list[str]]  # It returns the problems that it met.


def run_lesson(notebook: Any, path: Path, first_code: str = "") -> list[str]:
    """Run one of our notebooks in a copy of the course, so that it leaves no files behind."""
    with TemporaryDirectory() as folder:
        copy = shutil.copytree(NOTEBOOKS, Path(folder, "course"))
        return run_notebook(notebook, copy / path.parent.relative_to(NOTEBOOKS), first_code)


def run_solved(path: Path) -> list[str]:
    return run_lesson(solved(read_notebook(path), path), path)


def example_jobs() -> list[Job]:
    return [
        Job(f"{example.pattern}: {example.task}", partial(_play_branches, example))
        for example in EXAMPLES
    ]


def lesson_jobs(run: Callable[[Path], list[str]] = run_solved) -> list[Job]:
    return [Job(path.relative_to(NOTEBOOKS).as_posix(), partial(run, path)) for path in notebooks()]


def _play_branches(example: Example) -> list[str]:
    for run in example.branches():
        if run.status == "failed":
            return [run.events[-1].text]
    return []
