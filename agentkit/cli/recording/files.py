"""Run one script or notebook in a process of its own, without changing the file."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from agentkit.core.phrase import Phrase
from agentkit.host.children import ended_with_parent


def run_python(*arguments: str | Path, folder: Path | None = None) -> list[str]:
    """Run Python with these arguments, and return the problems."""
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, cwd=folder) as process, ended_with_parent(process.pid):
        status = process.wait()
    return [Phrase("it ended with status {status}", status=status)] if status else []


def run_notebook(notebook: Any, folder: Path, first_code: str = "") -> list[str]:
    """Run every cell, even after one that fails, and fill in the outputs. Return the problems."""
    from nbclient import NotebookClient
    from nbclient.exceptions import DeadKernelError
    from traitlets.config import Config

    client = NotebookClient(
        notebook,
        kernel_name="python3",  # this Python, whichever kernel the notebook was last opened with
        config=Config(KernelManager={"transport_encryption": "auto"}),
        timeout=None,
        allow_errors=True,
        record_timing=False,
        store_widget_state=False,
        extra_arguments=[f"--IPKernelApp.code_to_run={first_code}"] if first_code else [],
    )
    with ExitStack() as stack:

        def end_kernel_with_us(notebook: Any) -> None:
            manager: Any = client.km
            stack.enter_context(ended_with_parent(manager.provisioner.pid))

        client.on_notebook_start = end_kernel_with_us
        try:
            client.execute(cwd=str(folder))
        except DeadKernelError:
            return [Phrase("its kernel died")]
    problems: list[str] = []
    for number, cell in enumerate(notebook.cells, 1):
        for output in cell.get("outputs", []):
            if output.output_type == "error":
                error = f"{output.ename}: {output.evalue}".removesuffix(": ")
                problems.append(Phrase("cell {number} raised {error}", number=number, error=error))
    return problems
