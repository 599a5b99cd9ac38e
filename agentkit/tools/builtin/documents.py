"""Gather the documents that local search looks through, and split them into passages."""

import logging
import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from agentkit.host.textfiles import FileError
from agentkit.parsing.characters import normalise_characters
from agentkit.tools.builtin.formats import READERS, Document, read_plain
from agentkit.tools.builtin.formats.document import HEADING
from agentkit.tools.builtin.passages import MAX_TITLE_CHARACTERS, shorten_title, split_section

__all__ = ["Document", "load_documents", "split_into_passages"]

MAX_FILES = 10_000
MAX_TOTAL_BYTES = 50_000_000
MAX_NAMES_LISTED = 20  # of one unknown type

KINDS = "PDF, Word (.docx), Excel (.xlsx), HTML, notebook, text, Markdown, CSV or JSON files"
# Even given alone, these are not to be taken for text.
UNSUPPORTED_FORMATS = (".doc", ".rtf", ".odt", ".pages", ".wps", ".ppt", ".pptx", ".xls", ".epub")


def load_documents(source: str | Path) -> list[Document]:
    """Read a folder or one file. What is passed over is named, on the logger "agentkit"."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (pathlib raises on "~notes")
    skipped: list[str] = []
    if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
        documents = _read_folder(path, skipped)
    elif path.suffix.lower() in UNSUPPORTED_FORMATS:
        raise FileError(f"{path} is of a type that cannot be searched. Save it as PDF or .docx.")
    else:
        documents = _read_file(path, path.name, skipped)
    remarks = [re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", remark) for remark in skipped]
    if not documents:
        raise FileError("\n".join([f"{path} has no text to search. Give {KINDS}.", *remarks]))
    for remark in remarks:
        logging.getLogger("agentkit").warning("Not searched: %s", remark)
    return documents


def split_into_passages(document: Document) -> Iterator[Document]:
    """Split at headings, and then into passages of whole sentences or whole rows."""
    title, part, text = shorten_title(document.title), shorten_title(document.part), document.text
    if len(document.title) > MAX_TITLE_CHARACTERS:  # the rest of the title must be found too
        text = f"{document.title}\n{text}"
    for section in HEADING.split(text):
        for passage in split_section(section):
            yield replace(document, title=title, part=part, text=passage)


def _read_folder(folder: Path, skipped: list[str]) -> list[Document]:
    files = _files_in(folder, skipped)
    plain = [file for file in files if READERS[file.suffix.lower()] is read_plain]
    if sum(file.stat().st_size for file in plain) > MAX_TOTAL_BYTES:
        raise FileError(f"{folder} has over {MAX_TOTAL_BYTES:,} bytes of text. Choose less.")
    documents, size = [], 0
    for file in files:
        if size > MAX_TOTAL_BYTES and READERS[file.suffix.lower()] is not read_plain:
            skipped.append(f"{file} is past the limit of {MAX_TOTAL_BYTES:,} bytes of text.")
            continue
        try:
            found = _read_file(file, file.relative_to(folder).as_posix(), skipped)
        except FileError as error:
            skipped.append(str(error))
            continue
        documents += found
        size += sum(len(document.text) for document in found)
    return documents


def _read_file(path: Path, name: str, skipped: list[str]) -> list[Document]:
    reading = READERS.get(path.suffix.lower(), read_plain)(path)
    found = reading.documents
    kept = [
        Document(*map(normalise_characters, (each.title, each.text, name, each.part)))
        for each in found
        if each.text.strip()
    ]
    if kept and reading.left_out:
        skipped.append(f"in {path}: {'; '.join(reading.left_out)}.")
    blank = [each.part for each in found if not each.text.strip() and each.part.startswith("page")]
    if not kept:
        skipped.append(f"{path} has no text.")
    elif blank:
        skipped.append(f"{path} has no text on {_list_briefly(blank)}, which may be scanned.")
    return kept


def _files_in(folder: Path, skipped: list[str]) -> list[Path]:
    """Those that there is a reader for, in the same order on every system."""

    def report_unreadable_folder(error: OSError) -> None:
        skipped.append(f"{error.filename} cannot be read: {error.strerror}.")

    files: list[Path] = []
    unknown: dict[str, list[str]] = {}
    for parent, subfolders, names in os.walk(folder, onerror=report_unreadable_folder):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        # "~$" begins the name of the lock that Word keeps beside an open file.
        for path in (Path(parent, name) for name in sorted(names + subfolders)):
            if path.name.startswith((".", "~$")):
                if path.suffix.lower() in READERS and not path.name.startswith(("._", "~$")):
                    skipped.append(f"{path} is a hidden file.")
                continue
            if path.is_symlink():  # it may lead to a file that was not meant to be shared
                skipped.append(f"{path} is a link.")
            elif path.name not in subfolders and path.suffix.lower() in READERS:
                files.append(path)
            elif path.name not in subfolders:
                unknown.setdefault(path.suffix.lower(), []).append(str(path))
        if len(files) > MAX_FILES:
            raise FileError(f"{folder} has over {MAX_FILES:,} documents. Choose a smaller folder.")
    skipped += [
        f"{_list_briefly(paths)} (a type that cannot be read)." for paths in unknown.values()
    ]
    return sorted(files, key=Path.as_posix)


def _list_briefly(names: list[str]) -> str:
    more = len(names) - MAX_NAMES_LISTED
    return ", ".join(names[:MAX_NAMES_LISTED]) + f" and {more:,} more" * (more > 0)
