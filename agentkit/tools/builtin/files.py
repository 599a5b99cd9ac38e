"""The `read_file` tool, held to one folder."""

from collections.abc import Callable
from pathlib import Path

from agentkit.core.errors import ToolError
from agentkit.core.tool import Tool
from agentkit.textfiles import read_text
from agentkit.tools.define import tool


def file_reader(folder: str | Path) -> Tool:
    """A `read_file` that is held to this folder."""
    root = Path(folder).resolve()
    return _reader_tool(lambda: root)


def _reader_tool(folder: Callable[[], Path]) -> Tool:
    @tool(repeatable=True)
    def read_file(path: str) -> str:
        """Read a text file.

        Args:
            path: Relative to the working folder
        """
        root = folder().resolve()
        file = (root / path).resolve()
        if not file.is_relative_to(root) or any(
            part.startswith(".") for part in file.relative_to(root).parts
        ):
            raise ToolError("That file is out of bounds.")
        return read_text(file)

    return read_file


read_file = _reader_tool(Path.cwd)
