"""Read text files, in whichever encoding and with whichever line ends an editor saved them."""

import logging
import re
import stat
from contextlib import suppress
from functools import cache
from pathlib import Path

from agentkit.core import Phrase
from agentkit.host.atomic import retry_while_locked
from agentkit.host.language import gettext

ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5", "euc-kr", "shift_jis_2004", "cp1252"),
]
MIN_CONFIDENCE = 0.001  # Windows-1252 accepts almost any bytes, even those of Russian text
CONTROL_CHARACTER = re.compile(r"[\x00-\x06\x0e-\x19]")  # but not tabs, line ends or colours


class FileError(ValueError):
    """A file cannot be used. The message names the file and the cause."""


def read_text(path: str | Path, max_bytes: int = 50_000_000) -> str:
    """Return the file's text, with `\\n` line ends."""
    return decode(read_bytes(Path(path), max_bytes, str(path)), str(path))


def read_bytes(path: Path, max_bytes: int, name: str) -> bytes:
    """Return a regular file's content. Errors call the file `name`."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            problem = Phrase("{name} is a folder, not a file.", name=name)
        elif not stat.S_ISREG(status.st_mode):  # reading a pipe or a device may never end
            problem = Phrase("{name} is not a regular file.", name=name)
        elif status.st_size > max_bytes:
            problem = Phrase(
                "{name} is too big: {size} bytes, and the limit is {limit}.",
                name=name,
                size=f"{status.st_size:,}",
                limit=f"{max_bytes:,}",
            )
        else:
            return retry_while_locked(path.read_bytes, seconds=0.5)
    except (FileNotFoundError, NotADirectoryError, ValueError):  # ValueError: an impossible name
        problem = Phrase("{name} does not exist.", name=name)
    except PermissionError:
        problem = Phrase(
            "{name} cannot be read: permission is denied, or another program has locked it.",
            name=name,
        )
    except OSError as error:
        problem = Phrase("{name} cannot be read: {cause}.", name=name, cause=error.strerror)
    raise FileError(problem)


def decode(data: bytes, name: str) -> str:
    """Return the text of a file's content, with `\\n` line ends. Errors call the file `name`."""
    encoding = _detect_encoding(data)
    try:
        text = data.decode(encoding or _guess_utf16(data) or "utf-8")
    except UnicodeError:
        text = None
    if text is None and not CONTROL_CHARACTER.search(data.decode("latin-1")):
        raise FileError(
            Phrase("{name} is damaged, or in an unknown encoding. Save it as UTF-8.", name=name)
        )
    if text is None or CONTROL_CHARACTER.search(text):
        raise FileError(
            Phrase("{name} is binary, or mixes encodings. Text must be saved as UTF-8.", name=name)
        )
    if encoding and not (encoding.lower().startswith("utf") or text.isascii()):
        _warn_of_guessed_encoding(name, encoding)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _detect_encoding(data: bytes) -> str | None:
    import chardet

    sample = data
    if b"\0" not in data:  # it is not UTF-16 or UTF-32
        # Shorten each stretch of ASCII, or much English would outweigh one comment in Chinese.
        sample = re.sub(rb"([\t-~]{2})[\t-~]+([\t-~]{2})", rb"\1 \2", data)
    guess = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding=None)
    return guess["encoding"] if guess["confidence"] > MIN_CONFIDENCE else None


@cache  # so that each file is warned of only once
def _warn_of_guessed_encoding(name: str, encoding: str) -> None:
    """Warn the user, since older encodings carry no mark and some look just like others."""
    logging.getLogger("agentkit").warning(
        gettext(
            "{name} does not say how it is encoded, and was read as {encoding}. "
            "If its letters come out wrong, save it as UTF-8.",
            name=name,
            encoding=encoding,
        )
    )


def _guess_utf16(data: bytes) -> str:
    """Recognise Chinese in UTF-16 with no byte order mark, which chardet misses.

    It needs a few Latin letters. We accept a byte order that gives only common Chinese characters.
    """
    if re.fullmatch(rb"[\s -~]*", data):  # plain ASCII that is too short for chardet, such as []
        return ""
    for common in ("gb2312", "big5"):
        for encoding in ("utf-16-le", "utf-16-be"):
            with suppress(UnicodeError):
                data.decode(encoding).encode(common)
                return encoding
    return ""
