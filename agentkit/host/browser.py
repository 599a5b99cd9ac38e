"""What differs when Python runs in a browser, where it can start no thread, process or server."""

import sys
import time
import traceback
import warnings
from collections.abc import Callable
from inspect import unwrap
from typing import ClassVar

from agentkit.core import Phrase
from agentkit.host.language import translate

IN_BROWSER = sys.platform == "emscripten"
# A browser's stack can overflow after about 600 calls, which kills Python. The usual limit is 1000.
RECURSION_LIMIT = 400
SLEEP_SLICE_SECONDS = 0.01

_plain_sleep = unwrap(time.sleep)  # Pyodide's own sleep waits in the event loop.
_seconds_slept = 0.0


class NotInBrowser(Exception):
    """A part of agentkit cannot work in a browser. No model could correct this, so it is raised."""

    # Marking's sandbox has the same limits. It must hear of one even if the error is caught.
    on_creation: ClassVar[Callable[[str], None]] = lambda cause: None

    def __init__(self, cause: str) -> None:
        NotInBrowser.on_creation(cause)
        template = Phrase("{cause} To use it, install agentkit on a computer.")
        super().__init__(Phrase(template, cause=cause))

    def _render_traceback_(self) -> list[str]:  # IPython shows this in place of a traceback.
        return [translate(self)]


class _MissingPackages:
    """Python asks this finder last. It explains why a package that agentkit imports is missing."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if path is None and _importing_package() == "agentkit":
            template = Phrase("This feature needs the package {name}, which this site lacks.")
            raise NotInBrowser(Phrase(template, name=name))


def _importing_package() -> str:
    """Return the package whose code asked for the import that is in progress."""
    for frame, _ in traceback.walk_stack(sys._getframe(2)):
        package: str = frame.f_globals.get("__name__", "").partition(".")[0]
        if "importlib" not in package:
            return package
    return ""


def busy_seconds() -> float:
    """Return the processor time so far. A browser has no such clock, and counts sleep as well."""
    return time.process_time() - _seconds_slept


def _sleep(seconds: float) -> None:
    """Sleep in short slices, so that Stop can break in between them."""
    global _seconds_slept
    end = time.monotonic() + seconds
    while (now := time.monotonic()) < end:
        _plain_sleep(min(end - now, SLEEP_SLICE_SECONDS))
        _seconds_slept += time.monotonic() - now


if IN_BROWSER:
    time.sleep = _sleep  # type: ignore[assignment]
    sys.setrecursionlimit(RECURSION_LIMIT)
    warnings.filterwarnings("ignore", "only soft file lock")  # which is enough for one process
    sys.meta_path.append(_MissingPackages())
