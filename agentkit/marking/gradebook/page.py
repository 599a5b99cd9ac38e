"""The frame and the small pieces of HTML that the feedback and the written answers share."""

from functools import cache
from pathlib import Path

import mistune

from agentkit.host.language import current_language, gettext
from agentkit.marking.gradebook.marks import Mark, plain
from agentkit.views.markup import alert, escape, printable, verbatim

# The pages show what students wrote, so they may load nothing and run no script.
NOTHING_BUT_STYLES = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'"
PAGE = """<!doctype html>
<html lang="{language}"><meta charset="utf-8"><meta name="generator" content="agentkit-gradebook">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>{style}</style>
<body><main><h1>{title}</h1>
{body}
</main></body></html>
"""


def page(title: str, parts: list[str], policy: str = NOTHING_BUT_STYLES) -> str:
    return PAGE.format(
        language=current_language(),
        policy=policy,
        title=escape(title),
        style=asset("page.css"),
        body="\n".join(filter(None, parts)),
    )


@cache
def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def heading(tag: str, title: str, points: str) -> str:
    return (
        f'<{tag}><span>{escape(title)}</span> <span class="points">{escape(points)}</span></{tag}>'
    )


def score(points: float | None, out_of: float) -> str:
    if points is None:
        return gettext("not marked yet, out of {most}", most=plain(out_of))
    return f"{plain(points)} / {plain(out_of)}"


def question_html(text: str) -> str:
    """Show the teacher's Markdown. Any HTML in it stays text."""
    return f'<div class="question">{mistune.markdown(printable(text), escape=True)}</div>'


def label(text: str) -> str:
    return f'<div class="label">{escape(text)}</div>'


def labelled(title: str, text: str, code: bool = False) -> str:
    """Show somebody's text exactly as it was written. Show nothing if there is none."""
    return f'{label(title)}<div class="box">{verbatim(text, code)}</div>' if text else ""


def on_earlier_answer(mark: Mark) -> str:
    if not mark.is_for_another_answer:
        return ""
    return alert(gettext("This mark was given to an earlier version of the answer."))
