"""Small pieces of HTML that show any text exactly as it was written.

The styles are inline, because notebooks remove style sheets.
"""

import html
import json
import re

MUTED = "opacity:.75;font-size:.85em"
_VERBATIM = (
    "white-space:pre-wrap;overflow-wrap:anywhere;word-break:normal;margin:2px 0;padding:0;"
    "background:none;border:0;color:inherit;font-size:1em;line-height:1.4;"
)
_LONGEST_WORD = 20  # characters; `shorten` cuts through a longer one
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Replace the characters that HTML and SVG cannot hold."""
    return _UNPRINTABLE.sub("\ufffd", str(text))


def for_a_terminal(text: str) -> str:
    """Escape control characters, so that no tool can move the cursor or clear the screen."""
    return _CONTROLS.sub(lambda match: repr(match[0])[1:-1], text.replace("\r\n", "\n"))


def shorten(text: str, max_chars: int) -> str:
    """Cut a long text, between two words if there is a space near the place of the cut."""
    if len(text) <= max_chars:
        return text
    space = text.rfind(" ", max(max_chars - _LONGEST_WORD, max_chars // 2), max_chars + 1)
    return f"{text[: space if space > 0 else max_chars]}…"


def escape(text: object) -> str:
    return html.escape(printable(text))


def verbatim(text: object, code: bool = False) -> str:
    return preformatted(escape(text), code)


def preformatted(markup: str, code: bool = False, style: str = "") -> str:
    """Put HTML in a <pre>. Anywhere else, Jupyter would typeset `$5 or $6` as mathematics."""
    font = "ui-monospace,Consolas,monospace;font-size:.9em" if code else "inherit"
    # A browser drops the first newline after <pre>. This one protects a newline in the text.
    return f'<pre style="{_VERBATIM}font-family:{font}{style}">\n{markup}</pre>'


def muted(text: object) -> str:
    return f'<span class="mathjax_ignore" style="{MUTED}">{escape(text)}</span>'


def heading(title: str, remark: str = "") -> str:
    return f'<div style="margin-top:6px"><b>{escape(title)}</b> {muted(remark)}</div>'


def alert(text: str) -> str:
    style = "border:1px solid #dc2626;border-radius:4px;padding:6px 10px"
    return f'<div role="alert" style="{style}">{verbatim(f"⚠ {text}")}</div>' if text else ""


def folded(summary: str, inside: str) -> str:
    style = f"cursor:pointer;display:list-item;{MUTED}"
    return f'<details><summary style="{style}">{escape(summary)}</summary>{inside}</details>'


def json_for_a_script_tag(data: object) -> str:
    """Return JSON without `</` and `<!`, with which a text could end the tag or keep it open."""
    return json.dumps(data).replace("</", "<\\/").replace("<!", "<\\u0021")
