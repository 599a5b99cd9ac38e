"""The programs and commands in the manual that play from recordings, as jobs for a recorder."""

import re
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from agentkit.cli.recording.files import run_python
from agentkit.cli.recording.jobs import Job, run_solved
from agentkit.host.environment import temporary_environment
from agentkit.lessons.course import NOTEBOOKS

CHECKOUT = NOTEBOOKS.parent
GUIDE = "building.md"  # it quotes the code in examples/, whose tests keep their own recordings
# The manual's other commands either need a live model, or run one of the page's examples.
COMMANDS = [
    ["run", "react", "What is 1234 * 5678?"],
    ["flow", "mine.yaml", "--input", "task=How deep is Lake Senna?"],
    ["eval", "injection"],
]
# These must play even outside the course: the test of an installation, and the teacher's template.
NOTEBOOKS_THAT_STAND_ALONE = [
    "00_start_here.ipynb",
    "zh/00_start_here.ipynb",
    "my_lesson/lesson.ipynb",
]


def manual_jobs() -> list[Job]:
    jobs = []
    for page in [*sorted(CHECKOUT.glob("README*.md")), *sorted(CHECKOUT.glob("docs/*.md"))]:
        program = "\n".join(_code_blocks(page, "python"))
        if page.name != GUIDE and ("Run(" in program or '"recorded"' in program):
            jobs.append(Job(page.name, partial(_run_in_empty_folder, ["page.py"], program)))
    for command in COMMANDS:
        run = partial(_run_in_empty_folder, ["-m", "agentkit", *command])
        jobs.append(Job(" ".join(["agentkit", *command]), run))
    for name in NOTEBOOKS_THAT_STAND_ALONE:
        jobs.append(Job(name, partial(run_solved, NOTEBOOKS / name)))
    return jobs


def _code_blocks(page: Path, language: str) -> list[str]:
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text("utf-8"))


def _run_in_empty_folder(arguments: list[str], program: str = "") -> list[str]:
    """Run Python with only the manual's own files, and away from the contributor's database."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "page.py").write_text(program, "utf-8")
        flow = _code_blocks(CHECKOUT / "docs/flows.md", "yaml")[0]
        (folder / "mine.yaml").write_text(flow, "utf-8")
        database = f"sqlite:///{folder.as_posix()}/sessions.db"
        with temporary_environment({"AGENTKIT_DATABASE_URL": database}):
            return run_python(*arguments, folder=folder)
