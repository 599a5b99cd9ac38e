"""What every reader gives back."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from agentkit.host import officefiles
from agentkit.host.textfiles import FileError

MAX_TEXT_BYTES = 50_000_000
HEADING = re.compile(r"^#{1,6}[ \t]+(?=\S)", re.MULTILINE)
UNKNOWN_CHARACTER = "\ufffd"


@dataclass(frozen=True)
class Document:
    title: str  # it is searched too
    text: str
    file: str = ""
    part: str = ""  # where in the file it is, such as "page 3"

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.file or self.title, self.part]))


@dataclass
class Reading:
    documents: list[Document]
    left_out: list[str] = field(default_factory=list)  # such as "pictures on page 2"


Reader = Callable[[Path], Reading]


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Turn a library's failure into a FileError. A damaged file can make it raise anything."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except FileError:
        raise
    except Exception:
        raise officefiles.damaged(path) from None


def picture_marker(description: str | None) -> str:
    """Mark the place of a picture, so that a model can tell that something is missing."""
    words = " ".join((description or "").split())
    return f"[picture: {words}]" if words else "[picture]"


def struck_out(text: str) -> str:
    return text.replace(text.strip(), f"~~{text.strip()}~~") if text.strip() else text


def symbol_character(font: str, code: int) -> str:
    """Return the character that a font such as Symbol or Wingdings draws for this code."""
    from mammoth.docx.dingbats import dingbats

    found = dingbats.get((font, code)) or dingbats.get((font, code - 0xF000))
    return chr(found) if found else UNKNOWN_CHARACTER
