"""`python -m agentkit.record`, for contributors: bring all that ships up to date.

It is `agentkit record` on the shipped file, with the default local model. It also saves the
notebooks with their new outputs, and drops the replies that nothing asks for any more.
With words after it, it does only the examples and lessons that have one of them in their names.
"""

from pathlib import Path
from typing import Any

import nbformat

from agentkit.cli.recording.command import run_jobs
from agentkit.cli.recording.jobs import our_jobs, run_lesson, run_solved
from agentkit.host.environment import temporary_environment
from agentkit.lessons.course import stamp_edition
from agentkit.lessons.notebook_files import read_notebook
from agentkit.models.local.names import DEFAULT_MODEL
from agentkit.models.recorded import SHIPPED, Recordings
from agentkit.models.recorder import Recorder
from agentkit.run.rewording import note_todays_wording

# A saved picture must show where scripts and SVG do not, as on a code host.
DRAW_AS_PNG = "import agentkit.views.graphs as _g; _g.Picture._repr_png_ = _g.as_png"


def save_new_outputs(path: Path) -> list[str]:
    notebook = read_notebook(path)
    problems = run_lesson(notebook, path, DRAW_AS_PNG)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            # A widget is dead without its kernel, and so is the page.
            data.pop("application/vnd.jupyter.widget-view+json", None)
            if "image/png" in data or "<iframe" in data.get("text/html", ""):
                data.pop("text/html", None)
    _save(notebook, path)
    return problems or run_solved(path)


def drop_unused_replies(recorder: Recorder) -> None:
    recordings, asked = recorder.read(), recorder.asked
    kept = [reply for fingerprint, reply in recordings.replies.items() if fingerprint in asked]
    Recordings(kept, recordings.stamps).write(Path(recorder.file))


def _save(notebook: Any, path: Path) -> None:
    stamp_edition(notebook)
    nbformat.write(notebook, path)  # type: ignore[no-untyped-call]


def main(words: list[str]) -> int:
    note_todays_wording()
    jobs = [job for job in our_jobs(save_new_outputs) if any(w in job.name for w in words or [""])]
    default = {"AGENTKIT_LOCAL_MODEL": DEFAULT_MODEL, "AGENT_TEMPERATURE": "0"}
    with temporary_environment(default), Recorder.started(SHIPPED, "local") as recorder:
        status = run_jobs(jobs, recorder)
        if not (status or words):
            drop_unused_replies(recorder)
    return status
