"""All that agentkit itself asks of "recorded": the examples, the course, and what they once did."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from agentkit.cli.recording.files import run_notebook
from agentkit.lessons.course import NOTEBOOKS, notebooks
from agentkit.lessons.notebook_files import CHECKS_FILE, read_notebook, solved
from agentkit.run import Run
from agentkit.run.examples import EXAMPLES


class Job(NamedTuple):
    name: str
    run: Callable[[], list[str]]  # gives what went wrong


def run_lesson(notebook: Any, path: Path, first_code: str = "") -> list[str]:
    """Elsewhere, so that it leaves nothing in the course. The template needs its own files."""
    with TemporaryDirectory() as folder:
        if path.with_name(CHECKS_FILE).exists():
            shutil.copytree(path.parent, folder, dirs_exist_ok=True)
        return run_notebook(notebook, Path(folder), first_code)


def run_solved(path: Path) -> list[str]:
    return run_lesson(solved(read_notebook(path), path), path)


def our_jobs(lesson: Callable[[Path], list[str]] = run_solved) -> Iterator[Job]:
    for example in EXAMPLES:
        yield Job(f"{example.pattern}: {example.task}", partial(_play, example.branches))
    for path in notebooks():
        yield Job(path.relative_to(NOTEBOOKS).as_posix(), partial(lesson, path))


def _play(runs: Callable[[], Iterable[Run]]) -> list[str]:
    failed = next((run for run in runs() if run.status == "failed"), None)
    return [failed.events[-1].text] if failed else []
