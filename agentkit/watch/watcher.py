"""What a watched run shares with its forks: the program, the endpoints and the saved file."""

import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from agentkit.host.language import translate
from agentkit.run import Run
from agentkit.storage.run_files import NotSaved, RunFiles
from agentkit.watch.program import Program

if TYPE_CHECKING:
    from agentkit.watch.endpoint import Endpoint

R = TypeVar("R", bound=Run)


@dataclass
class Watcher(Generic[R]):
    """This is never saved, so that no file can start a command."""

    program: Program | None  # None for a block of code, which only its author can run again
    endpoints: list["Endpoint"] = field(default_factory=list)
    current: R | None = None  # the run in which the program's first start goes on
    file: Path | None = None  # where the current run is saved
    files: RunFiles = field(default_factory=RunFiles)
    _has_warned: bool = False

    def follow(self, run: R) -> None:
        """Make this the current run, and save it as it goes."""
        self.current = run
        run.log.save = self._save_or_warn
        self._save_or_warn()

    def save(self) -> None:
        if self.file and self.current:
            self.files.keep(self.current.to_saved(), self.file)

    def _save_or_warn(self) -> None:
        """Let the program go on after a failure to save, since its tools cannot be held back."""
        try:
            self.save()
        except NotSaved as error:
            if not self._has_warned:
                logging.getLogger("agentkit").warning("%s", translate(error))
            self._has_warned = True

    def close(self) -> None:
        if self.program:
            self.program.end_all()
        for endpoint in self.endpoints:
            endpoint.close()
