"""Run a notebook's cells in IPython, and note which of them define the exercises."""

import ast
import io
import sys
from collections.abc import Callable
from itertools import filterfalse
from types import CodeType
from typing import Any, NamedTuple, Self

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from agentkit.core import Json, Phrase
from agentkit.core.phrase import message_of
from agentkit.marking.inside.obstacles import Obstacles
from agentkit.marking.messages import as_words

MAX_CHARACTERS = 3_000_000  # that one cell may print, as on the site
MAX_ERROR_LENGTH = 300
SETTINGS = {
    "HistoryManager": {"enabled": False},
    "DisplayFormatter": {"active_types": ["text/plain"]},  # Nobody looks at the pictures.
}


class TooMuchOutput(BaseException):
    """It is not an Exception, so a loop with `except Exception` in it ends too."""


class Output(io.TextIOBase):
    """Count what a notebook prints. None of it is kept."""

    encoding = "utf-8"
    _characters = 0

    def begin(self) -> None:
        self._characters = 0
        sys.stdout = sys.stderr = self

    def fileno(self) -> int:
        return 2  # A program that the notebook starts may ask. It leads nowhere.

    def write(self, text: str) -> int:
        self._characters += len(text)
        if self._characters > MAX_CHARACTERS:
            self._characters = 0
            template = Phrase("It printed over {limit} characters. Does a loop never end?")
            raise TooMuchOutput(Phrase(template, limit=f"{MAX_CHARACTERS:,}"))
        return len(text)


class _WithoutShownChecks(ast.NodeTransformer):
    """Drop each line `check(name)`. It only shows a verdict, and marking checks the work anyway."""

    def __init__(self, exercises: list[str]) -> None:
        self._exercises = exercises

    def visit_Module(self, cell: ast.Module) -> ast.Module:
        return ast.Module(list(filterfalse(self._is_a_shown_check, cell.body)), [])

    def _is_a_shown_check(self, statement: ast.stmt) -> bool:
        match statement:
            case ast.Expr(ast.Call(ast.Name("check"), [ast.Name(name)], [])):
                return name in self._exercises
        return False


class Definition(NamedTuple):
    cell: int
    work: Any


class Shell(InteractiveShell):
    exercises: list[str]
    definitions: dict[str, list[Definition]]  # each value that an exercise's name has had
    output = Output()
    obstacles: Obstacles
    _announce: Callable[[int], None]

    @classmethod
    def start(
        cls, exercises: list[str], obstacles: Obstacles, announce: Callable[[int], None]
    ) -> Self:
        shell = cls.instance(config=Config(SETTINGS))
        shell.exercises, shell.obstacles, shell._announce = exercises, obstacles, announce
        shell.definitions = {name: [] for name in exercises}
        shell.ast_transformers.append(_WithoutShownChecks(exercises))
        sys.path.insert(0, "")  # as in Jupyter, so that the course's modules can be imported
        obstacles.watch(shell)
        return shell

    async def run_numbered_cell(self, number: int, code: str, skipped: list[int]) -> Json | None:
        """Run a cell without the statements at these positions. Return its first error, if any."""
        self._cell, self._skipped, self._statement = number, skipped, 0
        self._errors: list[BaseException] = []
        self.output.begin()
        try:
            python = self.transform_cell(code)  # type: ignore[no-untyped-call]
        except Exception as error:  # as for wrong indentation
            return as_words(describe(error), MAX_ERROR_LENGTH)
        result = await self.run_cell_async(code, store_history=True, transformed_cell=python)
        failure = self._errors[0] if self._errors else result.error_before_exec
        return as_words(describe(failure), MAX_ERROR_LENGTH) if failure else None

    async def run_code(self, code_obj: CodeType, result: Any = None, **options: Any) -> bool:
        """Run one statement for IPython, which would end the cell if this returned True.

        A statement that fails here may work on the student's computer, so the cell goes on.
        """
        self._statement += 1
        if self._statement in self._skipped:
            return False
        self._announce(self._statement)
        noted_before = self.obstacles.count
        if await super().run_code(code_obj, result, **options):  # type: ignore[no-untyped-call]
            self._errors.append(result.error_in_exec)
            self.obstacles.note_cause_of(result.error_in_exec)
            if self.obstacles.count > noted_before:
                self.obstacles.define_names_of(code_obj, self.user_ns)
        for name, earlier in self.definitions.items():
            if name in self.user_ns and not (earlier and earlier[-1].work is self.user_ns[name]):
                earlier.append(Definition(self._cell, self.user_ns[name]))
        return False

    def _ignore(self, *arguments: Any, **options: Any) -> None:
        """Do nothing. There is no screen, and `exit()` or `%reset` must not lose the answers."""

    showtraceback = showsyntaxerror = ask_exit = reset = _ignore

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str, str]:
        return "inline", "inline"


def describe(error: BaseException) -> str:
    if isinstance(error, TooMuchOutput):
        return message_of(error)
    if isinstance(error, SyntaxError):  # Its own text names a file that the student never saw.
        values = {"kind": type(error).__name__, "line": error.lineno, "message": error.msg}
        return Phrase("{kind} in line {line}: {message}", **values)
    if isinstance(error, MemoryError):
        return Phrase("It needs more memory than the limit allows.")
    return Phrase("{kind}: {message}", kind=type(error).__name__, message=error)
