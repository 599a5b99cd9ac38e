"""Open Word and Excel files safely. They are zip archives, and may unpack to gigabytes."""

import io
import zipfile
from pathlib import Path

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError, read_bytes

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 30_000_000  # of text and layout
_NEVER_UNPACKED = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tiff", ".emf", ".wmf", ".mp4")


def open_archive(path: Path) -> io.BytesIO:
    """Return the file's content, after checking that it is an archive that is safe to unpack."""
    content = io.BytesIO(read_bytes(path, MAX_FILE_BYTES, str(path)))
    if content.getvalue().startswith(b"\xd0\xcf\x11\xe0"):  # Office's older container
        raise FileError(
            Phrase(
                "{path} is locked with a password, or in an old format. "
                "Save it again as {suffix}, with no password.",
                path=path,
                suffix=path.suffix.lower(),
            )
        )
    try:
        parts = zipfile.ZipFile(content).infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise damaged(path) from None
    # zipfile never unpacks more than a part declares.
    sizes = [part.file_size for part in parts if not part.filename.endswith(_NEVER_UNPACKED)]
    if sum(sizes) > MAX_UNPACKED_BYTES or any(part.file_size > MAX_FILE_BYTES for part in parts):
        raise too_big_unpacked(path)
    return content


def damaged(path: Path) -> FileError:
    return FileError(
        Phrase(
            "{path} is damaged, or is not a {suffix} file. Save it again.",
            path=path,
            suffix=path.suffix.lower(),
        )
    )


def too_big_unpacked(path: Path) -> FileError:
    return FileError(
        Phrase(
            "{path} is too big: unpacked, it is over the limit of {limit} MB. Split it.",
            path=path,
            limit=MAX_UNPACKED_BYTES // 10**6,
        )
    )
