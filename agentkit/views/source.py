"""Real source code, with the line lit at which a generator is paused."""

import inspect
import textwrap
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from types import CodeType, MappingProxyType
from typing import Any, NamedTuple

from agentkit.host.language import gettext
from agentkit.views.markup import escape, muted, preformatted
from agentkit.views.variables import Summaries, variables_html

MAX_LISTED_LINES = 36  # lines; past that, a caller shows only the line that it waits at
_COLOURS = {
    "Keyword": "#c026d3",
    "String": "#16a34a",
    "Number": "#ea580c",
    "Comment": "#8a93a3",
    "Function": "#2b7de9",
}
_WHOLE_WORDS = ";overflow-wrap:normal"
_LIT = "background:#f59e0b33;box-shadow:inset 4px 0 #f59e0b;font-weight:600;"
_WAITING = "background:#f59e0b22;"


class Line(NamedTuple):
    code: CodeType
    number: int


class Pause(NamedTuple):
    lines: tuple[Line, ...]  # the outermost first, then one for each `yield from`
    has_returned: bool = False
    variables: Summaries = MappingProxyType({})


@dataclass(frozen=True, repr=False)
class Code:
    """The innermost generator first, then each one that waits for it at a `yield from`."""

    pause: Pause
    before: Summaries = field(default_factory=dict)  # the variables at the event before

    def _repr_html_(self) -> str:
        return self.listing() + self.variables()

    def variables(self) -> str:
        return variables_html(self.pause.variables, self.before)

    def listing(self, around: int = 0) -> str:
        """With `around`, only that many lines on each side of the lit one."""
        parts, room = [], MAX_LISTED_LINES
        for depth, line in enumerate(reversed(self.pause.lines)):
            first, rows = _rows(line.code)
            room -= len(rows)
            numbered = list(enumerate(rows, first))
            if depth and (room < 0 or around):
                numbered = [(number, row) for number, row in numbered if number == line.number]
            elif around and line.number:
                numbered = [(n, row) for n, row in numbered if abs(n - line.number) <= around]
            listing = "".join(_row(number, row, line, depth) for number, row in numbered)
            parts.append(f"<div>{muted(self._caption(line, depth))}</div>")
            parts.append(preformatted(listing, True, _WHOLE_WORDS) if rows else _no_source())
        return f'<div class="ak-code">{"".join(parts) or _no_source()}</div>'

    def __repr__(self) -> str:
        shown = []
        for depth, line in enumerate(reversed(self.pause.lines)):
            first, text = _source(line.code)
            rows = list(enumerate(text.splitlines(), first))
            shown.append(self._caption(line, depth))
            shown += [
                f"{'►' if number == line.number else ' '} {number:3} {row}".rstrip()
                for number, row in rows
                if not depth or number == line.number
            ]
        return "\n".join(shown)

    def _caption(self, line: Line, depth: int) -> str:
        where = {"name": line.code.co_name, "file": _file_name(line.code), "line": line.number}
        if not line.number:
            return gettext("{name}() in {file}", **where)
        if self.pause.has_returned:
            return gettext("{name}() in {file} returned at line {line}", **where)
        if depth:
            return gettext("{name}() in {file} waits for it at line {line}", **where)
        return gettext("{name}() in {file} is paused at line {line}", **where)


def source(function: Any) -> Code:
    """A function's or a tool's real source, to be shown in a notebook."""
    function = getattr(function, "function", None) or getattr(function, "func", function)
    code = getattr(inspect.unwrap(function), "__code__", None)
    return Code(Pause((Line(code, 0),) if code else ()))


def _row(number: int, row: str, line: Line, depth: int) -> str:
    is_here = number == line.number
    look = (_WAITING if depth else _LIT) * is_here
    mark = ' class="ak-lit" aria-current="step"' * (is_here and not depth)
    gutter = (
        f'<span style="opacity:.8;user-select:none">{"►" if is_here else " "}{number:3} </span>'
    )
    hang = 7 + len(row) - len(row.lstrip())  # a long line wraps under itself, and further in
    look += f"display:block;padding-left:{hang}ch;text-indent:-{hang}ch"
    return f'<span{mark} style="{look}">{gutter}{row}\n</span>'


def _no_source() -> str:
    return f"<div>{muted(gettext('The source of this pattern is not at hand.'))}</div>"


def _file_name(code: CodeType) -> str:
    """Never the folder, which may say whose computer this is."""
    path = Path(code.co_filename)
    is_a_cell = path.parent.name.startswith("ipykernel") or path.name.startswith("<")
    return gettext("your cell") if is_a_cell else path.name


def _source(code: CodeType) -> tuple[int, str]:
    return _source_in(code.co_filename, code)  # code in two files may compare equal


@lru_cache(maxsize=256)
def _source_in(file: str, code: CodeType) -> tuple[int, str]:
    try:
        lines, first = inspect.getsourcelines(code)
    except (OSError, TypeError):
        return 0, ""
    return first, textwrap.dedent("".join(lines))


def _rows(code: CodeType) -> tuple[int, list[str]]:
    first, text = _source(code)
    return first, _coloured(text)


@lru_cache(maxsize=256)
def _coloured(text: str) -> list[str]:
    from pygments.lexers.python import PythonLexer

    rows = [""]
    for token, words in PythonLexer(stripnl=False).get_tokens(text):
        colour = next((_COLOURS[name] for name in token if name in _COLOURS), "")
        # Mixed with the text's own colour, it can be read on a light page and on a dark one.
        span = f'<span style="color:color-mix(in srgb,{colour} 55%,currentColor)">{{}}</span>'
        first, *rest = [
            span.format(escape(x)) if colour and x.strip() else escape(x) for x in words.split("\n")
        ]
        rows[-1] += first
        rows += rest
    return rows[:-1] if text else []
