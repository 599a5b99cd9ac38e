"""The files in a folder or a zip, as a learning platform gives them. Nothing is unpacked."""

import io
import os
import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath
from zipfile import BadZipFile, ZipFile, ZipInfo

from agentkit.host.textfiles import FileError, decode, read_bytes
from agentkit.lessons.notebook_files import code_of, parse_notebook

MAX_FILES, MAX_BYTES, MAX_ZIP_BYTES = 5000, 50_000_000, 2_000_000_000
MAX_DEPTH = 2  # a platform's zip may hold a zip from each student
CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_IS_UTF8 = 0x800  # a flag of a zip's entry

Entry = tuple[str, Callable[[], bytes]]  # a file's name, and how to get its content


@dataclass
class Submission:
    name: str
    code: list[str] = field(default_factory=list)  # of each cell. Outputs are never read
    problem: str = ""  # why it cannot be run

    @cached_property
    def names(self) -> set[str]:
        """Of all that it defines or checks."""
        return set(re.findall(r"(?:def |check\()(\w+)", "\n".join(self.code)))


def read_submissions(source: Path) -> list[Submission]:
    if source.is_dir():
        entries = _in_folder(source)
    elif source.suffix.lower() == ".zip":
        entries = _in_zip(read_bytes(source, MAX_ZIP_BYTES, str(source)), str(source))
    elif source.is_file():
        entries = iter([(source.name, partial(read_bytes, source, MAX_BYTES, "It"))])
    else:
        raise FileError(f"{source} does not exist.")
    found = list(islice(_submissions(entries, 1), MAX_FILES + 1))
    if len(found) > MAX_FILES:
        raise FileError(f"{source} has over {MAX_FILES:,} files. Choose a smaller folder.")
    notebooks = [PurePosixPath(each.name) for each in found if _is_a_notebook(each.name)]
    if not notebooks:
        raise FileError(f"{source} holds no notebook (.ipynb).")
    # A student may hand in a whole folder, with the lesson's documents and checks in it.
    counts = Counter(path.parent for path in notebooks)
    folders = {folder for folder, count in counts.items() if count == 1} - {PurePosixPath()}
    return sorted(
        (
            each
            for each in found
            if _is_a_notebook(each.name) or folders.isdisjoint(PurePosixPath(each.name).parents)
        ),
        key=lambda each: each.name,
    )


def _submissions(entries: Iterator[Entry], depth: int) -> Iterator[Submission]:
    for name, content in entries:
        if any(part.startswith(".") or part in CLUTTER for part in _parts(name)):
            continue
        name = unicodedata.normalize("NFC", name)
        try:
            if name.lower().endswith(".zip") and depth <= MAX_DEPTH:
                inner = ((f"{name}/{each}", read) for each, read in _in_zip(content(), "It"))
                yield from _submissions(inner, depth + 1)
            elif _is_a_notebook(name):
                yield Submission(name, code_of(parse_notebook(decode(content(), "It"), "It")))
            else:
                yield Submission(name, problem="It is not a notebook (.ipynb).")
        except FileError as error:
            yield Submission(name, problem=str(error))


def _parts(name: str) -> list[str]:
    return [part for part in name.split("/") if part not in (".", "..")]


def _is_a_notebook(name: str) -> bool:
    """A browser may add an ending of its own."""
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def _in_folder(folder: Path) -> Iterator[Entry]:
    def content(path: Path) -> bytes:
        if path.is_symlink():  # it may lead to the teacher's own files
            raise FileError("It is a link, and not a file.")
        return read_bytes(path, MAX_BYTES, "It")

    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names):
            yield path.relative_to(folder).as_posix(), partial(content, path)


def _in_zip(data: bytes, name: str) -> Iterator[Entry]:
    def content(entry: ZipInfo) -> bytes:
        if entry.file_size > MAX_BYTES:
            raise FileError(f"It is too big: the limit is {MAX_BYTES:,} bytes.")
        try:
            with archive.open(entry) as file:
                return file.read(MAX_BYTES)
        except (BadZipFile, RuntimeError, NotImplementedError, EOFError, zlib.error):
            raise FileError("It cannot be unpacked: it is damaged, or has a password.") from None

    try:
        archive = ZipFile(io.BytesIO(data))
    except (BadZipFile, ValueError):
        raise FileError(f"{name} is damaged, or is not a zip.") from None
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if sum(min(entry.file_size, MAX_BYTES) for entry in entries) > MAX_ZIP_BYTES:
        raise FileError(f"{name} unpacks to over {MAX_ZIP_BYTES:,} bytes.")
    for entry, path in zip(entries, _names(entries), strict=True):
        yield path.replace("\\", "/"), partial(content, entry)


def _names(entries: list[ZipInfo]) -> list[str]:
    """Chinese Windows and macOS do not say how they encode a name. Together, names are a clue."""
    unmarked = [entry for entry in entries if not entry.flag_bits & _IS_UTF8]
    try:
        text = decode(b"\n".join(entry.orig_filename.encode("cp437") for entry in unmarked), "")
        decoded = dict(zip(map(id, unmarked), text.split("\n"), strict=True))
    except ValueError:
        decoded = {}
    return [decoded.get(id(entry), entry.filename) for entry in entries]
