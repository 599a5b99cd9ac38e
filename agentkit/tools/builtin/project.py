"""Tools for a small Python project that lives in the run's state, so a fork forks the files too.

Give a run your own with `state={"files": {"name.py": "its text"}}`. No real file is touched.
"""

import re
from difflib import unified_diff

from agentkit.core import Json, ToolError
from agentkit.tools import sandbox
from agentkit.tools.define import tool

MAX_FILES, MAX_FILE_CHARS, MAX_TESTS = 50, 7_500, 100
SAMPLE = {
    "fares.py": """\
ADULT, CHILD = 14, 6


def fare(adults, children):
    return adults * ADULT + children * ADULT
""",
    "test_fares.py": """\
from fares import fare


def test_adults():
    assert fare(2, 0) == 28


def test_a_child_pays_the_child_price():
    assert fare(1, 2) == 26
""",
}


@tool(repeatable=True, uses_state=True)
def list_files(state: Json) -> str:
    """List the project's files."""
    return "\n".join(_files(state)) or "There are no files."


@tool(repeatable=True, uses_state=True)
def view_file(path: str, state: Json) -> str:
    """Show the text of a file."""
    return _text(path, state) or "The file is empty."


@tool(repeatable=True, uses_state=True)
def edit_file(path: str, old: str, new: str, state: Json) -> str:
    """Replace a piece of a file.

    Args:
        old: Text that stands exactly once in the file; empty to make a new file
    """
    files = _files(state)
    if _is_a_test(path):
        raise ToolError("Tests say what is wanted, and cannot be edited. Mend the code.")
    if old or files.get(path):
        before = _text(path, state)
        if not old or (count := before.count(old)) != 1:
            problem = "is not in" if old and not count else "does not name one place in"
            raise ToolError(f"`old` {problem} {path}. Copy a whole line from it:\n{before}")
    elif not re.fullmatch(r"\w+(/\w+)*\.\w+", path) or len(files) >= MAX_FILES:
        raise ToolError(f"A project has {MAX_FILES} files at most, with names such as shop.py.")
    else:
        before = ""
    if (after := before.replace(old, new) if old else new) == before:
        raise ToolError("That changes nothing: `new` is the same as `old`.")
    if len(after) > MAX_FILE_CHARS:
        raise ToolError(f"A file has {MAX_FILE_CHARS:,} characters at most.")
    state["files"] = files | {path: after}
    return "\n".join(unified_diff(before.splitlines(), after.splitlines(), path, path, lineterm=""))


@tool(repeatable=True, uses_state=True, timeout=60)
def run_tests(state: Json) -> str:
    """Run the project's tests."""
    files = _files(state)
    tests = [
        (path, name)
        for path in filter(_is_a_test, files)
        for name in re.findall(r"(?m)^def (test\w*)\(", files[path])
    ]
    if not 0 < len(tests) <= MAX_TESTS:
        raise ToolError(f"There must be 1 to {MAX_TESTS} functions test_...() in files test_*.py.")
    if failures := _failures(tests, files):
        raise ToolError("\n".join([f"{len(failures)} of {len(tests)} tests failed.", *failures]))
    return f"All {len(tests)} tests passed."


def _failures(tests: list[tuple[str, str]], files: dict[str, str]) -> list[str]:
    import pydantic_monty as monty

    disk = monty.OSAccess([monty.MemoryFile(f"/{path}", text) for path, text in files.items()])
    output, failures = monty.CollectString(sandbox.MAX_OUTPUT_BYTES), []
    with sandbox.session("") as python:
        for path, name in tests:
            code = f"from {path.removesuffix('.py').replace('/', '.')} import {name}\n{name}()"
            try:
                python.feed_run(code, os=disk, print_callback=output)
            except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
                if sandbox.is_past_a_limit(error):
                    raise
                frames = [frame for frame in error.traceback() if frame.filename[1:] in files]
                lines = [
                    f"  {f.filename[1:]}:{f.line}: {(f.source_line or '').strip()}" for f in frames
                ]
                failures.append("\n".join([name, *lines[-3:], f"  {error.display('type-msg')}"]))
    return failures


def _files(state: Json) -> dict[str, str]:
    files = state.get("files", SAMPLE)
    if not (isinstance(files, dict) and all(isinstance(text, str) for text in files.values())):
        raise ToolError('state["files"] must map the name of each file to its text.')
    return {path: text.removeprefix("\ufeff").replace("\r\n", "\n") for path, text in files.items()}


def _text(path: str, state: Json) -> str:
    if path not in (files := _files(state)):
        raise ToolError(f"There is no file {path}. The files are: {', '.join(files)}.")
    return files[path]


def _is_a_test(path: str) -> bool:
    return bool(re.search(r"(^|/)test\w*\.py$", path))


TOOLS = [list_files, view_file, edit_file, run_tests]
