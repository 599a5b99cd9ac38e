"""Prepare JupyterLite's kernel for the course, and add our own steps around each cell."""

import builtins
import getpass
import io
import os
from importlib import import_module
from pathlib import Path
from typing import Any, NoReturn
from zipfile import ZipFile

from agentkit.host.language import gettext
from agentkit.site.notebook.folder import Folder
from agentkit.site.notebook.interrupts import allow_interrupts
from agentkit.site.notebook.output import OutputLimit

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
    run_cell = kernel.run

    async def run(code: str) -> Any:
        builtins.input = getpass.getpass = _refuse_input  # the kernel sets both for each cell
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


def _refuse_input(*arguments: object, **options: object) -> NoReturn:
    raise RuntimeError(
        gettext("On this site, a cell cannot wait for typed input. Put the text in the code.")
    )
