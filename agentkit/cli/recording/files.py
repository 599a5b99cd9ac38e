"""Run one script or notebook, in a process of its own. The file is not changed."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from agentkit.host.children import ended_with_us


def run_script(path: Path) -> list[str]:
    """Return what went wrong."""
    with subprocess.Popen([sys.executable, path.absolute()]) as script, ended_with_us(script.pid):
        status = script.wait()
    return [f"it ended with status {status}"] if status else []


def run_notebook(notebook: Any, folder: Path, first_code: str = "") -> list[str]:
    """Run every cell, past any that fails, and fill in the outputs. Return what went wrong."""
    from nbclient import NotebookClient
    from nbclient.exceptions import DeadKernelError
    from traitlets.config import Config

    client = NotebookClient(
        notebook,
        kernel_name="python3",  # ours, whichever the notebook was last opened with
        config=Config(KernelManager={"transport_encryption": "auto"}),
        timeout=None,
        allow_errors=True,
        record_timing=False,
        store_widget_state=False,
        extra_arguments=[f"--IPKernelApp.code_to_run={first_code}"] * bool(first_code),
    )
    with ExitStack() as guards:

        def guard_the_kernel(notebook: Any) -> None:
            manager: Any = client.km
            guards.enter_context(ended_with_us(manager.provisioner.pid))

        client.on_notebook_start = guard_the_kernel
        try:
            client.execute(cwd=str(folder))
        except DeadKernelError:
            return ["its kernel died"]
    return [
        f"cell {number} raised {output.ename}: {output.evalue}".removesuffix(": ")
        for number, cell in enumerate(notebook.cells, 1)
        for output in cell.get("outputs", [])
        if output.output_type == "error"
    ]
