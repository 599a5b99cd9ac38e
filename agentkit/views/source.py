"""A pattern's real source code, with the line at which its generator is paused highlighted."""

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

MAX_LISTED_LINES = 36  # beyond this, a caller shows only the line at which it waits
_TOKEN_COLOURS = {
    "Keyword": "#c026d3",
    "String": "#16a34a",
    "Number": "#ea580c",
    "Comment": "#8a93a3",
    "Function": "#2b7de9",
}
_KEEP_WORDS_WHOLE = ";overflow-wrap:normal"
_PAUSED_STYLE = "background:#f59e0b33;box-shadow:inset 4px 0 #f59e0b;font-weight:600;"
_WAITING_STYLE = "background:#f59e0b22;"


class Line(NamedTuple):
    code: CodeType
    number: int  # 0 if no line of this function is highlighted


class Pause(NamedTuple):
    """Where a pattern stood at one `yield`, and what its variables were."""

    lines: tuple[Line, ...]  # the outermost generator's first, then one for each `yield from`
    has_returned: bool = False
    variables: Summaries = MappingProxyType({})


@dataclass(frozen=True, repr=False)
class Code:
    """A listing of the innermost generator, followed by each caller that waits for it."""

    pause: Pause
    before: Summaries = field(default_factory=dict)  # the variables at the previous event

    def _repr_html_(self) -> str:
        return self.listing() + self.variables()

    def variables(self) -> str:
        return variables_html(self.pause.variables, self.before)

    def listing(self, around: int = 0) -> str:
        """Draw the code. With `around`, show only that many lines on each side of the pause."""
        parts = []
        line_count = 0
        for depth, line in enumerate(reversed(self.pause.lines)):
            is_caller = depth > 0
            first_number, text = _source(line.code)
            rows = list(enumerate(_coloured_rows(text), first_number))
            line_count += len(rows)
            if is_caller and (around or line_count > MAX_LISTED_LINES):
                rows = [(number, row) for number, row in rows if number == line.number]
            elif around and line.number:
                rows = [(n, row) for n, row in rows if abs(n - line.number) <= around]
            html = "".join(_row(number, row, line, is_caller) for number, row in rows)
            parts.append(f"<div>{muted(self._caption(line, is_caller))}</div>")
            parts.append(preformatted(html, True, _KEEP_WORDS_WHOLE) if text else _no_source())
        return f'<div class="ak-code">{"".join(parts) or _no_source()}</div>'

    def __repr__(self) -> str:
        output = []
        for depth, line in enumerate(reversed(self.pause.lines)):
            is_caller = depth > 0
            output.append(self._caption(line, is_caller))
            first_number, text = _source(line.code)
            for number, row in enumerate(text.splitlines(), first_number):
                if number == line.number:
                    output.append(f"► {number:3} {row}".rstrip())
                elif not is_caller:
                    output.append(f"  {number:3} {row}".rstrip())
        return "\n".join(output)

    def _caption(self, line: Line, is_caller: bool) -> str:
        where = {"name": line.code.co_name, "file": _file_name(line.code), "line": line.number}
        if not line.number:
            return gettext("{name}() in {file}", **where)
        if self.pause.has_returned:
            return gettext("{name}() in {file} returned at line {line}", **where)
        if is_caller:
            return gettext("{name}() in {file} waits for it at line {line}", **where)
        return gettext("{name}() in {file} is paused at line {line}", **where)


def source(function: Any) -> Code:
    """Show the real source code of a function or a tool in a notebook."""
    # A Tool keeps its function in `function`, and a functools.partial in `func`.
    function = getattr(function, "function", None) or getattr(function, "func", function)
    code = getattr(inspect.unwrap(function), "__code__", None)
    return Code(Pause((Line(code, 0),) if code else ()))


def _row(number: int, row: str, line: Line, is_caller: bool) -> str:
    if number != line.number:
        arrow, style, attributes = " ", "", ""
    elif is_caller:
        arrow, style, attributes = "►", _WAITING_STYLE, ""
    else:
        arrow, style, attributes = "►", _PAUSED_STYLE, ' class="ak-lit" aria-current="step"'
    gutter = f'<span style="opacity:.8;user-select:none">{arrow}{number:3} </span>'
    indent = 7 + len(row) - len(row.lstrip())  # a long line wraps to the right of its own start
    style += f"display:block;padding-left:{indent}ch;text-indent:-{indent}ch"
    return f'<span{attributes} style="{style}">{gutter}{row}\n</span>'


def _no_source() -> str:
    return f"<div>{muted(gettext('The source code of this pattern is not available.'))}</div>"


def _file_name(code: CodeType) -> str:
    """Name the file without its folder, which might reveal whose computer this is."""
    path = Path(code.co_filename)
    is_a_cell = path.parent.name.startswith("ipykernel") or path.name.startswith("<")
    return gettext("your cell") if is_a_cell else path.name


def _source(code: CodeType) -> tuple[int, str]:
    """Return the number of a function's first line, and its source code."""
    return _cached_source(code.co_filename, code)


@lru_cache(maxsize=256)
def _cached_source(file: str, code: CodeType) -> tuple[int, str]:
    # `file` is part of the cache's key, because code objects from two files may compare equal.
    try:
        lines, first_number = inspect.getsourcelines(code)
    except (OSError, TypeError):
        return 0, ""
    return first_number, textwrap.dedent("".join(lines))


@lru_cache(maxsize=256)
def _coloured_rows(text: str) -> list[str]:
    """Return each line of Python code as HTML, with syntax highlighting."""
    from pygments.lexers.python import PythonLexer

    rows = [""]
    for token_type, token in PythonLexer(stripnl=False).get_tokens(text):
        colour = next((_TOKEN_COLOURS[name] for name in token_type if name in _TOKEN_COLOURS), "")
        first, *rest = [_coloured(piece, colour) for piece in token.split("\n")]
        rows[-1] += first
        rows += rest
    return rows[:-1] if text else []


def _coloured(text: str, colour: str) -> str:
    if not colour or not text.strip():
        return escape(text)
    # A mix with the page's text colour is readable on a light page and on a dark one.
    return f'<span style="color:color-mix(in srgb,{colour} 55%,currentColor)">{escape(text)}</span>'
