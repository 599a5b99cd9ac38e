"""Tools for a small Python project that lives in the run's state, so a fork forks the files too.

Give a run your own with `state={"files": {"name.py": "its text"}}`. No real file is touched.
"""

import re
from difflib import unified_diff

from agentkit.core import Json, ToolError
from agentkit.tools import sandbox
from agentkit.tools.collecting import Test, collect_tests
from agentkit.tools.define import tool

MAX_FILES, MAX_FILE_CHARS, MAX_TESTS = 50, 7_500, 100
NO_NEWLINE = "\\ No newline at end of file"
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
    return _file_text(path, state) or "The file is empty."


@tool(repeatable=True, uses_state=True)
def edit_file(path: str, old: str, new: str, state: Json) -> str:
    """Replace a piece of a file.

    Args:
        old: Text that stands exactly once in the file; empty to make a new file
    """
    files = _raw_files(state)
    if _is_a_test(path):
        raise ToolError("Tests say what is wanted, and cannot be edited. Mend the code.")
    if old or files.get(path):
        after = _replace_once(path, old, new, state)
    elif not re.fullmatch(r"\w+(/\w+)*\.\w+", path) or len(files) >= MAX_FILES:
        raise ToolError(f"A project has {MAX_FILES} files at most, with names such as shop.py.")
    else:
        after = new
    if after == (before := files.get(path, "")):
        raise ToolError("That changes nothing: `new` is the same as `old`.")
    if len(after) > max(MAX_FILE_CHARS, len(before)):
        raise ToolError(f"A file has {MAX_FILE_CHARS:,} characters at most.")
    state["files"] = files | {path: after}
    return _diff(_normalise_text(before), _normalise_text(after), path)


@tool(repeatable=True, uses_state=True, timeout=60)
def run_tests(state: Json) -> str:
    """Run the project's tests."""
    files = _files(state)
    tests = [(path, test) for path in filter(_is_a_test, files) for test in _tests_in(path, files)]
    if not 0 < len(tests) <= MAX_TESTS:
        raise ToolError(f"There must be 1 to {MAX_TESTS} functions test_...() in files test_*.py.")
    report = []
    if failures := _run_in_sandbox(
        [(path, test) for path, test in tests if not test.obstacle], files
    ):
        report += [f"{len(failures)} of {len(tests)} tests failed.", *failures]
    report += [test.why_not_run for _, test in tests if test.obstacle]
    if report:
        raise ToolError("\n".join(report))
    return f"All {len(tests)} tests passed."


def _replace_once(path: str, old: str, new: str, state: Json) -> str:
    """Replace `old`, and leave every other character alone, even the kind of line end."""
    shown, saved = _file_text(path, state), _raw_files(state)[path]
    pattern = r"(?:\r\n|(?<!\r)\n)".join(map(re.escape, _normalise_text(old).split("\n")))
    places = list(re.finditer(f"(?=({pattern}))", saved)) if old else []
    if len(places) != 1:
        problem = "is not in" if old and not places else "does not name one place in"
        raise ToolError(f"`old` {problem} {path}. Copy a whole line from it:\n{shown}")
    start, end = places[0].span(1)
    line_end = re.search(r"\r?\n", saved[start:]) or re.search(r"\r?\n", saved)
    return saved[:start] + re.sub(r"\r?\n", line_end[0] if line_end else "\n", new) + saved[end:]


def _diff(before: str, after: str, path: str) -> str:
    old_lines, new_lines = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (before, after))
    diff = unified_diff(old_lines, new_lines, path, path)
    marked = (line if line.endswith("\n") else f"{line}\n{NO_NEWLINE}\n" for line in diff)
    return "".join(marked).removesuffix("\n")


def _tests_in(path: str, files: dict[str, str]) -> list[Test]:
    try:
        return collect_tests(
            files[path], {_module_name(name): text for name, text in files.items()}
        )
    except (SyntaxError, ValueError) as error:
        return [Test(path, obstacle=f"it is not valid Python ({error})")]


def _run_in_sandbox(tests: list[tuple[str, Test]], files: dict[str, str]) -> list[str]:
    import pydantic_monty as monty

    disk = monty.OSAccess([monty.MemoryFile(f"/{path}", text) for path, text in files.items()])
    output, failures = monty.CollectString(sandbox.MAX_OUTPUT_BYTES), []
    with sandbox.session("") as python:
        for path, test in tests:
            code = f"from {_module_name(path)} import {', '.join(test.needs)}\n{test.code}"
            try:
                python.feed_run(code, os=disk, print_callback=output)
            except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
                if sandbox.is_past_a_limit(error):
                    raise
                frames = [frame for frame in error.traceback() if frame.filename[1:] in files]
                lines = [
                    f"  {f.filename[1:]}:{f.line}: {(f.source_line or '').strip()}" for f in frames
                ]
                cause = error.display("type-msg")
                failures.append("\n".join([test.name, *lines[-3:], f"  {cause}"]))
    return failures


def _module_name(path: str) -> str:
    return path.removesuffix(".py").replace("/", ".")


def _raw_files(state: Json) -> dict[str, str]:
    files = state.get("files", SAMPLE)
    if not (isinstance(files, dict) and all(isinstance(text, str) for text in files.values())):
        raise ToolError('state["files"] must map the name of each file to its text.')
    return dict(files)


def _files(state: Json) -> dict[str, str]:
    return {path: _normalise_text(text) for path, text in _raw_files(state).items()}


def _normalise_text(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _file_text(path: str, state: Json) -> str:
    if path not in (files := _files(state)):
        raise ToolError(f"There is no file {path}. The files are: {', '.join(files)}.")
    return files[path]


def _is_a_test(path: str) -> bool:
    return bool(re.search(r"(^|[/\\])(test[^/\\]*|[^/\\]*_test)\.py$", path))


TOOLS = [list_files, view_file, edit_file, run_tests]
