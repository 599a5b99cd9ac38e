"""Find a student's answer to an exercise in their code. The code is parsed, and never run."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from agentkit.lessons.notebook_files import exercises_in

# Parsing takes much memory, and no answer is nearly this long.
MAX_CELL_CHARACTERS = 100_000
MAX_NOTEBOOK_CHARACTERS = 300_000
_MAGIC_LINE = re.compile(r"^([ \t]*)(?:\w+ ?= ?)?[%!].*", re.MULTILINE)
_CELL_THAT_IS_NOT_RUN = re.compile(r"\s*%%(?!time|capture|prun)")

Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class Definition:
    """A statement at the top level of a cell that gives a value to a name."""

    position: int
    source: str
    node: ast.stmt


def code_of_answer(code: Sequence[str], name: str, given: Sequence[str] = ()) -> str:
    """Return the answer with the helpers and constants that it uses, or "" if there is none.

    `given` is the lesson's own code. Its helpers and its other exercises are left out.
    """
    if definitions := definitions_of_answer(code, name, given):
        in_order = sorted(set(definitions.values()), key=lambda definition: definition.position)
        return "\n\n\n".join(dict.fromkeys(definition.source for definition in in_order))
    # An answer with a syntax error is still an answer.
    start = re.compile(rf"^[ \t]*def {re.escape(name)}\b", re.MULTILINE)
    stubs = {definition.source for definition in _definitions(tuple(code)).get(name, [])}
    cells = [cell for cell in code if name in cell and start.search(cell)]
    broken = [cell for cell in cells if not any(stub in cell for stub in stubs)]
    return broken[-1] if broken else ""


def definitions_of_answer(
    code: Sequence[str], name: str, given: Sequence[str] = ()
) -> dict[str, Definition]:
    """Return the definition of the answer, and of each name of the student's own that it uses."""
    definitions = _definitions(tuple(code))
    of_lesson = {each.source for group in _definitions(tuple(given)).values() for each in group}
    attempts = [
        each
        for each in definitions.get(name, [])
        if not is_stub(each.node) and each.source not in of_lesson
    ]
    if not attempts:
        return {}
    found = {name: attempts[-1]}
    exercises = exercises_in(list(given))
    waiting = [attempts[-1]]
    while waiting:
        for used in sorted(_global_names_in(waiting.pop().node)):
            if used in definitions and used not in found and used not in exercises:
                helper = definitions[used][-1]
                if helper.source not in of_lesson:
                    found[used] = helper
                    waiting.append(helper)
    return found


def parse(cell: str) -> ast.Module | None:
    """Return a cell's syntax tree without IPython's magics, or None if it cannot be parsed."""
    if len(cell) > MAX_CELL_CHARACTERS or _CELL_THAT_IS_NOT_RUN.match(cell):
        return None
    for source in (cell, _MAGIC_LINE.sub(r"\1pass", cell)):
        try:
            with warnings.catch_warnings(action="ignore"):  # about the student's escapes
                return ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def is_stub(node: ast.stmt) -> bool:
    """Say whether this is a function that at most sets variables, and then is "not implemented"."""
    if not isinstance(node, Function) or any(isinstance(n, ast.Yield) for n in ast.walk(node)):
        return False
    steps = [step for step in node.body if not (does_nothing(step) or isinstance(step, ast.Assign))]
    match steps:
        case [ast.Raise(exc=ast.Name(id=error) | ast.Call(func=ast.Name(id=error)))]:
            return error == "NotImplementedError"
    return False


def does_nothing(node: ast.AST) -> bool:
    """Say whether this is a docstring, `...` or `pass`."""
    is_constant = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_constant or isinstance(node, ast.Pass)


@lru_cache(maxsize=4)
def _definitions(code: tuple[str, ...]) -> dict[str, list[Definition]]:
    definitions: dict[str, list[Definition]] = {}
    for position, (source, node) in enumerate(_statements(code)):
        definition = Definition(position, source, node)
        for name in _names_defined_by(node):
            definitions.setdefault(name, []).append(definition)
    return definitions


def _statements(code: Sequence[str]) -> Iterator[tuple[str, ast.stmt]]:
    characters = 0
    for cell in code:
        if len(cell) > min(MAX_CELL_CHARACTERS, MAX_NOTEBOOK_CHARACTERS - characters):
            continue
        characters += len(cell)
        if tree := parse(cell):
            lines = re.split(r"\r\n|\r|\n", cell)
            for node in tree.body:
                first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
                yield "\n".join(lines[first - 1 : node.end_lineno]), node


def _names_defined_by(node: ast.stmt) -> list[str]:
    if isinstance(node, Function | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return [name for target in targets for name in _names_in(target, ast.Store)]
    return []


def _global_names_in(node: ast.stmt) -> set[str]:
    local = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
    local |= _names_in(node, ast.Store)
    for each in ast.walk(node):
        if isinstance(each, ast.Global):
            local -= set(each.names)
    return _names_in(node, ast.Load) - local


def _names_in(node: ast.AST, use: type[ast.expr_context]) -> set[str]:
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, use)}
