"""Answer the marker's requests. A request is a line of JSON that names one of these methods."""

import base64
import io
import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from zipfile import ZipFile

from agentkit.core import Json
from agentkit.marking.inside import examining
from agentkit.marking.inside.obstacles import Obstacles
from agentkit.marking.inside.restoring import Snapshot
from agentkit.marking.inside.shell import Shell
from agentkit.marking.messages import MARKER

# This path is long, so that `../..` is still inside the notebook's own scratch space.
WORK_FOLDER = "scratch/of/this/notebook"


class Session:
    def __init__(self, home: str, write_line: Callable[[str], object]) -> None:
        self._work = Path(home, WORK_FOLDER)
        self._write_line = write_line
        self._obstacles = Obstacles()
        os.environ |= {"AGENTKIT_HOME": home, "AGENTKIT_RECORDED_ONLY": "1"}

    async def answer(self, line: str) -> None:
        request = json.loads(line)
        reply = await getattr(self, request["method"])(**request["arguments"])
        self._send(reply | {"obstacles": self._obstacles.take()})

    async def begin(self, files: str, folder: str, exercises: list[str]) -> Json:
        """Unpack the lesson's files, and start IPython in the notebook's folder."""
        self._files, self._folder = files, self._work / folder
        self._unpack(files)
        self._shell = Shell.start(exercises, self._obstacles, self._announce)
        self._snapshot = Snapshot()
        return {}

    async def run_cell(self, number: int, code: str, skipped: list[int]) -> Json:
        return {"error": await self._shell.run_numbered_cell(number, code, skipped)}

    async def load_checks(self, private_files: str, checks: list[str]) -> Json:
        """Load the checks afresh, since the notebook may have changed them or their files."""
        paths = [self._work / path for path in checks]
        self._unpack(self._files, paths)
        self._unpack(private_files, paths)
        self._snapshot.restore(self._work)
        return examining.load(paths, self._shell)

    async def check_part(self, name: str, position: int, seed: int, has_one_stub: bool) -> Json:
        os.chdir(self._folder)
        self._shell.output.begin()
        return examining.examine(self._shell, name, position, seed, has_one_stub)

    def _unpack(self, files: str, checks: Sequence[Path] = ()) -> None:
        """Write the checks, and any file that is missing. A lesson may rewrite the others."""
        self._folder.mkdir(parents=True, exist_ok=True)
        os.chdir(self._folder)
        with ZipFile(io.BytesIO(base64.b64decode(files))) as archive:
            for name in archive.namelist():
                path = self._work / name
                if not path.exists() or any(map(path.is_relative_to, checks)):
                    path.unlink(missing_ok=True)
                    archive.extract(name, self._work)

    def _announce(self, statement: int) -> None:
        self._send({"statement": statement})

    def _send(self, message: Json) -> None:
        self._write_line(MARKER + json.dumps(message))
