"""Find a key among the files that students would get."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dotenv import dotenv_values

from agentkit.host.keys import hide_keys, remember_secrets_in
from agentkit.host.textfiles import FileError, read_bytes, read_text
from agentkit.settings import MAX_ENV_FILE_BYTES, Settings

MAX_FILE_BYTES = 100_000_000  # the most that GitHub Pages and similar hosts accept
MIN_DIFFERENT_CHARACTERS = 10  # a placeholder such as sk-xxxx...1 has fewer
_KEY_SHAPES = re.compile(
    r"""(?<![A-Za-z0-9+/_-])(
        (sk-|gsk_|xai-|pplx-|tvly-|nvapi-|hf_|gh[opsu]_|github_pat_)[\w-]{24,}
        | AIza[\w-]{35}(?![\w+/-])
        | [0-9a-f]{32}\.[A-Za-z0-9]{16}\b
    )""",
    re.VERBOSE | re.ASCII,
)
_KEY_BY_ITS_LABEL = re.compile(r"""(?i:api[_-]?key|bearer)[\\"'\]\s:=]+([A-Za-z0-9-]{32,})""")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----")


def is_env_file(path: Path) -> bool:
    parts = path.name.lower().split(".")
    is_harmless = {"example", "sample", "template", "py", "md", "ipynb"} & set(parts)
    return "env" in parts and not is_harmless and path.is_file()


def files_with_keys(folder: Path, files: Iterable[Path], env_files: Iterable[Path]) -> list[str]:
    """Name the files that hold one of the user's keys, or something shaped like a key."""
    # Reading the settings makes `hide_keys` remember every key that they have.
    for place in {Path.cwd(), folder, *(file.parent for file in env_files)}:
        Settings(place)
    for file in env_files:
        with suppress(FileError):
            values = dotenv_values(stream=io.StringIO(read_text(file, MAX_ENV_FILE_BYTES)))
            remember_secrets_in({name: value or "" for name, value in values.items()})
    return [
        file.relative_to(folder).as_posix() for file in files if any(map(_has_key, _texts_in(file)))
    ]


def _texts_in(file: Path) -> Iterator[str]:
    """Yield a file's text, and the text of each file inside it if it is a zip, as Word's are."""
    content = read_bytes(file, MAX_FILE_BYTES, str(file))
    yield _as_text(content)
    if content.startswith(b"PK"):
        unreadable = (zipfile.BadZipFile, zlib.error, RuntimeError)  # the last if it has a password
        with suppress(*unreadable), zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.infolist():
                with archive.open(member) as stream:
                    yield _as_text(stream.read(MAX_FILE_BYTES))


def _as_text(content: bytes) -> str:
    """Decode roughly. A key is ASCII, so only the zeros of UTF-16 could hide it."""
    text = content.replace(b"\0", b"").decode("utf-8", "replace")
    return re.sub(r"\\u001b\[[\d;]*m|\\[nrt]", " ", text)  # JSON's colours and line ends


def _has_key(text: str) -> bool:
    if hide_keys(text) != text or _PRIVATE_KEY.search(text):
        return True
    candidates = [
        match[1] for shape in (_KEY_SHAPES, _KEY_BY_ITS_LABEL) for match in shape.finditer(text)
    ]
    return any(map(_looks_random, candidates))


def _looks_random(text: str) -> bool:
    is_words = re.fullmatch(r"(?:([a-z]*|[A-Z]+)\d*[_-])+", f"{text}-")
    return len(set(text)) >= MIN_DIFFERENT_CHARACTERS and not is_words
