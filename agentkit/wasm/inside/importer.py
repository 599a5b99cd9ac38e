"""Install each package when it is first imported, so that a lesson fetches only what it uses."""

import io
import sys
import sysconfig
from collections.abc import Callable
from importlib.machinery import FileFinder, ModuleSpec, PathFinder
from typing import Any
from zipfile import ZipFile


class PackageInstaller:
    """Python asks this finder last, for a module that it has found nowhere else."""

    def __init__(self, archives: dict[str, str], download: Callable[[str], Any]) -> None:
        self._archives = archives  # for each module, the zip file that has it
        self._download = download

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self._archives:
            return None
        content = self._download(self._archives[name])
        if not content:
            raise ConnectionError(_explain_failure(name))  # an ImportError might be ignored
        with ZipFile(io.BytesIO(content.to_bytes())) as archive:
            archive.extractall(sysconfig.get_path("purelib"))
        # Clearing every cache would make Python read the standard library's zip file again.
        for finder in sys.path_importer_cache.values():
            if isinstance(finder, FileFinder):
                finder.invalidate_caches()
        return PathFinder.find_spec(name)


def _explain_failure(name: str) -> str:
    from agentkit.host.language import current_language, gettext, in_language

    with in_language("en" if name == "babel" else current_language()):  # Chinese needs Babel
        return gettext(
            "The package {name} could not be downloaded from this site. Check your network, and "
            "run the cell again. If that does not help, reload the page.",
            name=name,
        )


def install(archives: Any, download: Callable[[str], Any]) -> None:
    sys.meta_path.append(PackageInstaller(archives.to_py(), download))
