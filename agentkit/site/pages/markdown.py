"""Markdown and source code as HTML. The result is not safe until `cleaning.py` has seen it."""

import re
from typing import Any

import mistune
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import TextLexer, get_lexer_by_name
from pygments.util import ClassNotFound

from agentkit.views.markup import escape

_FRONT_MATTER = re.compile(r"\A---\n(\w+:.*?\n)---\n", re.DOTALL)
_TEX_ENVIRONMENT = r"\\begin\{(?P<tex_name>[a-z*]+)\}[\s\S]*?\\end\{(?P=tex_name)\}"
_PLUGINS = ["table", "strikethrough", "url", "math"]


def markdown_html(text: str) -> str:
    # Jupyter lets Markdown hold HTML. `cleaning.py` decides which tags and addresses may stay.
    renderer = _Renderer(escape=False, allow_harmful_protocols=True)
    convert = mistune.create_markdown(renderer=renderer, plugins=_PLUGINS)
    convert.inline.register("environment", _TEX_ENVIRONMENT, _read_environment, before="escape")
    return str(convert(_FRONT_MATTER.sub(r"```yaml\n\1```\n", text)))


def code_html(code: str, language: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = TextLexer()
    lines = highlight(code, lexer, HtmlFormatter(nowrap=True)).rstrip("\n")
    return f'<pre class="code" tabindex="0"><code>{lines}</code></pre>'


def formula_html(tex: str) -> str:
    """Show a formula as it was written, so that Markdown does not take `*` and `_` for emphasis."""
    return f'<span class="formula">{escape(tex)}</span>'


def _read_environment(parser: object, match: re.Match[str], state: mistune.InlineState) -> int:
    """Read a formula such as `\\begin{align}`, which Jupyter accepts with no dollar signs."""
    state.append_token({"type": "inline_html", "raw": formula_html(match[0])})
    return match.end()


class _Renderer(mistune.HTMLRenderer):
    def block_code(self, code: str, info: str | None = None, **attributes: Any) -> str:
        words = (info or "").split()
        return code_html(code, words[0] if words else "text")

    def inline_math(self, text: str) -> str:
        return formula_html(f"${text}$")

    def block_math(self, text: str) -> str:
        return formula_html(f"$${text}$$")
