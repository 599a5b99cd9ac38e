"""Prepare JupyterLite's kernel for the course, and add our own steps around each cell."""

import io
import os
from importlib import import_module
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from agentkit.site.notebook.folder import Folder
from agentkit.site.notebook.interrupts import allow_interrupts
from agentkit.site.notebook.output import OutputLimit
from agentkit.site.notebook.unavailable import explain_commands, explain_input

COURSE = Path("/course")


def start(course: Any, notebook: str, site_url: str, storage: Any, stop_signal: Any) -> Folder:
    """Unpack the course's files, add the student's own, and start IPython beside the notebook."""
    with ZipFile(io.BytesIO(course.to_bytes())) as archive:
        archive.extractall(COURSE)
    working_folder = (COURSE / notebook).parent
    working_folder.mkdir(parents=True, exist_ok=True)
    os.chdir(working_folder)
    # Sessions and memories go among the student's files, so that the browser keeps them too.
    os.environ |= {"AGENTKIT_HOME": str(COURSE / "agentkit-data"), "AGENTKIT_SITE_URL": site_url}
    folder = Folder(COURSE, storage)

    kernel = import_module("pyodide_kernel").kernel_instance
    kernel.interpreter.Completer.use_jedi = False  # it is large, and slow in a browser
    allow_interrupts(kernel.interpreter)
    explain_commands(kernel.interpreter)
    run_cell = kernel.run

    async def run(code: str) -> Any:
        explain_input()
        await folder.synchronise()
        with OutputLimit(kernel.interpreter):
            stop_signal.listen(True)
            try:
                reply = await run_cell(code)
            finally:
                stop_signal.listen(False)
        await folder.synchronise()
        return reply

    kernel.run = run
    return folder
