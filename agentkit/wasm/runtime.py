"""Write a folder from which a browser, or Deno, can start Python and import agentkit."""

import json
import shutil
import tarfile
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from agentkit.wasm.compiling import INSIDE, compile_archives
from agentkit.wasm.deno import pin_for_this_computer
from agentkit.wasm.downloads import Pin
from agentkit.wasm.pins import PINS_FILE, pinned

PACKAGE = Path(__file__).parents[1]
_LEFT_OUT = (
    "notebooks",  # an installed wheel holds the course, with its solutions
    "server",  # this one and the rest run only on the teacher's computer
    "marking/code_answers",
    "marking/gradebook",
    "marking/hand_ins",
    "marking/written",
)
# Many web servers do not know the ending .mjs, and some refuse to send a file that ends in .py.
_PYODIDE_FILES = {
    "pyodide.mjs": "pyodide.js",
    "pyodide.asm.mjs": "pyodide.asm.js",
    "pyodide.asm.wasm": "pyodide.asm.wasm",
}
_OWN_FILES = {"start.js": "start.js", "importer.py": "importer.txt"}


def runtime_pins() -> list[Pin]:
    return [*pinned("runtime"), *pinned("packages"), pin_for_this_computer()]


def write_runtime(
    folder: Path, downloads: dict[str, Path], wheels: Sequence[Path], recordings: Path
) -> None:
    """Fill a new folder with Pyodide, Graphviz and the packages.

    Args:
        downloads: The files of `runtime_pins`.
        wheels: More packages, beside agentkit and those that are pinned.
        recordings: Those of agentkit's course, with which a lesson compares the ones it plays.
    """
    folder.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        pyodide = _unpack_npm_package(downloads["pyodide"], Path(scratch, "pyodide"))
        graphviz = _unpack_npm_package(downloads["@viz-js/viz"], Path(scratch, "viz"))
        agentkit = Path(scratch, "agentkit.zip")
        _zip_agentkit(agentkit, recordings)
        pinned_wheels = [downloads[pin.name] for pin in pinned("packages")]
        sources = [pyodide / "python_stdlib.zip", agentkit, *pinned_wheels, *wheels]
        standard_library, *packages = compile_archives(sources, pyodide, downloads["deno"])

        for name, new_name in _PYODIDE_FILES.items():
            shutil.copyfile(pyodide / name, folder / new_name)
        shutil.copyfile(graphviz / "dist" / "viz.js", folder / "viz.js")
        about_pyodide = json.loads((pyodide / "pyodide-lock.json").read_bytes())["info"]

    shutil.copyfile(standard_library, folder / "python_stdlib.zip")
    for name, new_name in _OWN_FILES.items():
        shutil.copyfile(INSIDE / name, folder / new_name)
    shutil.copyfile(PINS_FILE, folder / "sources.txt")  # some licences ask us to name the source
    for package in packages:
        shutil.copyfile(package, folder / package.name)
    archives = {module: package.name for package in packages for module in _modules_in(package)}
    lock = {"info": about_pyodide, "packages": {}}  # so that Pyodide itself downloads nothing
    (folder / "packages.json").write_text(json.dumps({"archives": archives, "lock": lock}), "utf-8")


def _unpack_npm_package(tarball: Path, folder: Path) -> Path:
    with tarfile.open(tarball) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)  # since Python 3.11.4
        archive.extractall(folder)
    return folder / "package"


def _zip_agentkit(target: Path, recordings: Path) -> None:
    files = {f"agentkit/notebooks/{recordings.name}": recordings}
    for path in sorted(PACKAGE.rglob("*")):
        parts = path.relative_to(PACKAGE).parts
        is_hidden = any(part[0] == "." or part == "__pycache__" for part in parts)
        is_left_out = any(path.is_relative_to(PACKAGE / folder) for folder in _LEFT_OUT)
        if path.is_file() and not is_hidden and not is_left_out:
            files["/".join(("agentkit", *parts))] = path
    with ZipFile(target, "w") as archive:
        for name, path in files.items():
            archive.writestr(ZipInfo(name), path.read_bytes())  # with no date, for the cache's sake


def _modules_in(package: Path) -> list[str]:
    """Return the names by which a package is imported, such as "yaml" for PyYAML."""
    with ZipFile(package) as archive:
        tops = {name.partition("/")[0].removesuffix(".pyc") for name in archive.namelist()}
    return sorted(top for top in tops if top.isidentifier())
