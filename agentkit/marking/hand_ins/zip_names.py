"""Decode the names in a zip, which often does not say how they are encoded."""

import struct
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
    """Return the names as text. A name is in doubt if it reads differently among the others."""
    unmarked = [name for name in names if isinstance(name, bytes)]
    together = _encoding_of(b"\n".join(unmarked), ALL_ENCODINGS) if unmarked else WESTERN

    def decode(name: bytes) -> Name:
        alone = _encoding_of(name, COMMON_ENCODINGS)
        text, other = name.decode(alone, "replace"), name.decode(together, "replace")
        # Any bytes are valid in the Western code page, so a zip that mixes encodings gets it too.
        if other == text or (alone, together) == ("utf-8", WESTERN):
            return Name(text)
        if len(unmarked) >= MANY_NAMES and WESTERN not in (alone, together):
            return Name(other, text)
        return Name(text, other)

    return [Name(name) if isinstance(name, str) else decode(name) for name in names]


def _encoding_of(data: bytes, encodings: list[str]) -> str:
    import chardet

    guess = chardet.detect(data, include_encodings=encodings, no_match_encoding=WESTERN)
    return guess["encoding"] or WESTERN
