"""Find the names of the files that a lesson, a page or a module refers to.

A word such as "homework" may be a folder's name by chance. So a name stands for a whole folder only
in a link, or in a call that reads folders. Such a name is returned with "/" at its end.
"""

import ast
import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from agentkit.host.textfiles import read_text
from agentkit.lessons.notebook_files import read_notebook

# A file that is named only in one of these calls is a result of running the lesson.
WRITING_CALLS = {"save", "export", "savefig", "to_csv", "to_json", "write_text", "write_bytes"}
FOLDER_CALLS = {"local_search", "load_documents", "skills", "course_file", "listdir", "walk"}
PATH_CALLS = {"Path", "join", "str"}
FOLDERS_READ_BY = {"framework_runs": "frameworks/"}  # our functions that read a course's folder
_MAGIC_LINE = re.compile(r"^([ \t]*)[%!](.*)", re.MULTILINE)
_QUOTED = re.compile(r"""["']([^"'\n]+)["']""")


def names_in(file: Path) -> set[str]:
    """Return whatever may be a relative path in a file's links, strings and imports."""
    code = _CodeReader()
    if file.suffix == ".md":
        return set(_links_in(read_text(file)))
    if file.suffix == ".py":
        return set(code.names_in(read_text(file)))
    names: set[str] = set()
    if file.suffix == ".ipynb":
        for cell in read_notebook(file).cells:
            find = code.names_in if cell.get("cell_type") == "code" else _links_in
            names.update(find(str(cell.get("source", ""))))
    return names


def _links_in(markdown: str) -> Iterator[str]:
    import mistune
    from bs4 import BeautifulSoup

    page = BeautifulSoup(f"<div>{mistune.html(markdown)}</div>", "html.parser")
    for attribute in ("href", "src", "poster"):
        for element in page.select(f"[{attribute}]"):
            if target := unquote(re.split(r"[?#]", str(element[attribute]))[0]):
                yield f"{target}/"


class _CodeReader:
    """It reads a module, or a notebook's cells in order, and follows paths kept in variables."""

    def __init__(self) -> None:
        self._variables: dict[str, str] = {}

    def names_in(self, code: str) -> Iterator[str]:
        for _, command in _MAGIC_LINE.findall(code):  # as in "%run helper.py"
            yield from (word.strip("\"'") for word in command.split() if "." in word)
        try:
            yield from self._names_under(ast.parse(_MAGIC_LINE.sub(r"\1pass", code)))
        except (SyntaxError, ValueError, RecursionError):  # A cell may be unfinished on purpose.
            yield from _QUOTED.findall(code)

    def _names_under(self, node: ast.AST) -> Iterator[str]:
        children = list(ast.iter_child_nodes(node))
        if path := self._path_of(node):
            yield path
            children = []
        match node:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                self._variables[name] = self._path_of(value)
            case ast.Name(id=name) | ast.Attribute(attr=name) if name in FOLDERS_READ_BY:
                yield FOLDERS_READ_BY[name]
            case ast.Import(names=modules):
                for module in modules:
                    yield from _files_of_module(module.name)
            case ast.ImportFrom(module=package, names=members):
                for member in members:
                    yield from _files_of_module(".".join(filter(None, [package, member.name])))
            case ast.Call() if _name_of(node) in WRITING_CALLS:
                children = []
            case ast.Call():
                yield from self._folders_read_by(node)
            case ast.Dict(values=values):  # a key such as "students" is not a file's name
                children = list(values)
            case ast.Subscript(value=value):
                children = [value]
        for child in children:
            yield from self._names_under(child)

    def _folders_read_by(self, call: ast.Call) -> Iterator[str]:
        arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
        argument = self._path_of(arguments[0]) if arguments else ""
        owner = self._path_of(call.func.value) if isinstance(call.func, ast.Attribute) else ""
        if argument and _name_of(call) in FOLDER_CALLS:
            yield f"{argument}/"
        elif owner and _name_of(call) == "glob":
            yield f"{owner}/{argument}"
        elif owner and _name_of(call) in ("iterdir", "rglob"):
            yield f"{owner}/"

    def _path_of(self, node: ast.AST) -> str:
        """Return the path that an expression such as `HERE / "data" / "a.csv"` spells, or ""."""
        match node:
            case ast.Constant(value=str(text)):
                return text.replace("\\", "/")
            case ast.Name(id=name):
                return self._variables.get(name, "")
            case ast.BinOp(left=left, op=ast.Div(), right=right):
                parts = [left, right]
            case ast.Call(args=[_, *_]) if _name_of(node) in PATH_CALLS:
                parts = node.args
            case _:
                return ""
        first, *rest = map(self._path_of, parts)  # The first may be unknown, as HERE is.
        return posixpath.join(first, *rest) if all(rest) else ""


def _name_of(call: ast.Call) -> str:
    return getattr(call.func, "attr", "") or getattr(call.func, "id", "")


def _files_of_module(module: str) -> Iterator[str]:
    """Yield the files that importing `a.b` may run: a.py, a/__init__.py, a/b.py and so on."""
    parts = module.split(".")
    for length in range(1, len(parts) + 1):
        path = "/".join(parts[:length])
        yield from (f"{path}.py", f"{path}/__init__.py")
