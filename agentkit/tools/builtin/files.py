"""The `read_file` tool, held to one folder."""

import os
import re
from collections.abc import Callable
from pathlib import Path, PureWindowsPath

from agentkit.core.errors import ToolError
from agentkit.core.tool import Tool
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
OUTSIDE_FOLDER = (
    "Only files inside the working folder can be read. Send a relative path with no '..'."
)
HIDDEN_PATH = "Files and folders whose names start with a dot are never read. Choose another file."


def file_reader(folder: str | Path) -> Tool:
    """A `read_file` that is held to this folder."""
    root = Path(folder).expanduser().resolve()
    if not root.is_dir():
        raise FileError(f"{folder} is not a folder.")
    return _reader_tool(lambda: root)


def _reader_tool(folder: Callable[[], Path]) -> Tool:
    @tool(repeatable=True)
    def read_file(path: str) -> str:
        """Read a text file.

        Args:
            path: Relative to the working folder
        """
        relative = _plain_relative_path(str(path))
        file, name = _follow_links(folder().resolve(), relative), relative.as_posix()
        if file.is_dir():
            raise ToolError(f"{name} is a folder. {_describe_contents(file)}")
        try:
            return decode(read_bytes(file, MAX_FILE_BYTES, name), name) or "(The file is empty.)"
        except FileError as error:
            raise ToolError(f"{error} Choose another file.") from None

    return read_file


def _plain_relative_path(path: str) -> Path:
    """Judge the path as text first: on Windows, just looking at //host/x opens a connection."""
    if len(path) > MAX_PATH_CHARACTERS:
        raise ToolError(f"The path is over {MAX_PATH_CHARACTERS} characters. Send a shorter one.")
    parsed = PureWindowsPath(path.strip())  # it takes both / and \ as separators
    if parsed.anchor or ".." in parsed.parts:
        raise ToolError(OUTSIDE_FOLDER)
    if _is_hidden(parsed.parts):
        raise ToolError(HIDDEN_PATH)
    if any(WINDOWS_SPECIAL_NAME.search(part) for part in parsed.parts):
        raise ToolError("That is not an ordinary file name. Send a path such as notes/plan.txt.")
    return Path(*parsed.parts)


def _follow_links(root: Path, relative: Path) -> Path:
    """Return where the path really leads, if that place may be read too."""
    try:
        target = (root / relative).resolve(strict=True)
    except PermissionError:
        raise ToolError("Permission was denied for that path. Choose another file.") from None
    except (OSError, RuntimeError, ValueError):  # RuntimeError: links that form a loop
        raise ToolError(
            f"{relative.as_posix()} does not exist. {_describe_contents(root)}"
        ) from None
    if not target.is_relative_to(root):
        raise ToolError(OUTSIDE_FOLDER)
    if _is_hidden(target.relative_to(root).parts):
        raise ToolError(HIDDEN_PATH)
    return target


def _is_hidden(parts: tuple[str, ...]) -> bool:
    return any(part.startswith(".") for part in parts)


def _describe_contents(folder: Path) -> str:
    """A model cannot look around by itself, so an error shows it what there is."""
    try:
        with os.scandir(folder) as entries:
            visible = [entry for entry in entries if not entry.name.startswith(".")]
        names = sorted(e.name + "/" * e.is_dir(follow_symlinks=False) for e in visible)
    except OSError:
        return "Choose another file."
    more = ", ..." if len(names) > MAX_NAMES_LISTED else ""
    return f"The folder holds: {', '.join(names[:MAX_NAMES_LISTED]) or 'nothing'}{more}"


read_file = _reader_tool(Path.cwd)
