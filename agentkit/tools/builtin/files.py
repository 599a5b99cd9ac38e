"""The `read_file` tool, which can read only inside one folder."""

import os
import re
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from agentkit.core import Phrase, Tool, ToolError, join_phrases
from agentkit.host.textfiles import FileError, decode, read_bytes
from agentkit.tools.define import tool

MAX_FILE_BYTES = 1_000_000
MAX_PATH_CHARACTERS = 1000
MAX_NAMES_LISTED = 20

# Names that Windows reads as something else. They are refused everywhere, so all systems agree.
WINDOWS_SPECIAL_NAME = re.compile(
    r"""
      [\x00-\x1f<>:"|?*]                                        # notes.txt:stream, wildcards
    | [. ]$                                                     # dropped from a name's end
    | ^(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[\d¹²³])\ *(\.|$)   # devices
    | ^[^.]{1,6}~\d+(\.[^.]{1,3})?$                             # ENV~1 is short for .env
    """,
    re.IGNORECASE | re.VERBOSE,
)
OUTSIDE_FOLDER = Phrase(
    "Only files inside the working folder can be read. Send a relative path with no '..'."
)
HIDDEN_PATH = Phrase(
    "Files and folders whose names start with a dot are never read. Choose another file."
)


def file_reader(folder: str | Path) -> Tool:
    """Make a `read_file` tool that reads only inside this folder."""
    root = Path(folder).expanduser().resolve()
    if not root.is_dir():
        raise FileError(Phrase("{folder} is not a folder.", folder=folder))
    return _reader_tool(lambda: root)


def _reader_tool(folder: Callable[[], Path]) -> Tool:
    @tool(repeatable=True)
    def read_file(path: str) -> str:
        """Read a text file.

        Args:
            path: Relative to the working folder
        """
        relative = _plain_relative_path(str(path))
        file = _follow_links(folder().resolve(), relative)
        name = relative.as_posix()  # errors use this, so that the model sees no absolute path
        if file.is_dir():
            problem = Phrase("{name} is a folder.", name=name)
            raise ToolError(join_phrases([problem, _describe_contents(file)]))
        try:
            return decode(read_bytes(file, MAX_FILE_BYTES, name), name) or "(The file is empty.)"
        except FileError as error:
            raise ToolError(Phrase("{cause} Choose another file.", cause=error)) from None

    return read_file


def _plain_relative_path(path: str) -> Path:
    """Check the path as text first, because on Windows even looking at //host/x connects to it."""
    if len(path) > MAX_PATH_CHARACTERS:
        raise ToolError(
            Phrase(
                "The path is over {limit} characters. Send a shorter one.",
                limit=MAX_PATH_CHARACTERS,
            )
        )
    parsed = PureWindowsPath(path.strip())  # this class accepts both / and \ as separators
    if parsed.anchor or ".." in parsed.parts:
        raise ToolError(OUTSIDE_FOLDER)
    if _is_hidden(parsed.parts):
        raise ToolError(HIDDEN_PATH)
    if any(WINDOWS_SPECIAL_NAME.search(part) for part in parsed.parts):
        raise ToolError(
            Phrase("That is not an ordinary file name. Send a path such as notes/plan.txt.")
        )
    return Path(*parsed.parts)


def _follow_links(root: Path, relative: Path) -> Path:
    """Return where the path really leads, if that place may be read too."""
    try:
        target = (root / relative).resolve(strict=True)
    except PermissionError:
        raise ToolError(
            Phrase("Permission was denied for that path. Choose another file.")
        ) from None
    except (OSError, RuntimeError, ValueError):  # RuntimeError: links that form a loop
        problem = Phrase("{name} does not exist.", name=relative.as_posix())
        raise ToolError(join_phrases([problem, _describe_contents(root)])) from None
    if not target.is_relative_to(root):
        raise ToolError(OUTSIDE_FOLDER)
    if _is_hidden(target.relative_to(root).parts):
        raise ToolError(HIDDEN_PATH)
    return target


def _is_hidden(parts: tuple[str, ...]) -> bool:
    return any(part.startswith(".") for part in parts)


def _describe_contents(folder: Path) -> str:
    """List a folder for an error message, since the model has no other way to look around."""
    try:
        with os.scandir(folder) as entries:
            names = sorted(
                f"{entry.name}/" if entry.is_dir(follow_symlinks=False) else entry.name
                for entry in entries
                if not entry.name.startswith(".")
            )
    except OSError:
        return Phrase("Choose another file.")
    if not names:
        return Phrase("The folder holds: nothing")
    if len(names) > MAX_NAMES_LISTED:
        names = [*names[:MAX_NAMES_LISTED], "..."]
    return Phrase("The folder holds: {names}", names=", ".join(names))


read_file = _reader_tool(Path.cwd)
