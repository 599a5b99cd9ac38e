"""What students see before they are in: the address and code to project, and the join form."""

import io
from functools import cache

import segno

from agentkit.host.language import chinese, say
from agentkit.page.classroom import Classroom
from agentkit.views.markup import escape, muted

_JOIN_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>agentkit</title>
<style>:root {{ color-scheme: light dark; font: 20px system-ui, sans-serif }}
form {{ max-width: 16em; margin: 15vh auto; display: grid; gap: .7em }}
input, button {{ font: inherit; padding: .5em; min-width: 0 }}</style>
<form action="/"><b>agentkit</b><label for="code">{label}</label>
<input id="code" name="code" autocapitalize="characters" autocomplete="off" autofocus required>
<button>{join}</button><div role="alert">{problem}</div></form></html>"""


def join_page(problem: str = "") -> str:
    def in_both(english: str) -> str:
        return escape(f"{english} {chinese().get(english, '')}")

    return _JOIN_PAGE.format(
        label=in_both("Class code"), join=in_both("Join"), problem=in_both(problem)
    )


def invitation(room: Classroom) -> str:
    first, *others = room.addresses
    also = say("If that does not open, try: {others}", others=", ".join(others)) if others else ""
    return (
        f'<div class="ak-invitation">{_qr_code(room.join_link())}<div>{say("Open")}'
        f'<b id="join-address">{escape(first)}</b>{say("and type the code")}'
        f'<b id="join-code">{room.code}</b></div></div>{muted(also)}'
    )


@cache
def _qr_code(link: str) -> str:
    picture = io.BytesIO()
    options = {"xmldecl": False, "svgns": False, "omitsize": True, "light": "white"}
    segno.make_qr(link).save(picture, kind="svg", title=link, **options)
    return picture.getvalue().decode()
