"""Decode the names in a zip, which often does not say how they are encoded."""

import re
import struct
import unicodedata
import zlib
from collections.abc import Sequence
from typing import NamedTuple
from zipfile import ZipInfo

# Windows writes names in the code page of its language, and macOS in UTF-8. Code page 850 has
# the accented letters of 437, which is the format's default, in the same places.
WESTERN = "cp850"
COMMON_ENCODINGS = ["utf-8", "gb18030", WESTERN]
# One name is too short to tell these apart, and MANY_NAMES together are enough.
ALL_ENCODINGS = [*COMMON_ENCODINGS, "big5", "euc-kr", "shift_jis_2004"]
MANY_NAMES = 10
# A guess is compared with these readings. GB2312 is the part of GB18030 that is in everyday use.
RIVAL_ENCODINGS = ["utf-8", "gb2312", WESTERN, "cp866"]
_CHINESE_WORD = re.compile(r"[\u4e00-\u9fff]{2,}")
_WORD = re.compile(r"[A-Za-z\x80-\U0010ffff]+")
_IS_UTF8 = 0x800  # a flag of a zip's entry
_UNICODE_PATH = 0x7075  # the id of Info-ZIP's extra field


class Name(NamedTuple):
    text: str
    other_reading: str = ""  # set if the encoding is in doubt


def stored_name(entry: ZipInfo) -> str | bytes:
    """Return an entry's name as text if the zip gives its encoding, and otherwise as bytes."""
    if entry.flag_bits & _IS_UTF8:
        return entry.orig_filename
    name, extra = entry.orig_filename.encode("cp437"), entry.extra
    while len(extra) >= 4:
        field, size = struct.unpack_from("<HH", extra)
        data, extra = extra[4 : 4 + size], extra[4 + size :]
        # The checksum shows that no program has renamed the entry since the field was written.
        if field == _UNICODE_PATH and data[:5] == struct.pack("<BL", 1, zlib.crc32(name)):
            return data[5:].decode("utf-8", "replace")
    return name.decode("ascii") if name.isascii() else name


def decode_names(names: Sequence[str | bytes]) -> list[Name]:
    """Return the names as text. A name that can be read in two ways is marked as in doubt."""
    unmarked = [name for name in names if isinstance(name, bytes)]
    together = _encoding_of(b"\n".join(unmarked), ALL_ENCODINGS) if unmarked else WESTERN

    def decode(name: bytes) -> Name:
        alone = _encoding_of(name, COMMON_ENCODINGS)
        text, other = name.decode(alone, "replace"), name.decode(together, "replace")
        if alone == "utf-8" and _CHINESE_WORD.search(text) and _is_made_of_words(text):
            return Name(text)  # Bytes in another encoding hardly ever give this by accident.
        # Any bytes are valid in the Western code page, so a zip that mixes encodings gets it too.
        if other == text or (alone, together) == ("utf-8", WESTERN):
            is_confirmed = len(unmarked) >= MANY_NAMES and together != WESTERN
            return Name(text) if is_confirmed else _with_rival(name, text)
        if len(unmarked) >= MANY_NAMES and WESTERN not in (alone, together):
            return Name(other, text)
        return _with_rival(name, text, other)

    return [Name(name) if isinstance(name, str) else decode(name) for name in names]


def _with_rival(name: bytes, guess: str, other_reading: str = "") -> Name:
    """Look for another encoding in which the name reads as words. If there is one, keep both."""
    for encoding in RIVAL_ENCODINGS:
        rival = name.decode(encoding, "replace")
        if rival != guess and _is_made_of_words(rival):
            return Name(guess, rival) if _is_made_of_words(guess) else Name(rival, guess)
    return Name(guess, other_reading)


def _is_made_of_words(text: str) -> bool:
    """Say whether each word has only letters of one script, unlike "P俽ez" and "N￥ez"."""
    text = _CHINESE_WORD.sub(" ", text)  # It may touch a Latin word, as in "张三homework".
    for word in _WORD.findall(unicodedata.normalize("NFC", text)):
        scripts = {unicodedata.name(letter, "").partition(" ")[0] for letter in word}
        if not word.isalpha() or len(scripts) > 1:
            return False
    return True


def _encoding_of(data: bytes, encodings: list[str]) -> str:
    import chardet

    guess = chardet.detect(data, include_encodings=encodings, no_match_encoding=WESTERN)
    return guess["encoding"] or WESTERN
