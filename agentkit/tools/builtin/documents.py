"""Read the documents that local search looks through, and split them into passages."""

import json
import os
import re
import textwrap
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from agentkit.textfiles import FileError, read_text

TEXT_SUFFIXES = (".txt", ".md", ".markdown")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson", ".json")
MAX_FILES = 10_000
MAX_TOTAL_BYTES = 50_000_000
MAX_TITLE_CHARACTERS = 200
MAX_PASSAGE_CHARACTERS = 600

HEADING = re.compile(r"^#{1,6}[ \t]+(?=\S)", re.MULTILINE)
SENTENCE_END = re.compile(r"(?<=[.!?] )|(?<=[。！？])")


@dataclass(frozen=True)
class Document:
    title: str
    text: str


def load_documents(source: str | Path) -> list[Document]:
    """Read a folder of text and Markdown files, one such file, or a JSON Lines file."""
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (pathlib raises on "~notes")
    if os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
        documents = [_text_document(file) for file in _text_files(path)]
    elif path.suffix.lower() in JSON_LINES_SUFFIXES:
        documents = list(_json_lines_documents(path))
    else:
        documents = [_text_document(path)]
    if not (documents := [document for document in documents if document.text.strip()]):
        raise FileError(
            f"{path} has no text to search. Give a folder of .txt or .md files, or a .jsonl file."
        )
    return documents


def split_into_passages(document: Document) -> Iterator[Document]:
    """Split at headings, then pack whole sentences into passages of one line each."""
    title = " ".join(document.title.split())[:MAX_TITLE_CHARACTERS]
    for section in HEADING.split(document.text):
        passage = ""
        for sentence in _sentences(section):
            if passage and len(passage + sentence) > MAX_PASSAGE_CHARACTERS:
                yield Document(title, passage.strip())
                passage = ""
            passage += sentence
        if passage.strip():
            yield Document(title, passage.strip())


def _sentences(text: str) -> Iterator[str]:
    for sentence in SENTENCE_END.split(" ".join(text.split())):
        if len(sentence) <= MAX_PASSAGE_CHARACTERS:
            yield sentence
        else:
            yield from textwrap.wrap(sentence, MAX_PASSAGE_CHARACTERS, drop_whitespace=False)


def _text_files(folder: Path) -> list[Path]:
    files: list[Path] = []
    for parent, subfolders, names in os.walk(folder, onerror=_refuse_folder):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        paths = (Path(parent, name) for name in names if not name.startswith("."))
        # A link is skipped, since it may lead to a file that was not meant to be shared.
        files += [p for p in paths if p.suffix.lower() in TEXT_SUFFIXES and not p.is_symlink()]
        if len(files) > MAX_FILES:
            raise FileError(f"{folder} has over {MAX_FILES:,} documents. Choose a smaller folder.")
    if sum(file.stat().st_size for file in files) > MAX_TOTAL_BYTES:
        raise FileError(f"{folder} has over {MAX_TOTAL_BYTES:,} bytes of text. Choose less.")
    return sorted(files, key=Path.as_posix)  # the same order on every system


def _refuse_folder(error: OSError) -> None:
    raise FileError(f"{error.filename} cannot be read: {error.strerror}.")


def _text_document(path: Path) -> Document:
    """The title is the heading on the first line, or else the file's name."""
    text = read_text(path, MAX_TOTAL_BYTES).strip()
    first_line, _, rest = text.partition("\n")
    if HEADING.match(first_line) and rest:
        return Document(HEADING.sub("", first_line), rest)
    return Document(unicodedata.normalize("NFC", path.stem), text)  # macOS may split é in two


def _json_lines_documents(path: Path) -> Iterator[Document]:
    # Not splitlines(): it also splits at characters that may stand inside a JSON string.
    for number, line in enumerate(read_text(path, MAX_TOTAL_BYTES).split("\n"), 1):
        if line := line.lstrip("\ufeff").strip():  # joined files have a mark at each seam
            yield _json_document(line, where=f"{path}, line {number}")


def _json_document(line: str, where: str) -> Document:
    form = 'Each line must be like {"title": "...", "text": "..."}.'
    try:
        record = json.loads(line, parse_int=str, strict=False)  # a title may be 1984
    except json.JSONDecodeError as error:
        raise FileError(f"{where}: not JSON ({error.msg}: column {error.colno}). {form}") from None
    except RecursionError:
        raise FileError(f"{where}: nested too deeply. {form}") from None
    if not isinstance(record, dict):
        raise FileError(f"{where}: not a JSON object. {form}")
    fields = {name.strip().lower(): value for name, value in record.items()}
    for name in ("title", "text"):
        if not isinstance(fields.get(name), str):
            raise FileError(f'{where}: "{name}" is missing or is not a string. {form}')
        # Half an emoji is valid in JSON, but cannot be stored or printed.
        fields[name] = fields[name].encode(errors="replace").decode()
    return Document(fields["title"], fields["text"])
