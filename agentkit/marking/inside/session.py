"""Answer the marker's requests. A request is a line of JSON that names one of these methods."""

import base64
import importlib
import io
import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from agentkit.core import Json
from agentkit.marking.inside.lacks import Lacks
from agentkit.marking.inside.shell import Shell
from agentkit.marking.messages import MARKER

# The files lie deep, so that a notebook which clears `../..` stays within its own scratch space.
WORK_FOLDER = "scratch/of/this/notebook"


class Session:
    def __init__(self, home: str, write_line: Callable[[str], object]) -> None:
        self._work = Path(home, WORK_FOLDER)
        self._write_line = write_line
        self._lacks = Lacks()
        os.environ |= {"AGENTKIT_HOME": home, "AGENTKIT_RECORDED_ONLY": "1"}

    async def answer(self, line: str) -> None:
        request = json.loads(line)
        reply = await getattr(self, request["method"])(**request["arguments"])
        self._send(reply | {"lacks": self._lacks.take()})

    async def begin(self, files: str, folder: str, exercises: list[str]) -> Json:
        """Unpack the lesson's files, and start IPython in the notebook's folder."""
        self._files, self._folder = files, self._work / folder
        self._unpack(files)
        self._shell = Shell.start(exercises, self._lacks, self._announce)
        return {}

    async def run_cell(self, number: int, code: str, skipped: list[int]) -> Json:
        return {"error": await self._shell.run_numbered_cell(number, code, skipped)}

    async def load_checks(self, private_files: str, checks: list[str]) -> Json:
        """Load the checks afresh, since the notebook may have changed them or their files."""
        self._unpack(self._files)
        self._unpack(private_files)
        for name in list(sys.modules):
            if name.startswith(("agentkit.lessons", "agentkit.marking.inside.examining")):
                del sys.modules[name]
        self._examining: Any = importlib.import_module("agentkit.marking.inside.examining")
        paths = [self._work / path for path in checks]
        return dict(self._examining.load(paths, self._shell.exercises))

    async def check_part(self, name: str, position: int, seed: int, has_one_stub: bool) -> Json:
        os.chdir(self._folder)
        self._shell.output.begin()
        examine = self._examining.examine
        return dict(examine(self._shell, name, position, seed, has_one_stub))

    def _unpack(self, files: str) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with ZipFile(io.BytesIO(base64.b64decode(files))) as archive:
            archive.extractall(self._work)
        os.chdir(self._folder)

    def _announce(self, statement: int) -> None:
        self._send({"statement": statement})

    def _send(self, message: Json) -> None:
        self._write_line(MARKER + json.dumps(message))
