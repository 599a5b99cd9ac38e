"""Read text files as editors really save them."""

import logging
import re
import stat
from contextlib import suppress
from functools import cache
from pathlib import Path

from agentkit.host.atomic import when_unlocked

ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5", "euc-kr", "shift_jis_2004", "cp1252"),
]
MIN_CONFIDENCE = 0.001  # Windows-1252 takes almost any bytes, Russian ones too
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
            problem = "is a folder, not a file"
        elif not stat.S_ISREG(status.st_mode):  # reading a pipe or a device may never end
            problem = "is not a regular file"
        elif status.st_size > max_bytes:
            problem = f"is too big: {status.st_size:,} bytes, and the limit is {max_bytes:,}"
        else:
            return when_unlocked(path.read_bytes, seconds=0.5)
    except (FileNotFoundError, NotADirectoryError, ValueError):  # ValueError: an impossible name
        problem = "does not exist"
    except PermissionError:
        problem = "cannot be read: permission is denied, or another program has locked it"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    raise FileError(f"{name} {problem}.")


def decode(data: bytes, name: str) -> str:
    """Return the text of a file's content, with `\\n` line ends. Errors call the file `name`."""
    import chardet

    # Among many lines of English, one comment in Chinese would be outvoted.
    sample = data if b"\0" in data else re.sub(rb"([\t-~]{2})[\t-~]+([\t-~]{2})", rb"\1 \2", data)
    found = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding=None)
    try:
        encoding = found["encoding"] if found["confidence"] > MIN_CONFIDENCE else None
        text = data.decode(encoding or _guess_utf16(data) or "utf-8")
    except UnicodeError:
        text = None
    if text is None and not CONTROL_CHARACTER.search(data.decode("latin-1")):
        raise FileError(f"{name} is damaged, or in an unknown encoding. Save it as UTF-8.")
    if text is None or CONTROL_CHARACTER.search(text):
        raise FileError(f"{name} is binary, or mixes encodings. Text must be saved as UTF-8.")
    if encoding and not (encoding.lower().startswith("utf") or text.isascii()):
        _warn_of_guessed_encoding(name, encoding)
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@cache  # so that it is said once for each file
def _warn_of_guessed_encoding(name: str, encoding: str) -> None:
    """Tell the user. Older encodings do not mark themselves, and some look just like others."""
    logging.getLogger("agentkit").warning(
        "%s does not say how it is encoded, and was read as %s. "
        "If its letters come out wrong, save it as UTF-8.",
        name,
        encoding,
    )


def _guess_utf16(data: bytes) -> str:
    """chardet needs a few Latin letters to tell it by, and the manual promises Chinese too."""
    for common in ("gb2312", "big5"):
        for encoding in ("utf-16-le", "utf-16-be"):
            with suppress(UnicodeError):
                data.decode(encoding).encode(common)
                return encoding
    return ""
