"""The two ways to start a worker: in the sandbox, and as an ordinary program."""

import os
import shutil
import sys
from pathlib import Path

from agentkit.lessons.course import COURSE_RECORDINGS
from agentkit.marking.worker import Launch, Limits
from agentkit.wasm import deno
from agentkit.wasm.downloads import fetch
from agentkit.wasm.runtime import runtime_pins, write_runtime

SCRIPTS = Path(__file__).with_name("inside")
# Deno refuses all that is not allowed here. It would let a script import from a few known hosts.
PERMISSIONS = ["--allow-read=.", "--deny-import"]
ENGINE_OPTIONS = [
    "--disallow-code-generation-from-strings",  # so that Python cannot run JavaScript
    # A worker lives for seconds. Optimising its code less saves a quarter of its processor time.
    "--no-wasm-inlining",
    "--wasm-tiering-budget=50000000",
]
NEEDED_ON_WINDOWS = ("SYSTEMROOT", "WINDIR")
NEEDED_BY_PYTHON = ("PATH", "PYTHONPATH", "LANG", "LC_ALL", "COMSPEC", "PATHEXT")
OWN_FOLDERS = ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
OFFLINE = ("HF_HUB_OFFLINE", "PIP_NO_INDEX", "UV_OFFLINE")
WEBASSEMBLY_PAGE_BYTES = 2**16
MAX_WEBASSEMBLY_PAGES = 2**16


class Sandbox:
    """Deno runs the site's Python. It may read the runtime's own folder, and do nothing else.

    The lesson's files come through a pipe, and exist only in the worker's memory.
    """

    def __init__(self, folder: Path) -> None:
        """Write the runtime into a new folder. What is not in the cache is downloaded first."""
        downloads = fetch(runtime_pins())
        self._folder = folder.resolve()
        self._deno = deno.unpack(downloads["deno"])
        write_runtime(self._folder, downloads, [], COURSE_RECORDINGS)
        for script in SCRIPTS.glob("*.js"):
            shutil.copyfile(script, self._folder / script.name)

    def launch(self, limits: Limits, scratch: Path) -> Launch:
        pages = min(limits.megabytes * 10**6 // WEBASSEMBLY_PAGE_BYTES, MAX_WEBASSEMBLY_PAGES)
        engine_options = [f"--wasm-max-mem-pages={pages}", *ENGINE_OPTIONS]
        command = [str(self._deno), "run", *deno.OFFLINE_OPTIONS, "--no-code-cache", *PERMISSIONS]
        command += [f"--v8-flags={','.join(engine_options)}", "sandbox.js"]
        environment = _inherited(*NEEDED_ON_WINDOWS) | _own_folders(scratch)
        return Launch(command, self._folder, environment | deno.settings(scratch))


class NoSandbox:
    """This computer's Python runs with the teacher's rights, but without their settings."""

    def launch(self, limits: Limits, scratch: Path) -> Launch:
        (scratch / ".env").touch()  # Otherwise the search for one would go on upwards.
        command = [sys.executable, "-P", "-m", "agentkit.marking.inside"]
        environment = _inherited(*NEEDED_ON_WINDOWS, *NEEDED_BY_PYTHON) | _own_folders(scratch)
        return Launch(command, scratch, environment | dict.fromkeys(OFFLINE, "1"))


def _inherited(*names: str) -> dict[str, str]:
    return {name: os.environ[name] for name in names if name in os.environ}


def _own_folders(scratch: Path) -> dict[str, str]:
    return dict.fromkeys(OWN_FOLDERS, str(scratch))
