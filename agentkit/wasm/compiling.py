"""Compile packages to bytecode, which makes Python start three times as fast in a browser.

Bytecode belongs to one version of Python, so Pyodide itself must write it. Deno runs Pyodide here.
"""

import hashlib
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from tqdm import tqdm

from agentkit.core import Phrase
from agentkit.host.language import gettext
from agentkit.host.textfiles import FileError
from agentkit.wasm import deno
from agentkit.wasm.cache import cache_path, cached

INSIDE = Path(__file__).with_name("inside")


def compile_archives(archives: Sequence[Path], pyodide: Path, deno_wheel: Path) -> list[Path]:
    """Return a compiled copy of each zip file or wheel. Its name changes with its content."""
    compiler = (INSIDE / "compile.py").read_bytes() + (pyodide / "package.json").read_bytes()
    names = {_compiled_name(archive, compiler): archive for archive in archives}
    missing = {name: archive for name, archive in names.items() if not cache_path(name).is_file()}
    if missing:
        with TemporaryDirectory() as scratch:
            folder = Path(scratch)
            shutil.copytree(pyodide, folder, dirs_exist_ok=True)
            _compile_in(folder, missing, deno.unpack(deno_wheel))
    return [cache_path(name) for name in names]


def _compiled_name(archive: Path, compiler: bytes) -> str:
    package = archive.stem.partition("-")[0]
    return f"{package}-{hashlib.sha256(compiler + archive.read_bytes()).hexdigest()[:12]}.zip"


def _compile_in(folder: Path, archives: dict[str, Path], program: Path) -> None:
    for script in ("compile.js", "compile.py"):
        shutil.copyfile(INSIDE / script, folder / script)
    (folder / "source").mkdir()
    (folder / "compiled").mkdir()
    for name, archive in archives.items():
        shutil.copyfile(archive, folder / "source" / name)

    complaints = []
    with (
        deno.run(program, folder, ["compile.js", *archives]) as process,
        tqdm(desc=gettext("Compiling"), total=len(archives), leave=False, disable=None) as progress,
    ):
        for line in map(str.strip, process.stdout or []):
            if line in archives:
                cached(line, partial(shutil.copyfile, folder / "compiled" / line))
                progress.update()
            else:
                complaints.append(line)
    if process.returncode:
        cause = "\n".join(complaints[-20:]) or process.returncode
        raise FileError(Phrase("Deno could not compile the packages: {cause}", cause=cause))
