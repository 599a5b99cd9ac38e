"""Read the JSON values in a file, which may be JSON or JSON Lines, or in a folder of such files."""

import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError, decode, read_bytes

MAX_BYTES = 100_000_000  # of a file, or of all the files in a folder together
MAX_DAMAGED_LINES = 20
_NEXT_VALUE = re.compile(r"\S")
_NEXT_LINE_WITH_A_VALUE = re.compile(r"^[{\[]", re.MULTILINE)

Report = Callable[[FileError], None]  # is told of each part that cannot be read


def files_at(path: Path) -> list[Path]:
    """Return a file, or the JSON files in a folder. An evaluation keeps its own in `runs`."""
    if not path.is_dir():
        return [path]
    folders = [path, path / "runs"]
    patterns = ("[!.]*.json", "[!.]*.jsonl")
    files = sorted(file for folder in folders for each in patterns for file in folder.glob(each))
    if not files:
        raise FileError(Phrase("The folder {name} has no .json or .jsonl file.", name=path))
    if sum(file.stat().st_size for file in files if file.is_file()) > MAX_BYTES:
        raise FileError(
            Phrase(
                "The files in {name} are over the limit of {limit} MB together. Open one of them.",
                name=path,
                limit=MAX_BYTES // 10**6,
            )
        )
    return files


def values_in(file: Path, report: Report) -> Iterator[tuple[Any, int]]:
    """Yield each JSON value in the file, with the number of the line on which it begins."""
    content = read_bytes(file, MAX_BYTES, str(file))
    text = decode(_without_half_a_character(content), str(file))
    decoder = json.JSONDecoder()
    line, line_counted_to, damaged_lines = 1, 0, 0
    found = _NEXT_VALUE.search(text)
    while found:
        start = found.start()
        line += text.count("\n", line_counted_to, start)
        line_counted_to = start
        try:
            value, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            found = _NEXT_LINE_WITH_A_VALUE.search(text, start + 1)
            report(FileError(_describe_damage(file.name, error, line, is_last=not found)))
            damaged_lines += 1
            if damaged_lines > MAX_DAMAGED_LINES:
                raise FileError(
                    Phrase("{name} was read only as far as line {line}.", name=file.name, line=line)
                ) from None
        else:
            yield value, line
            found = _NEXT_VALUE.search(text, end)


def _without_half_a_character(content: bytes) -> bytes:
    """Drop the last bytes of UTF-8 that was cut off, or it would be taken for another encoding."""
    try:
        content.decode("utf-8")
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data":
            return content[: error.start]
    return content


def _describe_damage(name: str, error: Exception, line: int, is_last: bool) -> Phrase:
    if not isinstance(error, json.JSONDecodeError):
        return Phrase("{name}, line {line}: {cause}", name=name, line=line, cause=error)
    is_at_the_end = "\n" not in error.doc[error.pos :].rstrip()
    is_unfinished = not error.doc.rstrip().endswith(("}", "]")) or error.pos >= len(error.doc)
    if is_last and is_at_the_end and is_unfinished and error.doc.lstrip().startswith(("{", "[")):
        return Phrase(
            "{name} is cut off: the JSON that begins on line {line} does not end.",
            name=name,
            line=line,
        )
    return Phrase(
        "{name}: the text that begins on line {line} is not valid JSON. {cause}.",
        name=name,
        line=line,
        cause=error,
    )
