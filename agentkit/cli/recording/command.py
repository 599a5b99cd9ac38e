"""The `agentkit record` command."""

from argparse import Namespace
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from agentkit.cli.recording.files import run_notebook, run_python
from agentkit.cli.recording.jobs import Job, example_jobs, lesson_jobs
from agentkit.cli.running import ANSWERED, FAILED
from agentkit.cli.usage import UsageError, tell
from agentkit.core.phrase import Phrase, join_phrases
from agentkit.host.language import gettext
from agentkit.lessons.notebook_files import read_notebook, solved
from agentkit.models import Local
from agentkit.models.recorder import Recorder
from agentkit.settings import Settings
from agentkit.views.markup import for_a_terminal

PROGRESS_IS_KEPT = Phrase("What was recorded is kept. The same command goes on from here.")


def record(arguments: Namespace) -> int:
    """Run scripts or notebooks, and record what they ask of "recorded"."""
    jobs = [_file_job(path) for path in arguments.files] or example_jobs() + lesson_jobs()
    with Recorder.started(arguments.to, arguments.model or _default_model()) as recorder:
        return run_jobs(jobs, recorder)


def run_jobs(jobs: Iterable[Job], recorder: Recorder) -> int:
    """Run the jobs in order, report on them, and return an exit status."""
    # A problem with the file or with the model's settings must show before anything runs.
    already_recorded = set(recorder.read().replies)
    _ = recorder.model
    status = ANSWERED
    try:
        for job in jobs:
            tell(Phrase("Recording {name}", name=job.name))
            problems = job.run()
            if recorder.failure:
                tell(join_phrases([recorder.failure, PROGRESS_IS_KEPT], "\n"))
                return FAILED
            for problem in problems:
                tell(Phrase("  In {name}, {problem}", name=job.name, problem=problem))
                status = FAILED
    except KeyboardInterrupt:
        tell(join_phrases([Phrase("Interrupted by Ctrl-C."), PROGRESS_IS_KEPT]))
        return FAILED
    if not recorder.asked:
        tell(
            Phrase(
                'Nothing was recorded: no run asked "recorded". '
                "A run starts at .finish() or .step()."
            )
        )
        return FAILED
    _print_summary(recorder, already_recorded)
    return status


def _print_summary(recorder: Recorder, already_recorded: set[str]) -> None:
    new = recorder.asked - already_recorded
    summary = gettext(
        "{file}: {new} new replies, {old} there already. From {models}.",
        file=recorder.file,
        new=len(new),
        old=len(recorder.asked & already_recorded),
        models=", ".join(stamp["model"] for stamp in recorder.read().stamps),
    )
    print(for_a_terminal(summary))
    if not new:
        print(
            for_a_terminal(
                gettext("To have a model answer afresh, first rename or delete that file.")
            )
        )


def _file_job(path: Path) -> Job:
    """Check the file now, so that a mistake in it is not found after hours of recording."""
    if not path.is_file():
        raise UsageError(Phrase("There is no file {path}.", path=path))
    match path.suffix.lower():
        case ".ipynb":
            notebook = solved(read_notebook(path), path)
            return Job(str(path), partial(run_notebook, notebook, path.parent))
        case ".py":
            return Job(str(path), partial(run_python, path.absolute()))
    raise UsageError(Phrase("{path} is neither a script (.py) nor a notebook (.ipynb).", path=path))


def _default_model() -> str:
    if Settings().endpoint:
        return "remote"
    weights = Local().weights
    if weights.needs_download:
        raise UsageError(
            Phrase(
                "Recording needs a live model. Set an API key in .env, or add --model local "
                "to download {model} ({size}).",
                model=weights.label,
                size=weights.download_size,
            )
        )
    return "local"
