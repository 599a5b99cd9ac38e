"""Note what a notebook needs and does not get here, so that this never counts as a mistake.

An obstacle, such as a missing package, may not exist on the student's own computer. Nothing in
this file protects the teacher's computer. Deno's permissions do that.
"""

import builtins
import dis
import getpass
import os
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from types import CodeType
from typing import Any, NoReturn

from agentkit.core import Json, Phrase
from agentkit.host.browser import IN_BROWSER, NotInBrowser
from agentkit.host.watchdog import is_user_code
from agentkit.marking.messages import AS_IN_A_BROWSER, as_words

DO_WITHOUT_THREADS = ("agentkit.core.threads", "tqdm._monitor")  # They only try to start one.
NO_PROCESS = Phrase("It starts another program, which the sandbox cannot do.")
NO_NETWORK = Phrase("It uses the network, which the sandbox does not have.")
NO_THREAD = Phrase("It starts a thread, which the sandbox cannot do.")
NO_PACKAGE = Phrase("It imports {name}, which is not available while it is marked.")
NO_FILE = Phrase("It opens {name}, which is not among the lesson's files.")


class Obstacles:
    def __init__(self) -> None:
        self.count = 0
        self._latest: Json = {}
        self._unreported: list[Json] = []

    def take(self) -> list[Json]:
        """Return what has been noted since the last call."""
        noted, self._unreported = self._unreported, []
        return noted

    def note(self, cause: str, is_a_file: bool = False) -> None:
        self.repeat({"cause": as_words(cause), "is_a_file": is_a_file})

    def repeat(self, obstacle: Json) -> None:
        self.count += 1
        self._latest = obstacle
        if obstacle not in self._unreported:
            self._unreported.append(obstacle)

    def note_cause_of(self, error: BaseException | None) -> None:
        """Note an error that nothing caught, if it means that something is missing here."""
        if isinstance(error, ModuleNotFoundError) and not str(error.name).startswith("agentkit."):
            self.note(Phrase(NO_PACKAGE, name=error.name))
        elif isinstance(error, FileNotFoundError):
            self.note(Phrase(NO_FILE, name=error.filename or error), is_a_file=True)

    def watch(self, shell: Any) -> None:
        """Note the obstacles that a tool or a `try` might hide from us."""
        builtins.input = getpass.getpass = _refuse_input
        sys.meta_path.append(self)
        if not IN_BROWSER:
            return
        # Many notebooks begin with `!pip install`, so such a line does nothing and is no error.
        shell.system = shell.getoutput = lambda *arguments, **options: []
        for owner, name, cause in [
            (os, "system", NO_PROCESS),
            (subprocess.Popen, "_execute_child", NO_PROCESS),
            (socket, "getaddrinfo", NO_NETWORK),
            (socket.socket, "connect", NO_NETWORK),
            (socket.socket, "bind", NO_NETWORK),
        ]:
            setattr(owner, name, self._refusal(cause))
        subprocess._can_fork_exec = True  # type: ignore[attr-defined]  # so that it gets that far
        self._watch_threads()
        NotInBrowser.on_creation = lambda cause: self.note(Phrase(AS_IN_A_BROWSER, cause=cause))

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        """Note a missing package. Python asks this finder after the others."""
        callers = (frame.f_code.co_filename for frame, _ in traceback.walk_stack(sys._getframe(1)))
        importer = next((file for file in callers if "importlib" not in file), "")
        if path is None and is_user_code(importer):
            self.note(Phrase(NO_PACKAGE, name=name))

    def define_names_of(self, statement: CodeType, namespace: dict[str, Any]) -> None:
        """Define the names that a failed statement would have, to learn which work needs them."""
        for instruction in dis.get_instructions(statement):
            if instruction.opname == "STORE_NAME" and instruction.argval not in namespace:
                namespace[instruction.argval] = Missing(instruction.argval, self, self._latest)

    def _refusal(self, cause: Phrase) -> Callable[..., NoReturn]:
        def refuse(*arguments: object, **options: object) -> NoReturn:
            self.note(cause)
            raise PermissionError(cause)

        return refuse

    def _watch_threads(self) -> None:
        start = threading.Thread.start

        def start_or_note(thread: threading.Thread) -> None:
            if sys._getframe(1).f_globals.get("__name__") not in DO_WITHOUT_THREADS:
                self.note(NO_THREAD)
            start(thread)

        threading.Thread.start = start_or_note  # type: ignore[method-assign, assignment]


class Missing:
    """A value that could not be made here. Using it notes the same obstacle again."""

    def __init__(self, name: str, obstacles: Obstacles, obstacle: Json) -> None:
        self._name, self._obstacles, self._obstacle = name, obstacles, obstacle

    def fail(self, *arguments: object, **options: object) -> NoReturn:
        self._obstacles.repeat(self._obstacle)
        raise NameError(Phrase("The statement that defines {name} failed.", name=self._name))

    __getattr__ = __call__ = __getitem__ = __iter__ = __len__ = __str__ = __format__ = fail
    __contains__ = __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __int__ = __float__ = fail
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = fail
    __truediv__ = __rtruediv__ = fail


def _refuse_input(*arguments: object, **options: object) -> NoReturn:
    raise EOFError(Phrase("Nobody can type an answer while a notebook is marked."))
