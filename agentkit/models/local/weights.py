"""Find a model's GGUF file on this computer, or fetch it."""

import os
import re
import shutil
from pathlib import Path, PureWindowsPath

from agentkit.core import ModelError, Phrase
from agentkit.models.local.disk import move_weights, require_gguf
from agentkit.models.local.names import (
    CONVERTIBLE,
    DEFAULT_MODEL,
    SMALL_MODEL,
    HubName,
    choose_file,
    quantisation_of,
)
from agentkit.models.local.progress import Progress, console_progress


def preferred_model(home: Path) -> str:
    """Return the default model, or the small one if only that is here, to save a download."""
    present = (name for name in (DEFAULT_MODEL, SMALL_MODEL) if Weights(name, home).path)
    return next(present, DEFAULT_MODEL)


class Weights:
    """The model that a path or a hub name stands for. Only `fetch` uses the network."""

    def __init__(self, name: str, home: Path) -> None:
        self._home = home
        self._own_file = Path(os.path.expanduser(name))  # noqa: PTH111  (pathlib's can raise)
        self._hub_name = None if os.path.isfile(name) else HubName.parse(name)  # noqa: PTH113

    @property
    def label(self) -> str:
        hub_name, path = self._hub_name, self.path
        if hub_name is None or hub_name.file:
            file_name = hub_name.file if hub_name else str(self._own_file)
            return PureWindowsPath(file_name).stem  # this splits at both kinds of slash
        model = re.sub(r"(?i)[-_.]gguf$", "", hub_name.repository.split("/")[1])
        return f"{model} {quantisation_of(path.name) if path else hub_name.quantisation}".strip()

    @property
    def english_only(self) -> bool:
        return "smollm2" in self.label.lower()

    @property
    def needs_download(self) -> bool:
        return self._hub_name is not None and self.path is None

    @property
    def download_size(self) -> str:
        """Describe how much `fetch` would download, for a person who is asked to agree."""
        if self._hub_name is None or self.path:
            return "0 MB"
        original = CONVERTIBLE.get(self._hub_name.repository)
        if original is None:
            return Phrase("size unknown, often several GB")
        if published := self._hub_name.published:
            return Phrase(
                "about {size}, or {original} if it has to be converted",
                size=published.size,
                original=original,
            )
        return original

    @property
    def path(self) -> Path | None:
        """The file, if it is ready to be served."""
        if self._hub_name is None:
            file = self._own_file.absolute()
        else:
            folder = self._folder(self._hub_name)
            present = (path.name for path in folder.glob("*.gguf"))
            name = self._hub_name.file or choose_file(present, self._hub_name.quantisation) or ""
            file = folder / PureWindowsPath(name).name
        return file if os.path.isfile(file) else None  # noqa: PTH113

    def fetch(self, progress: Progress | None = None) -> Path:
        """Download what is missing. Call this only after the person has agreed."""
        if progress is None:
            with console_progress() as bars:
                return self.fetch(bars)
        try:
            if self._hub_name is None:
                require_gguf(self._own_file)
                return self._own_file.absolute()
            return self.path or self._fetch_with_lock(self._hub_name, progress)
        except OSError as error:
            raise ModelError(
                Phrase(
                    "Could not store or read {model} ({cause}); "
                    "check AGENTKIT_HOME and the space on its disk.",
                    model=self.label,
                    cause=error.strerror or error,
                )
            ) from error

    def _folder(self, name: HubName) -> Path:
        return self._home / "models" / name.repository.replace("/", "--")

    def _fetch_with_lock(self, name: HubName, progress: Progress) -> Path:
        """Work in a subfolder, one process at a time, and move the finished file out."""
        from filelock import FileLock, Timeout

        from agentkit.models.local.obtain import obtain

        folder = self._folder(name)
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / "fetch.lock")
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            progress(Phrase("Waiting for another download of this model"), 0, 1)
            held = lock.acquire()
        with held:
            if ready := self.path:
                return ready
            unfinished = folder / "unfinished"
            unfinished.mkdir(exist_ok=True)
            file = obtain(name, unfinished, progress)
            try:
                require_gguf(file)
                return move_weights(file, folder / file.name)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)
