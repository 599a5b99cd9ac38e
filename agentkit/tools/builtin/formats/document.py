"""The types that every reader returns, and the helpers that the readers share."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from agentkit.host import officefiles
from agentkit.host.browser import NotInBrowser
from agentkit.host.textfiles import FileError

MAX_TEXT_BYTES = 50_000_000
HEADING = re.compile(r"^#{1,6}[ \t]+(?=\S)", re.MULTILINE)
UNKNOWN_CHARACTER = "\ufffd"


@dataclass(frozen=True)
class Document:
    """A text that can be searched: a whole file, one page of it, or a single passage."""

    title: str  # the title is searched too
    text: str
    file: str = ""
    part: str = ""  # where the text is in the file, such as "page 3"

    @property
    def label(self) -> str:
        """The name of the source, as a search result shows it."""
        return ", ".join(filter(None, [self.file or self.title, self.part]))


@dataclass
class Reading:
    """What a reader found in one file."""

    documents: list[Document]
    left_out: list[str] = field(default_factory=list)  # such as "pictures on page 2"
    blank_pages: list[int] = field(default_factory=list)  # in a PDF, these may be scans


Reader = Callable[[Path], Reading]


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Turn a library's failure into a FileError. A damaged file can make it raise anything."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (FileError, NotInBrowser):
        raise
    except Exception:
        raise officefiles.damaged(path) from None


def picture_marker(description: str | None) -> str:
    """Mark the place of a picture, so that a model can tell that something is missing."""
    words = " ".join((description or "").split())
    return f"[picture: {words}]" if words else "[picture]"


def struck_out(text: str) -> str:
    """Mark a text as ~~struck out~~, and leave the spaces around it outside the marks."""
    words = text.strip()
    return text.replace(words, f"~~{words}~~") if words else text


def symbol_character(font: str, code: int) -> str:
    """Return the character that a font such as Symbol or Wingdings draws for this code."""
    from mammoth.docx.dingbats import dingbats

    # Such fonts often move their codes up into Unicode's private use area.
    code_point = dingbats.get((font, code)) or dingbats.get((font, code - 0xF000))
    return chr(code_point) if code_point else UNKNOWN_CHARACTER
