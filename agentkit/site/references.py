"""Find the names of the files that a lesson, a page or a module refers to."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from agentkit.host.textfiles import read_text
from agentkit.lessons.notebook_files import read_notebook

# A file that is named only in one of these calls is a result of running the lesson.
WRITING_CALLS = {"save", "export", "savefig", "to_csv", "to_json", "write_text", "write_bytes"}
FOLDERS_READ_BY = {"framework_runs": "frameworks"}  # our functions that read a course's folder
_MAGIC_LINE = re.compile(r"^([ \t]*)[%!](.*)", re.MULTILINE)
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")


def names_in(file: Path) -> set[str]:
    """Return whatever may be a relative path in a file's links, strings and imports."""
    if file.suffix == ".md":
        return set(_links_in(read_text(file)))
    if file.suffix == ".py":
        return set(_names_in_code(read_text(file)))
    names: set[str] = set()
    if file.suffix == ".ipynb":
        for cell in read_notebook(file).cells:
            find = _names_in_code if cell.get("cell_type") == "code" else _links_in
            names.update(find(str(cell.get("source", ""))))
    return names


def _links_in(markdown: str) -> Iterator[str]:
    import mistune
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{mistune.html(markdown)}</div>", "html.parser")
    for attribute in ("href", "src", "poster"):
        for element in page.select(f"[{attribute}]"):
            yield unquote(re.split(r"[?#]", str(element[attribute]))[0])


def _names_in_code(code: str) -> Iterator[str]:
    for _, command in _MAGIC_LINE.findall(code):  # as in "%run helper.py"
        yield from (word.strip("\"'") for word in command.split() if "." in word)
    try:
        yield from _names_under(ast.parse(_MAGIC_LINE.sub(r"\1pass", code)))
    except (SyntaxError, ValueError, RecursionError):  # A cell may be unfinished on purpose.
        yield from _QUOTED.findall(code)


def _names_under(node: ast.AST) -> Iterator[str]:
    children = list(ast.iter_child_nodes(node))
    match node:
        case ast.Constant(value=str(text)):
            yield text.replace("\\", "/")
        case ast.Name(id=name) | ast.Attribute(attr=name) if name in FOLDERS_READ_BY:
            yield FOLDERS_READ_BY[name]
        case ast.Import(names=modules):
            for module in modules:
                yield from _files_of_module(module.name)
        case ast.ImportFrom(module=package, names=members):
            for member in members:
                yield from _files_of_module(f"{package}.{member.name}" if package else member.name)
        case ast.Call(func=ast.Attribute(attr=name)) if name in WRITING_CALLS:
            children = []
        case ast.Dict(values=values):  # a key such as "students" is not a folder's name
            children = list(values)
        case ast.Subscript(value=value):
            children = [value]
    for child in children:
        yield from _names_under(child)


def _files_of_module(module: str) -> Iterator[str]:
    """Yield the files that importing `a.b` may run: a.py, a/__init__.py, a/b.py and so on."""
    parts = module.split(".")
    for length in range(1, len(parts) + 1):
        path = "/".join(parts[:length])
        yield from (f"{path}.py", f"{path}/__init__.py")
