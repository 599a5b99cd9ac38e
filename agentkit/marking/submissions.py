"""Read the handed-in files from a folder or a zip. Nothing is unpacked onto the disk."""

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

from agentkit.core.phrase import Phrase, message_of
from agentkit.host.textfiles import FileError, decode, read_bytes
from agentkit.lessons.notebook_files import code_of, parse_notebook

MAX_FILES = 5000
MAX_BYTES = 50_000_000
MAX_ZIP_BYTES = 2_000_000_000
MAX_DEPTH = 2  # A platform's zip may hold a zip from each student.
CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini")
_IS_UTF8 = 0x800  # a flag of a zip's entry
IT = Phrase("It")  # A remark stands beside the file's name, so it does not repeat the name.

Entry = tuple[str, Callable[[], bytes]]  # a file's name, and a function that reads its content


@dataclass
class Submission:
    name: str
    code: list[str] = field(default_factory=list)  # of each cell; outputs are never read
    problem: str = ""  # why it cannot be run

    @cached_property
    def names(self) -> set[str]:
        """The names of all the functions that the notebook defines or checks."""
        return set(re.findall(r"(?:def |check\()(\w+)", "\n".join(self.code)))

    @property
    def language(self) -> str:
        """The language of the notebook, or of the file's name if the file cannot be read."""
        if self.code:
            return "zh" if re.search(r"set_language\(.zh", "\n".join(self.code)) else "en"
        return "zh" if re.search("[\u4e00-\u9fff]", self.name) else "en"


def read_submissions(source: Path) -> list[Submission]:
    if source.is_dir():
        entries = _in_folder(source)
    elif source.suffix.lower() == ".zip":
        entries = _in_zip(read_bytes(source, MAX_ZIP_BYTES, str(source)), str(source))
    elif source.is_file():
        entries = iter([(source.name, partial(read_bytes, source, MAX_BYTES, IT))])
    else:
        raise FileError(Phrase("{path} does not exist.", path=source))
    submissions = list(islice(_read_entries(entries, depth=1), MAX_FILES + 1))
    if len(submissions) > MAX_FILES:
        raise FileError(
            Phrase(
                "{path} has over {limit} files. Choose a smaller folder.",
                path=source,
                limit=f"{MAX_FILES:,}",
            )
        )
    if not any(_is_a_notebook(submission.name) for submission in submissions):
        raise FileError(Phrase("{path} holds no notebook (.ipynb).", path=source))
    return sorted(_without_accompanying_files(submissions), key=lambda submission: submission.name)


def _without_accompanying_files(submissions: list[Submission]) -> Iterator[Submission]:
    """Skip the documents and checks of a student who handed in a folder with one notebook."""
    notebooks_in = Counter(
        PurePosixPath(submission.name).parent
        for submission in submissions
        if _is_a_notebook(submission.name)
    )
    del notebooks_in[PurePosixPath()]  # The top folder belongs to no student.
    for submission in submissions:
        folders = PurePosixPath(submission.name).parents
        if _is_a_notebook(submission.name) or all(notebooks_in[name] != 1 for name in folders):
            yield submission


def _read_entries(entries: Iterator[Entry], depth: int) -> Iterator[Submission]:
    for name, read in entries:
        if any(part.startswith(".") or part in CLUTTER for part in _parts(name)):
            continue
        name = unicodedata.normalize("NFC", name)
        try:
            if name.lower().endswith(".zip") and depth <= MAX_DEPTH:
                inner = ((f"{name}/{path}", reader) for path, reader in _in_zip(read(), IT))
                yield from _read_entries(inner, depth + 1)
            elif _is_a_notebook(name):
                yield Submission(name, code_of(parse_notebook(decode(read(), IT), IT)))
            else:
                yield Submission(name, problem=Phrase("It is not a notebook (.ipynb)."))
        except FileError as error:
            yield Submission(name, problem=message_of(error))


def _parts(name: str) -> list[str]:
    return [part for part in name.split("/") if part not in (".", "..")]


def _is_a_notebook(name: str) -> bool:
    # A browser may add an ending of its own when it downloads a notebook.
    return name.lower().endswith((".ipynb", ".ipynb.json", ".ipynb.txt"))


def _in_folder(folder: Path) -> Iterator[Entry]:
    def content(path: Path) -> bytes:
        if path.is_symlink():  # It may lead to the teacher's own files.
            raise FileError(Phrase("It is a link, and not a file."))
        return read_bytes(path, MAX_BYTES, IT)

    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        for path in (Path(parent, name) for name in names):
            yield path.relative_to(folder).as_posix(), partial(content, path)


def _in_zip(data: bytes, name: str) -> Iterator[Entry]:
    def content(entry: ZipInfo) -> bytes:
        if entry.file_size > MAX_BYTES:
            raise FileError(
                Phrase("It is too big: the limit is {limit} bytes.", limit=f"{MAX_BYTES:,}")
            )
        try:
            with archive.open(entry) as file:
                return file.read(MAX_BYTES)
        except (BadZipFile, RuntimeError, NotImplementedError, EOFError, zlib.error):
            raise FileError(
                Phrase("It cannot be unpacked: it is damaged, or has a password.")
            ) from None

    try:
        archive = ZipFile(io.BytesIO(data))
    except (BadZipFile, ValueError):
        raise FileError(Phrase("{name} is damaged, or is not a zip.", name=name)) from None
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    if sum(min(entry.file_size, MAX_BYTES) for entry in entries) > MAX_ZIP_BYTES:
        raise FileError(
            Phrase("{name} unpacks to over {limit} bytes.", name=name, limit=f"{MAX_ZIP_BYTES:,}")
        )
    for entry, path in zip(entries, _decode_names(entries), strict=True):
        yield path.replace("\\", "/"), partial(content, entry)


def _decode_names(entries: list[ZipInfo]) -> list[str]:
    """Return the entries' names, guessing their encoding where the zip does not give it.

    Chinese Windows and macOS leave it out. One name is too short for a guess, so all are joined.
    """
    unmarked = [entry for entry in entries if not entry.flag_bits & _IS_UTF8]
    try:
        text = decode(b"\n".join(entry.orig_filename.encode("cp437") for entry in unmarked), "")
        decoded = dict(zip(map(id, unmarked), text.split("\n"), strict=True))
    except ValueError:
        decoded = {}
    return [decoded.get(id(entry), entry.filename) for entry in entries]
