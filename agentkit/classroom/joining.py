"""What students see before they are in: the address and code to project, and the join form."""

import io
from functools import cache

import segno

from agentkit.classroom.classroom import MAX_NAME_CHARS, Classroom
from agentkit.host.language import gettext, in_language
from agentkit.views.markup import escape, muted

SEEN_BY_THE_TEACHER = (
    "Your teacher can see your name, your votes and your runs, and may show a run to the class."
)
_JOIN_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>agentkit</title>
<style>:root {{ color-scheme: light dark; font: 20px system-ui, sans-serif }}
form {{ max-width: 16em; margin: 5vh auto; display: grid; gap: .6em }}
input, button {{ font: inherit; padding: .5em; min-width: 0 }}</style>
<form action="/"><b>agentkit</b><div role="alert">{problem}</div>
<label for="code">{code_label}</label>
<input id="code" name="code" value="{code}" autocapitalize="characters" autocomplete="off" required>
<label for="name">{name_label}</label>
<input id="name" name="name" value="{name}" maxlength="{most}" autocomplete="nickname" required>
<button>{join}</button><small>{notice}</small></form></html>"""


def join_page(problem: str = "", code: str = "", name: str = "") -> str:
    def in_both(english: str) -> str:
        with in_language("zh"):
            return escape(f"{english} {gettext(english)}")

    return _JOIN_PAGE.format(
        code_label=in_both("Class code"),
        name_label=in_both("Name or nickname"),
        join=in_both("Join"),
        notice=in_both(SEEN_BY_THE_TEACHER),
        problem=in_both(problem),
        code=escape(code[:MAX_NAME_CHARS]),
        name=escape(name[:MAX_NAME_CHARS]),
        most=MAX_NAME_CHARS,
    )


def invitation(classroom: Classroom) -> str:
    if not classroom.is_open:
        return f'<div class="ak-invitation"><b>{gettext("Closed to new students")}</b></div>'
    first, *others = classroom.addresses
    also = (
        gettext("If that does not open, try: {others}", others=", ".join(others)) if others else ""
    )
    return (
        f'<div class="ak-invitation">{_qr_code(classroom.join_link())}<div>{gettext("Open")}'
        f'<b id="join-address">{escape(first)}</b>{gettext("and type the code")}'
        f'<b id="join-code">{classroom.code}</b></div></div>{muted(also)}'
    )


@cache
def _qr_code(link: str) -> str:
    picture = io.BytesIO()
    options = {"xmldecl": False, "svgns": False, "omitsize": True, "light": "white"}
    segno.make_qr(link).save(picture, kind="svg", title=link, **options)
    return picture.getvalue().decode()
