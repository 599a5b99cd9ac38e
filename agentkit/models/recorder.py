"""What stands behind "recorded" while `agentkit record` runs: it asks a live model, once."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from agentkit.core import Ask, ModelError, Reply
from agentkit.host.environment import temporary_environment
from agentkit.models.local.model import Local
from agentkit.models.recordings import Recordings
from agentkit.models.remote.client import Remote
from agentkit.settings import Settings
from agentkit.storage.replies import digest

# Scripts and notebooks run in processes of their own, and learn of the recorder from this.
VARIABLE = "AGENTKIT_RECORDER"


@dataclass(frozen=True)
class Recorder:
    file: str
    model_name: str  # "local" or "remote"
    settings_folder: str  # where the command was given, so that every notebook meets one .env
    notes_folder: str  # through which those processes say what they asked, and what failed

    @classmethod
    @contextmanager
    def started(cls, file: Path, model_name: str) -> Iterator["Recorder"]:
        with TemporaryDirectory() as notes:
            recorder = cls(str(file.resolve()), model_name, str(Path.cwd()), notes)
            about = {VARIABLE: json.dumps(asdict(recorder)), "AGENTKIT_MODEL": "recorded"}
            with temporary_environment(about):
                yield recorder

    @classmethod
    def current(cls, on: str | Path | None = None) -> "Recorder | None":
        """The one that this process runs under, unless it fills another file than `on`."""
        if not (about := os.environ.get(VARIABLE)):
            return None
        recorder = _described_by(about)
        return recorder if on is None or Path(on).resolve() == Path(recorder.file) else None

    def find(self, request: Ask) -> Reply | None:
        from filelock import FileLock

        # Kept elsewhere, so that nothing is left beside the file. Two commands may fill one file.
        with FileLock(Settings().home / "locks" / digest(self.file)):
            recordings = self.read()
            if not recordings.find(request):
                self._add(request, recordings)
            Path(self.notes_folder, f"{request.fingerprint}.asked").touch()
            return recordings.find(request)

    def read(self) -> Recordings:
        return Recordings.read(Path(self.file)) if Path(self.file).exists() else Recordings()

    @cached_property
    def model(self) -> Local | Remote:
        settings = Settings(Path(self.settings_folder))
        if self.model_name == "local":
            return Local(download=True, settings=settings)
        return Remote(settings=settings)

    @property
    def asked(self) -> set[str]:
        """The fingerprint of each request so far."""
        return {path.stem for path in Path(self.notes_folder).glob("*.asked")}

    @property
    def failure(self) -> str:
        """A run that fails raises nothing, so the script that made it may well end as usual."""
        return self._failure_file.read_text("utf-8") if self._failure_file.exists() else ""

    @property
    def _failure_file(self) -> Path:
        return Path(self.notes_folder, "failure.txt")

    def _add(self, request: Ask, recordings: Recordings) -> None:
        if self.failure:
            raise ModelError(self.failure)
        try:
            reply = self.model(request, lambda _: None)
            recordings.replies[request.fingerprint] = replace(reply, request=request)
            template = self.model.template_digest if isinstance(self.model, Local) else ""
            recordings.stamps.append({"model": reply.model, "template": template})
            recordings.write(Path(self.file))  # at once, so that an interruption loses nothing
        except (ModelError, OSError) as error:
            self._failure_file.write_text(str(error), "utf-8")
            raise ModelError(str(error)) from None


@cache
def _described_by(about: str) -> Recorder:
    return Recorder(**json.loads(about))
