"""Find or start the server that notebooks and the page share for one GGUF file."""

import os
import re
import subprocess
import sys
import time
from pathlib import Path

from agentkit.core import ModelError, Phrase
from agentkit.host.children import detached_process_flags
from agentkit.host.keys import remember_key
from agentkit.models.local.disk import require_gguf
from agentkit.models.local.server_files import ServerFiles
from agentkit.settings import Endpoint, Settings

IDLE_SECONDS = 600
MAX_WAIT_SECONDS = 300
POLL_SECONDS = 0.05

# The server gets only the variables that Python and llama.cpp need, since the rest may hold keys.
NEEDED_VARIABLES = re.compile(
    r"PATH|HOME|USERPROFILE|(LOCAL)?APPDATA|SYSTEM(ROOT|DRIVE)|WINDIR|TE?MP|TMPDIR|LANG"
    r"|PYTHON(PATH|HOME|USERBASE|NOUSERSITE|UTF8)|(LC|LD|DYLD|CUDA|GGML)_\w+"
)


def serve(path: Path, home: Path) -> Endpoint:
    """Return the server for this file, and start it if it is not running.

    Call this before each request, because the call keeps the server from ending as unused.
    """
    try:
        model = path.resolve()
        require_gguf(model)
        files = ServerFiles.for_model(model, home.resolve())
        with files.decision_lock():
            if not _is_serving(files):
                _launch(files, model)
                if not _is_serving(files):
                    raise _load_failure(files, model)
            files.mark_used()
            url, key = files.read_address()
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ModelError(
            Phrase(
                "The local model's server could not start ({cause}); "
                "check AGENTKIT_LOCAL_MODEL and AGENTKIT_HOME.",
                cause=error,
            )
        ) from error
    remember_key(key)
    return Endpoint(f"{url}/v1", "local", key, "AGENTKIT_LOCAL_MODEL")


def stop(home: Path) -> None:
    """End every server of this home, even a busy one, and wait until they are gone."""
    for files in ServerFiles.all_in(home):
        deadline = time.monotonic() + MAX_WAIT_SECONDS
        while True:
            with files.decision_lock():
                files.address.unlink(missing_ok=True)
                if not files.is_alive():
                    break
            _pause(deadline)


def _is_serving(files: ServerFiles) -> bool:
    """Say whether the server is ready. If it is still loading or ending, wait for the outcome."""
    deadline = time.monotonic() + MAX_WAIT_SECONDS
    while files.is_alive():
        if files.address.exists():
            return True
        _pause(deadline)
    return False


def _pause(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise ModelError(
            Phrase(
                "The local model's server is stuck; end its Python process, "
                "or set AGENTKIT_LOCAL_MODEL to a smaller model."
            )
        )
    time.sleep(POLL_SECONDS)


def _launch(files: ServerFiles, model: Path) -> None:
    idle = Settings().number("AGENTKIT_LOCAL_IDLE_SECONDS", 5, 604_800) or IDLE_SECONDS
    threads = int(Settings().number("AGENTKIT_LOCAL_THREADS", 1, 256) or 0)
    files.address.unlink(missing_ok=True)  # left by a server that crashed
    files.note_recent_prompts([])
    # -P keeps the launcher's own folder off the import path.
    launcher = [sys.executable, "-P", str(Path(__file__).with_name("launcher.py"))]
    daemon = [sys.executable, "-m", "agentkit.models.local.daemon"]
    # A group or session of its own keeps Ctrl-C away from the server.
    with files.log.open("wb") as log:
        subprocess.run(
            [*launcher, files.address, *daemon, files.folder, model, str(idle), str(threads)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=files.folder.parent,  # Windows cannot delete a folder that a process works in
            env={name: os.environ[name] for name in os.environ if NEEDED_VARIABLES.fullmatch(name)},
            start_new_session=True,
            creationflags=detached_process_flags(),
            timeout=MAX_WAIT_SECONDS,
        )


def _load_failure(files: ServerFiles, model: Path) -> ModelError:
    log = files.log.read_text(encoding="utf-8", errors="replace")
    # The first error is the cause, and the later ones follow from it.
    first_error = re.search(r"error(?: loading model)?: (.+)", log, re.IGNORECASE)
    if first_error is None:
        cause: str = Phrase("it gave no reason")
    elif "failed to load model from" in first_error[1]:  # all that llama.cpp says of a bad header
        cause = Phrase("the file is damaged or incomplete")
    else:
        cause = first_error[1].strip().replace(str(model), model.name)
    return ModelError(
        Phrase(
            "The local model {model} did not load: {cause}; set AGENTKIT_LOCAL_MODEL to "
            "another model, or OPENAI_BASE_URL to another server.",
            model=model.name,
            cause=cause,
        )
    )
