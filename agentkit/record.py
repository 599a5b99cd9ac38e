"""`python -m agentkit.record`: record what is missing, and drop what nothing uses.

It plays every branch of every example, and runs every notebook. A request with no recording
goes to the local model. The notebooks are saved with their new outputs, which
their Chinese twins are given too.
"""

import json
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from agentkit.core import Ask, Reply
from agentkit.course import NOTEBOOKS
from agentkit.examples import EXAMPLES
from agentkit.models import Local, recorded
from agentkit.models.recorded import SHIPPED, Recordings
from agentkit.views.graphs import Picture, as_png


class Recorder(Recordings):
    """Recordings that fill their own gaps, and note in a folder which of them were used."""

    def __init__(self, used: Path, file: Path = SHIPPED) -> None:
        super().__init__(Recordings.read(file).replies.values() if file.exists() else [])
        self._used, self._file, self._model = used, file, Local(download=True)

    def find(self, request: Ask) -> Reply | None:
        if not super().find(request):
            reply = self._model(request, lambda _: None)
            self.replies[request.fingerprint] = replace(reply, request=request)
            self.write(self._file)  # at once, so that an interruption loses nothing
        (self._used / request.fingerprint).touch()
        return super().find(request)


def start_recording(used: str, file: str = str(SHIPPED)) -> None:
    recorder = Recorder(Path(used), Path(file))
    recorded.shipped = lambda: recorder  # type: ignore[assignment]


def prepare_kernel(used: str) -> None:
    start_recording(used)
    Picture._repr_png_ = as_png  # type: ignore[attr-defined]


def drop_unused(used: Path, file: Path = SHIPPED) -> tuple[int, int]:
    """Return how many replies were kept, and how many dropped."""
    replies = Recordings.read(file).replies
    kept = [reply for fingerprint, reply in replies.items() if (used / fingerprint).exists()]
    Recordings(kept).write(file)
    return len(kept), len(replies) - len(kept)


def run_notebook(path: Path, used: str) -> None:
    notebook = nbformat.read(path, as_version=4)  # type: ignore[no-untyped-call]
    start = f"__import__('agentkit.record').record.prepare_kernel({json.dumps(used)})"
    with TemporaryDirectory() as folder:
        NotebookClient(
            notebook,
            timeout=None,
            record_timing=False,
            store_widget_state=False,
            extra_arguments=[f"--IPKernelApp.code_to_run={start}"],
        ).execute(cwd=folder)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            # A widget is dead without its kernel, and so is the page.
            data.pop("application/vnd.jupyter.widget-view+json", None)
            if "image/png" in data or "<iframe" in data.get("text/html", ""):
                data.pop("text/html", None)
    nbformat.write(notebook, path)  # type: ignore[no-untyped-call]
    if (twin := path.parent / "zh" / path.name).exists():
        copy_code(notebook, twin)


def copy_code(notebook: nbformat.NotebookNode, twin: Path) -> None:
    translated = nbformat.read(twin, as_version=4)  # type: ignore[no-untyped-call]
    pairs = zip(notebook.cells, translated.cells, strict=True)
    translated.cells = [ours if ours.cell_type == "code" else theirs for ours, theirs in pairs]
    nbformat.write(translated, twin)  # type: ignore[no-untyped-call]


def main() -> None:
    with TemporaryDirectory() as used:
        start_recording(used)
        for example in EXAMPLES:
            print(f"{example.pattern}: {example.task}", flush=True)
            for run in example.branches():
                if run.status == "failed":
                    sys.exit(run.events[-1].text)
                print(f"  {run.stop_reason}: {run.answer}", flush=True)
        for path in sorted(NOTEBOOKS.glob("*.ipynb")):
            print(path.name, flush=True)
            run_notebook(path, used)
        print("Kept {} replies, dropped {}.".format(*drop_unused(Path(used))))


if __name__ == "__main__":
    main()
