"""Read text files as editors really save them.

Statistical detectors need more text than a `.env` with one comment has. So the few encodings
that students' editors use are told apart by rule, and any other is refused.
"""

import codecs
import re
import stat
import unicodedata
from pathlib import Path

BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # first, because it begins with UTF-16's mark
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
UTF_16 = ["utf-16-le", "utf-16-be"]
CHINESE = ["gb18030", "cp950"]  # supersets of GBK and of Big5
CONTROL_CHARACTER = re.compile(r"[\x00-\x06\x0e-\x19]")  # but not tabs, line ends or colours
NON_ASCII = re.compile(r"[^\x00-\x7f]")
SAMPLE_CHARACTERS = 5000  # enough to judge a guess by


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
            return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError, ValueError):  # ValueError: an impossible name
        problem = "does not exist"
    except PermissionError:
        problem = "cannot be read: permission is denied, or another program has locked it"
    except OSError as error:
        problem = f"cannot be read: {error.strerror}"
    raise FileError(f"{name} {problem}.")


def decode(data: bytes, name: str) -> str:
    """Return the text of a file's content, with `\\n` line ends. Errors call the file `name`."""
    text = _decoded(data)
    if text is None and not CONTROL_CHARACTER.search(data.decode("latin-1")):
        raise FileError(f"{name} is damaged, or in an unknown encoding. Save it as UTF-8.")
    if text is None or CONTROL_CHARACTER.search(text):
        raise FileError(f"{name} is binary, or mixes encodings. Text must be saved as UTF-8.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _decoded(data: bytes) -> str | None:
    for mark, encoding in BYTE_ORDER_MARKS.items():
        if data.startswith(mark):
            return _try(data, encoding)
    if b"\0" in data:  # in UTF-16, every ASCII character has a zero byte
        return _most_readable(data, UTF_16)
    if (text := _try(data, "utf-8")) is not None:
        return text
    if _is_damaged_utf8(data):
        return None
    if (text := _try(data, "cp1252")) and _looks_western(text):
        return text
    return _most_readable(data, CHINESE + UTF_16)


def _try(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        return None


def _is_damaged_utf8(data: bytes) -> bool:
    """Other encodings form a valid UTF-8 character now and then, but not most of the time."""
    text = data.decode("utf-8", errors="replace")
    return len(NON_ASCII.findall(text)) > 5 * text.count("\ufffd")


def _looks_western(text: str) -> bool:
    """Accents and curly quotes come one or two at a time. Misread Chinese comes in runs."""
    western = other = 0
    for before, run, after in re.findall(r"([a-zA-Z]?)([^\x00-\x7f]+)(?=([a-zA-Z]?))", text):
        word = before + run + after
        in_a_word = word != run and word.isalpha() and (word[1:].islower() or word.isupper())
        without_punctuation = re.sub("[‘’“”–—…€\xa0]", "", run)
        if len(without_punctuation) <= 1 or (len(run) <= 3 and in_a_word):
            western += 1
        else:
            other += len(run) // 2
    return western > 2 * other


def _most_readable(data: bytes, encodings: list[str]) -> str | None:
    texts = [text for encoding in encodings if (text := _try(data, encoding))]
    best = max(texts, key=_readability, default=None)
    return best if best and _readability(best) >= 0.8 else None


def _readability(text: str) -> float:
    """The share of everyday characters. A wrong guess gives mostly rare ones."""
    others = NON_ASCII.findall(text)
    sample = others[:SAMPLE_CHARACTERS]
    share = sum(map(_everyday_weight, sample)) / max(len(sample), 1)
    # ASCII counts a little: enough to settle UTF-16's byte order, but not to drown the rest.
    ascii_weight = (len(text) - len(others)) / 10
    return (share * len(others) + ascii_weight) / (len(others) + ascii_weight)


def _everyday_weight(character: str) -> float:
    if "\u4e00" <= character <= "\u9fff":
        # Both standards list the commonest Chinese characters first.
        simplified, traditional = (character.encode(name, "ignore") for name in ("gb2312", "big5"))
        if b"" < simplified < b"\xd8" or b"" < traditional < b"\xc7":
            return 1.0
        return 0.8 if simplified else 0.0
    if unicodedata.name(character, "").startswith(("LATIN", "FULLWIDTH", "IDEOGRAPHIC")):
        return 1.0
    return {"P": 1.0, "S": 0.8, "N": 0.8}.get(unicodedata.category(character)[0], 0.0)
