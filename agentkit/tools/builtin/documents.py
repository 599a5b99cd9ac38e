"""The documents that local search looks through: loading them, and splitting them into passages."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from agentkit.core import Phrase, join_phrases, message_of
from agentkit.host.browser import NotInBrowser
from agentkit.host.language import gettext
from agentkit.host.textfiles import FileError
from agentkit.parsing.characters import normalise_characters
from agentkit.tools.builtin.formats import READERS, Document, read_plain
from agentkit.tools.builtin.formats.document import HEADING
from agentkit.tools.builtin.passages import MAX_TITLE_CHARACTERS, shorten_title, split_section

__all__ = ["Document", "load_documents", "split_into_passages"]

MAX_FILES = 10_000
MAX_TOTAL_BYTES = 50_000_000
MAX_NAMES_LISTED = 20  # in one warning

# A single file of an unknown type is read as text, unless it is one of these.
UNSUPPORTED_FORMATS = (".doc", ".rtf", ".odt", ".pages", ".wps", ".ppt", ".pptx", ".xls", ".epub")
# macOS keeps metadata in files that begin with "._", and Word keeps its locks in "~$" files.
SYSTEM_FILE_PREFIXES = ("._", "~$")
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def load_documents(source: str | Path) -> list[Document]:
    """Read a folder or one file. Whatever is skipped gets a warning on the logger "agentkit"."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (pathlib raises on "~notes")
    skipped: list[str] = []
    if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
        documents = _read_folder(path, skipped)
    elif path.suffix.lower() in UNSUPPORTED_FORMATS:
        raise FileError(
            Phrase(
                "{path} is of a type that cannot be searched. Save it as PDF or .docx.", path=path
            )
        )
    else:
        documents = _read_file(path, path.name, skipped)

    reasons = [_make_printable(reason) for reason in skipped]
    if not documents:
        problem = Phrase(
            "{path} has no text to search. Use PDF, Word (.docx), Excel (.xlsx), HTML, notebook, "
            "text, Markdown, CSV or JSON files.",
            path=path,
        )
        raise FileError(join_phrases([problem, *reasons], "\n"))
    for reason in reasons:
        logging.getLogger("agentkit").warning(gettext("Not searched: {reason}", reason=reason))
    return documents


def split_into_passages(document: Document) -> Iterator[Document]:
    """Split a document at its headings, and then into passages of whole sentences or rows."""
    title = shorten_title(document.title)
    part = shorten_title(document.part)
    text = document.text
    if len(document.title) > MAX_TITLE_CHARACTERS:  # the rest of the title must be found too
        text = f"{document.title}\n{text}"
    for section in HEADING.split(text):
        for passage in split_section(section):
            yield replace(document, title=title, part=part, text=passage)


def _read_folder(folder: Path, skipped: list[str]) -> list[Document]:
    """Read every file that we can, and add to `skipped` the reason for each one that we cannot."""
    files = _find_files(folder, skipped)
    limit = f"{MAX_TOTAL_BYTES:,}"
    # The size of plain text is known in advance. Other files must be read to see what they hold.
    if sum(file.stat().st_size for file in files if _is_plain_text(file)) > MAX_TOTAL_BYTES:
        raise FileError(
            Phrase(
                "{folder} has over {limit} bytes of text. Choose a smaller folder.",
                folder=folder,
                limit=limit,
            )
        )
    documents = []
    size = 0
    for file in files:
        if size > MAX_TOTAL_BYTES and not _is_plain_text(file):
            skipped.append(
                Phrase("{path} is past the limit of {limit} bytes of text.", path=file, limit=limit)
            )
            continue
        try:
            found = _read_file(file, file.relative_to(folder).as_posix(), skipped)
        except FileError as error:
            skipped.append(message_of(error))
            continue
        documents += found
        size += sum(len(document.text) for document in found)
    return documents


def _is_plain_text(file: Path) -> bool:
    return READERS[file.suffix.lower()] is read_plain


def _read_file(path: Path, name: str, skipped: list[str]) -> list[Document]:
    """Return the file's documents that have text. Search results call the file `name`."""
    read = READERS.get(path.suffix.lower(), read_plain)
    try:
        reading = read(path)
    except NotInBrowser as error:
        raise FileError(Phrase("{file}: {cause}", file=path, cause=error)) from None
    documents = [
        Document(
            title=normalise_characters(document.title),
            text=normalise_characters(document.text),
            file=normalise_characters(name),
            part=normalise_characters(document.part),
        )
        for document in reading.documents
        if document.text.strip()
    ]
    if not documents:
        skipped.append(Phrase("{path} has no text.", path=path))
        return []
    if reading.left_out:
        parts = join_phrases(reading.left_out, "; ")
        skipped.append(Phrase("some parts of {path}: {parts}.", path=path, parts=parts))
    if reading.blank_pages:
        pages = _list_briefly([str(number) for number in reading.blank_pages])
        skipped.append(
            Phrase(
                "{path} has no text on page {pages}, which may be scanned.", path=path, pages=pages
            )
        )
    return documents


def _find_files(folder: Path, skipped: list[str]) -> list[Path]:
    """Return the files that we have a reader for, in the same order on every system."""

    def report_unreadable_folder(error: OSError) -> None:
        skipped.append(
            Phrase("{path} cannot be read: {cause}.", path=error.filename, cause=error.strerror)
        )

    files: list[Path] = []
    unreadable_by_type: dict[str, list[str]] = {}
    for parent, subfolders, names in os.walk(folder, onerror=report_unreadable_folder):
        # Changing this list in place tells os.walk which folders to enter.
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        for name in sorted(names + subfolders):
            path = Path(parent, name)
            suffix = path.suffix.lower()
            if name.startswith(SYSTEM_FILE_PREFIXES):
                continue
            if name.startswith("."):
                if suffix in READERS:
                    skipped.append(Phrase("{path} is a hidden file.", path=path))
            elif path.is_symlink():  # it may lead to a file that was not meant to be shared
                skipped.append(Phrase("{path} is a link.", path=path))
            elif name in subfolders:
                continue
            elif suffix in READERS:
                files.append(path)
            else:
                unreadable_by_type.setdefault(suffix, []).append(str(path))
        if len(files) > MAX_FILES:
            raise FileError(
                Phrase(
                    "{folder} has over {limit} documents. Choose a smaller folder.",
                    folder=folder,
                    limit=f"{MAX_FILES:,}",
                )
            )
    for paths in unreadable_by_type.values():
        skipped.append(Phrase("{paths} (a type that cannot be read).", paths=_list_briefly(paths)))
    return sorted(files, key=Path.as_posix)


def _list_briefly(names: list[str]) -> str:
    listed = ", ".join(names[:MAX_NAMES_LISTED])
    if len(names) <= MAX_NAMES_LISTED:
        return listed
    more = len(names) - MAX_NAMES_LISTED
    return Phrase("{names} and {count} more", names=listed, count=f"{more:,}")


def _make_printable(message: str) -> str:
    """Replace control characters, with which a file's name could send commands to a terminal."""
    if isinstance(message, Phrase):
        values = {name: _make_printable(value) for name, value in message.values.items()}
        return Phrase(message.template, **values)
    return CONTROL_CHARACTER.sub("?", message)
