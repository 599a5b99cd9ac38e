"""List the files in a folder or a zip, and in the zips inside it. Nothing is written to disk."""

import io
import os
import re
import stat
import unicodedata
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from agentkit.core.phrase import Phrase, message_of
from agentkit.host.textfiles import FileError, read_bytes
from agentkit.marking.hand_ins.zip_names import Name, decode_names, stored_name

MAX_FILES = 5000
MAX_BYTES = 50_000_000
MAX_ZIP_BYTES = 2_000_000_000
MAX_INNER_ZIP_BYTES = 200_000_000  # so that one student's zip cannot use up the class's limit
MAX_ZIP_DEPTH = 3
MAX_FOLDER_DEPTH = 40
MAX_PATH_CHARACTERS = 1000
IT = Phrase("It")  # A remark stands beside the file's name, so it does not repeat the name.

# A browser may add a number or an ending of its own when it downloads a notebook.
NOTEBOOK_ENDING = re.compile(r"\.ipynb([ -]?\(?\d+\)?)?(\.json|\.txt)?$", re.IGNORECASE)
# Programs leave these behind. Any other name that starts with a dot may be a student's work.
_CLUTTER = re.compile(
    r"""__MACOSX | __pycache__ | Thumbs\.db | desktop\.ini | \.?venv | site-packages | node_modules
    | \.(DS_Store | ipynb_checkpoints | virtual_documents | jupyter | ipython | config | local
         | git(hub|ignore|attributes|keep)? | idea | vscode | env | \w*cache | Trash.* | agentkit.*)
    | (\._ | \.~ | ~\$).*""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class File:
    """A file that was handed in, or a folder or a zip in which nothing could be found."""

    parts: tuple[str, ...]  # of its path, in which a zip counts as a folder
    read: Callable[[], bytes] = bytes
    size: int = 0
    is_folder: bool = False
    problem: str = ""
    other_reading: str = ""  # of its path, if the encoding is in doubt

    @property
    def path(self) -> str:
        return "/".join(self.parts)

    @property
    def is_notebook(self) -> bool:
        return not self.is_folder and bool(NOTEBOOK_ENDING.search(self.path))

    @property
    def is_zip(self) -> bool:
        return not self.is_folder and self.path.lower().endswith(".zip")


@dataclass
class _Allowance:
    """How much may still be unpacked from a folder or a zip, with all the zips inside it."""

    name: str
    max_bytes: int
    bytes_used: int = 0
    files_used: int = 0

    def use(self, files: list[File]) -> None:
        self.files_used += len(files)
        to_read = [file for file in files if file.is_notebook or file.is_zip]
        self.bytes_used += sum(file.size for file in to_read if file.size <= MAX_BYTES)
        self.check()

    def check(self) -> None:
        if self.files_used > MAX_FILES:
            template = Phrase("{name} has over {limit} files.")
            raise FileError(Phrase(template, name=self.name, limit=f"{MAX_FILES:,}"))
        if self.bytes_used > self.max_bytes:
            template = Phrase("{name} unpacks to over {limit} bytes.")
            raise FileError(Phrase(template, name=self.name, limit=f"{self.max_bytes:,}"))


def files_in(source: Path, leave_out: Collection[Path] = ()) -> list[File]:
    """Return the files, each under a path of its own. Only zips have been read so far."""
    allowance = _Allowance(str(source), MAX_ZIP_BYTES)
    if source.is_dir():
        files = _in_folder(source.resolve(), leave_out, allowance)
    elif source.suffix.lower() == ".zip":
        files = _in_zip(read_bytes(source, MAX_ZIP_BYTES, str(source)), allowance)
    elif source.is_file():
        [name] = decode_names([_name_on_disk(source.name)])
        files = [_file(name, partial(read_bytes, source, MAX_BYTES, IT))]
    else:
        raise FileError(Phrase("{path} does not exist.", path=source))

    found = []
    for file in _with_unique_paths(files):
        contents = _unpack(file, _Allowance(IT, MAX_INNER_ZIP_BYTES))
        if file.is_zip:
            allowance.use([inner for inner in contents if inner.is_notebook])
        found += contents
    return _with_unique_paths(found)


def _unpack(file: File, allowance: _Allowance) -> list[File]:
    """Return the files in a zip, or any other file as it is. A bad zip affects no other file."""
    if not file.is_zip or file.problem:
        return [file]
    try:
        if sum(part.lower().endswith(".zip") for part in file.parts) > MAX_ZIP_DEPTH:
            raise FileError(Phrase("It lies inside too many other zips."))
        inside = [
            replace(
                inner,
                parts=file.parts + inner.parts,
                other_reading=file.other_reading
                or (inner.other_reading and f"{file.path}/{inner.other_reading}"),
            )
            for inner in _with_unique_paths(_in_zip(file.read(), allowance))
        ]
        found = []
        for inner in inside:
            found += _unpack(inner, allowance)
            allowance.check()  # If a zip inside has used it up, all of this zip is refused.
    except FileError as error:
        return [replace(file, problem=message_of(error))]
    return found or [replace(file, is_folder=True)]


def _in_folder(folder: Path, leave_out: Collection[Path], allowance: _Allowance) -> list[File]:
    def walk(path: Path, depth: int) -> Iterator[tuple[Path, File]]:
        try:
            status = path.lstat()
            is_folder = stat.S_ISDIR(status.st_mode)
            children = sorted(path.iterdir()) if is_folder and depth < MAX_FOLDER_DEPTH else []
        except OSError as error:
            problem = Phrase("{name} cannot be read: {cause}.", name=IT, cause=error.strerror)
            yield path, File((), problem=problem)
            return
        children = [child for child in children if not _CLUTTER.fullmatch(child.name)]
        if stat.S_ISLNK(status.st_mode):  # It may lead to the teacher's own files.
            yield path, File((), problem=Phrase("It is a link, and not a file."))
        elif not children:
            read = partial(read_bytes, path, MAX_BYTES, IT)
            yield path, File((), read, status.st_size, is_folder)
        for child in children:
            if child not in leave_out:
                yield from walk(child, depth + 1)

    found = {path: file for path, file in islice(walk(folder, 0), MAX_FILES + 1) if path != folder}
    names = decode_names([_name_on_disk(path.relative_to(folder).as_posix()) for path in found])
    files = [
        replace(file, parts=_parts(name.text), other_reading=name.other_reading)
        for name, file in zip(names, found.values(), strict=True)
    ]
    allowance.use(files)
    return files


def _name_on_disk(name: str) -> str | bytes:
    """Return a name as bytes if it is not text, as after `unzip` on Linux."""
    return os.fsencode(name) if re.search("[\udc80-\udcff]", name) else name


def _in_zip(data: bytes, allowance: _Allowance) -> list[File]:
    try:
        archive = ZipFile(io.BytesIO(data))
    except (BadZipFile, ValueError, NotImplementedError):
        raise FileError(
            Phrase("{name} is damaged, or is not a zip.", name=allowance.name)
        ) from None
    entries = archive.infolist()
    if len(entries) > 4 * MAX_FILES:  # too many to look through, even if most are clutter
        allowance.files_used += len(entries)
        allowance.check()
    files = []
    for entry, name in zip(entries, decode_names(list(map(stored_name, entries))), strict=True):
        file = _file(name, partial(_read_entry, archive, entry), entry.file_size)
        for depth, part in enumerate(file.parts):
            if _CLUTTER.fullmatch(part):  # Its folder may be all that a student handed in.
                file = replace(file, parts=file.parts[:depth], is_folder=True)
                break
        files.append(file)
    parents = {file.parts[:depth] for file in files for depth in range(len(file.parts))} | {()}
    empty = {file.parts: file for file in files if file.is_folder and file.parts not in parents}
    files = [*(file for file in files if not file.is_folder), *empty.values()]
    allowance.use(files)
    return files


def _read_entry(archive: ZipFile, entry: ZipInfo) -> bytes:
    if entry.file_size > MAX_BYTES:
        raise FileError(
            Phrase("It is too big: the limit is {limit} bytes.", limit=f"{MAX_BYTES:,}")
        )
    # With the other methods, Python unpacks without a limit if the zip understates the size.
    if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise FileError(Phrase("It is packed by an unusual method. Unpack it yourself."))
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except (BadZipFile, RuntimeError, EOFError, ValueError, OverflowError, zlib.error):
        raise FileError(
            Phrase("It cannot be unpacked: it is damaged, or has a password.")
        ) from None


def _file(name: Name, read: Callable[[], bytes], size: int = 0) -> File:
    parts = _parts(name.text)
    is_folder = not parts or name.text.endswith(("/", "\\"))
    return File(parts, read, size, is_folder, other_reading=name.other_reading)


def _parts(path: str) -> tuple[str, ...]:
    if len(path) > MAX_PATH_CHARACTERS:
        path = f"{path[: MAX_PATH_CHARACTERS // 2]}…{path[-MAX_PATH_CHARACTERS // 2 :]}"
    # Control characters are replaced, because names are printed on the teacher's terminal.
    path = re.sub(r"[\x00-\x1f\x7f-\x9f]", "\ufffd", unicodedata.normalize("NFC", path))
    parts = re.split(r"[/\\]", path, maxsplit=MAX_FOLDER_DEPTH)
    return tuple(part for part in parts if part not in ("", "."))


def _with_unique_paths(files: list[File]) -> list[File]:
    """Number the files that have an earlier one's path, as a file manager does."""
    paths = {file.path for file in files}
    last_number: dict[str, int] = {}
    unique = []
    for file in files:
        path, name = file.path, file.parts[-1]
        if path in last_number:
            ending = NOTEBOOK_ENDING.search(name) or re.search(r"\.\w+$", name)
            end = ending.start() if ending else len(name)
            while file.path in paths:
                last_number[path] += 1
                numbered = f"{name[:end]} ({last_number[path]}){name[end:]}"
                file = replace(file, parts=(*file.parts[:-1], numbered))
        last_number.setdefault(file.path, 1)
        paths.add(file.path)
        unique.append(file)
    return unique
