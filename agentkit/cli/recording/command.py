"""`agentkit record`."""

from argparse import Namespace
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from agentkit.cli.recording import files
from agentkit.cli.recording.jobs import Job, our_jobs
from agentkit.cli.running import ANSWERED, FAILED
from agentkit.cli.usage import UsageError, tell
from agentkit.lessons.notebook_files import read_notebook, solved
from agentkit.models import Local
from agentkit.models.recorder import Recorder
from agentkit.settings import Settings
from agentkit.views.terminal import printable

GOES_ON = "What was recorded is kept. The same command goes on from here."


def record(arguments: Namespace) -> int:
    """Run scripts or notebooks, and record what they ask of "recorded"."""
    jobs = [_job(path) for path in arguments.files] or our_jobs()
    with Recorder.started(arguments.to, arguments.model or _usual_model()) as recorder:
        return run_jobs(jobs, recorder)


def run_jobs(jobs: Iterable[Job], recorder: Recorder) -> int:
    # Whatever is wrong with the file or the settings must show before anything runs.
    before, _ = recorder.read().replies.keys(), recorder.model
    status = ANSWERED
    try:
        for job in jobs:
            tell(f"Recording {job.name}")
            problems = job.run()
            if recorder.failure:
                tell(f"{recorder.failure}\n{GOES_ON}")
                return FAILED
            for problem in problems:
                tell(f"  In {job.name}, {problem}")
                status = FAILED
    except KeyboardInterrupt:
        tell(f"Interrupted by Ctrl-C. {GOES_ON}")
        return FAILED
    if not (asked := recorder.asked):
        tell('Nothing was recorded: no run asked "recorded". A run starts at .finish() or .step().')
        return FAILED
    models = ", ".join(stamp["model"] for stamp in recorder.read().stamps)
    new, old = len(asked - before), len(asked & before)
    print(printable(f"{recorder.file}: {new} new replies, {old} there already. From {models}."))
    return status


def _job(path: Path) -> Job:
    """The file is checked now, so that a mistake in it is not found after hours of recording."""
    if not path.is_file():
        raise UsageError(f"There is no file {path}.")
    match path.suffix.lower():
        case ".ipynb":
            notebook = solved(read_notebook(path), path)
            return Job(str(path), partial(files.run_notebook, notebook, path.parent))
        case ".py":
            return Job(str(path), partial(files.run_script, path))
    raise UsageError(f"{path} is neither a script (.py) nor a notebook (.ipynb).")


def _usual_model() -> str:
    if Settings().endpoint:
        return "remote"
    if (weights := Local().weights).download_size != "nothing":
        raise UsageError(
            "Recording needs a live model. Set an API key in .env, or add --model local "
            f"to download {weights.label} ({weights.download_size})."
        )
    return "local"
