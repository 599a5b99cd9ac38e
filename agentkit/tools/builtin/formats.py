"""A reader for each kind of file that local search takes. It gives documents, or a FileError."""

import io
import json
import logging
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agentkit.host import officefiles
from agentkit.host.textfiles import FileError, decode, read_bytes, read_text

MAX_TEXT_BYTES = 50_000_000
HEADING = re.compile(r"^#{1,6}[ \t]+(?=\S)", re.MULTILINE)
_INSIDE_A_WORD = ("a", "b", "i", "u", "em", "strong", "span", "font", "mark", "sub", "sup", "code")
_RECORD = 'Each must be like {"title": "...", "text": "..."}.'


@dataclass(frozen=True)
class Document:
    title: str  # it is searched too
    text: str
    file: str = ""  # where a hit is to be found, if the title does not say
    part: str = ""  # such as "page 3"

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.file or self.title, self.part]))


def read_plain(path: Path) -> list[Document]:
    """The title is the heading on the first line, or else the file's name."""
    content = read_bytes(path, MAX_TEXT_BYTES, str(path))
    if content.startswith(b"%PDF-"):  # as a browser may save one, with no ending
        return read_pdf(path)
    text = decode(content, str(path)).strip()
    first_line, _, rest = text.partition("\n")
    if HEADING.match(first_line) and rest:
        return [Document(HEADING.sub("", first_line), rest)]
    return [Document(_stem(path), text)]


def read_pdf(path: Path) -> list[Document]:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports each flaw that it mends
    content = read_bytes(path, officefiles.MAX_FILE_BYTES, str(path))
    with _naming_damage(path):
        try:
            pages, unpacked = list(pypdf.PdfReader(io.BytesIO(content)).pages), 0
            for page in pages:  # first, since unpacking is quick and reading is not
                drawing = page.get_contents()
                unpacked += 0 if drawing is None else len(drawing.get_data())
                if unpacked > officefiles.MAX_UNPACKED_BYTES:
                    raise officefiles.too_big_unpacked(path)
            texts = [_as_typed(page.extract_text()) for page in pages]
        except pypdf.errors.FileNotDecryptedError:
            raise FileError(f"{path} is locked with a password. Save a copy without.") from None
        except pypdf.errors.LimitReachedError:
            raise officefiles.too_big_unpacked(path) from None
    if not "".join(texts).strip():
        raise FileError(f"{path} has no text, so it may be a scan. Put it through OCR first.")
    return [Document(_stem(path), text, path.name, f"page {n}") for n, text in enumerate(texts, 1)]


def read_word(path: Path) -> list[Document]:
    import mammoth

    with _naming_damage(path):
        archive = officefiles.open_archive(path)
        html = mammoth.convert_to_html(archive, convert_image=lambda image: []).value
        return [Document(_stem(path), _words_of(html), path.name)]


def read_html(path: Path) -> list[Document]:
    with _naming_damage(path):
        return [Document(_stem(path), _words_of(read_text(path, MAX_TEXT_BYTES)), path.name)]


def read_notebook(path: Path) -> list[Document]:
    """Each cell, with what it printed."""
    import nbformat

    with _naming_damage(path):
        notebook = nbformat.reader.reads(read_text(path, MAX_TEXT_BYTES))  # type: ignore[no-untyped-call]
        documents = []
        for number, cell in enumerate(nbformat.convert(notebook, 4).cells, 1):  # type: ignore[no-untyped-call]
            outputs = [each.get("data", each) for each in cell.get("outputs", [])]
            printed = (each.get("text") or each.get("text/plain", "") for each in outputs)
            text = _whole("\n".join([cell.source, *printed]))
            documents.append(Document(_stem(path), text, path.name, f"cell {number}"))
        return documents


def read_records(path: Path) -> list[Document]:
    """JSON Lines, or a JSON array."""
    text = read_text(path, MAX_TEXT_BYTES)
    if re.match(r"\s*\{ *\n", text):  # one object, laid out on several lines
        return [_record(_parsed(text, str(path)), str(path))]
    if re.match(r"\s*\[", text):
        records = enumerate(_parsed(text, str(path)), 1)
        return [_record(record, f"{path}, item {number}") for number, record in records]
    # Not splitlines(): it also splits at characters that may stand inside a JSON string.
    lines = (line.lstrip("\ufeff") for line in text.split("\n"))
    places = ((f"{path}, line {number}", line) for number, line in enumerate(lines, 1))
    return [_record(_parsed(line, where), where) for where, line in places if line.strip()]


READERS: dict[str, Callable[[Path], list[Document]]] = {
    **dict.fromkeys([".txt", ".md", ".markdown"], read_plain),
    ".pdf": read_pdf,
    ".docx": read_word,
    **dict.fromkeys([".html", ".htm", ".xhtml"], read_html),
    ".ipynb": read_notebook,
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], read_records),
}


@contextmanager
def _naming_damage(path: Path) -> Iterator[None]:
    """A damaged file can make a library raise anything."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except FileError:
        raise
    except Exception:
        raise officefiles.damaged(path) from None


def _words_of(html: str) -> str:
    """What a reader sees, with headings marked as in Markdown."""
    from bs4 import BeautifulSoup
    from bs4.element import NavigableString

    words = []
    for piece in BeautifulSoup(html, "html.parser").descendants:
        if type(piece) is NavigableString:  # and not a script, a style or a comment
            before = getattr(piece.previous_sibling, "name", None)
            words += [" " * (before not in (None, *_INSIDE_A_WORD)), re.sub(r"\s+", " ", piece)]
        elif name := getattr(piece, "name", ""):
            words.append(
                "\n# " if re.fullmatch("h[1-6]", name) else " " * (name not in _INSIDE_A_WORD)
            )
    return _whole("".join(words))


def _as_typed(text: str) -> str:
    """Undo typesetting: ligatures, look-alike radicals, and line ends inside words."""
    special = "[\ufb00-\ufb06\u2e80-\u2fdf]"
    text = re.sub(special, lambda found: unicodedata.normalize("NFKC", found[0]), _whole(text))
    text = re.sub(r"(?<=[a-z])[-\xad]\n(?=[a-z])", "", text)
    return re.sub(r"(?<=[\u4e00-\u9fff])\s(?=[\u4e00-\u9fff])", "", text)


def _parsed(text: str, where: str) -> Any:
    try:
        return json.loads(text, parse_int=str, strict=False)  # a title may be 1984
    except json.JSONDecodeError as error:
        at = f"line {error.lineno}, " * ("\n" in text) + f"column {error.colno}"
        raise FileError(f"{where}: not JSON ({error.msg}: {at}). {_RECORD}") from None
    except RecursionError:
        raise FileError(f"{where}: nested too deeply. {_RECORD}") from None


def _record(record: Any, where: str) -> Document:
    if not isinstance(record, dict):
        raise FileError(f"{where}: not a JSON object. {_RECORD}")
    fields = {name.strip().lower(): value for name, value in record.items()}
    for name in ("title", "text"):
        if not isinstance(fields.get(name), str):
            raise FileError(f'{where}: "{name}" is missing or is not a string. {_RECORD}')
    return Document(_whole(fields["title"]), _whole(fields["text"]))


def _whole(text: str) -> str:
    """Half an emoji is valid in JSON, but cannot be stored or printed."""
    return text.encode(errors="replace").decode()


def _stem(path: Path) -> str:
    return unicodedata.normalize("NFC", _whole(path.stem))  # macOS may split é in two
