"""Run JavaScript under Deno, which is one downloaded file and needs no installing."""

import os
import subprocess
import zipfile
from collections.abc import Sequence
from pathlib import Path

from packaging.tags import sys_tags
from packaging.utils import parse_wheel_filename

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError
from agentkit.wasm.cache import cached
from agentkit.wasm.downloads import Pin
from agentkit.wasm.pins import pinned

PROGRAM = "deno.exe" if os.name == "nt" else "deno"
OFFLINE_OPTIONS = ["--no-prompt", "--no-remote", "--no-npm", "--no-config", "--no-lock"]


def pin_for_this_computer() -> Pin:
    supported = set(sys_tags())
    for pin in pinned("deno"):
        *_, tags = parse_wheel_filename(pin.file)
        if tags & supported:
            return pin
    raise FileError(
        Phrase(
            "This needs Deno, which is not made for this kind of computer. Use Windows with an x64 "
            "Python, macOS, or Linux with glibc."
        )
    )


def unpack(wheel: Path) -> Path:
    """Return the path of the program that is in Deno's wheel."""

    def extract(program: Path) -> None:
        with zipfile.ZipFile(wheel) as archive:
            (name,) = (name for name in archive.namelist() if name.endswith(f"/scripts/{PROGRAM}"))
            program.write_bytes(archive.read(name))
        program.chmod(0o755)

    return cached(f"{wheel.stem}/{PROGRAM}", extract)


def settings(folder: Path) -> dict[str, str]:
    """Return the environment variables that keep Deno quiet, and its own files in this folder."""
    return {"DENO_DIR": str(folder / ".deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}


def run(program: Path, folder: Path, arguments: Sequence[str]) -> "subprocess.Popen[str]":
    """Start a script that can use this folder, and no other file, variable or network."""
    permissions = ["--allow-read=.", "--allow-write=."]
    return subprocess.Popen(
        [str(program), "run", *OFFLINE_OPTIONS, *permissions, *arguments],
        cwd=folder,
        env=os.environ | settings(folder),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
