"""How students get in: the address and code on the projector, and the form for joining."""

import io
from functools import cache

from agentkit.classroom.classroom import MAX_NAME_CHARS, Classroom
from agentkit.classroom.course_site import DOWNLOAD_YOUR_WORK, NOTEBOOKS, CourseSite
from agentkit.core import Phrase
from agentkit.host.language import gettext, in_language, translate
from agentkit.models.browser.class_calls import SITE_PATH
from agentkit.views.markup import escape, muted

PRIVACY_NOTICE = Phrase(
    "Your teacher can see your name, your votes and your runs, and may show a run to the class."
)
REMOVED = Phrase("Your teacher has removed you from this class.")
NEEDS_COOKIES = Phrase("Allow cookies for this page, and then press Join again.")
_JOIN_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>agentkit</title>
<style>:root {{ color-scheme: light dark; font: 20px system-ui, sans-serif }}
form {{ max-width: 16em; margin: 5vh auto; display: grid; gap: .6em }}
input, button {{ font: inherit; padding: .5em; min-width: 0; border-radius: 8px }}
input {{ border: 1px solid #8888 }} small {{ font-size: .75em }}
button {{ border: 0; background: #4f46e5; color: white; font-weight: 700 }}</style>
<form action="/"><b>agentkit</b><div role="alert">{problem}</div>
<input type="hidden" name="form" value="1">
<label for="code">{code_label}</label>
<input id="code" name="code" value="{code}" autocapitalize="characters" autocomplete="off" required>
<label for="name">{name_label}</label>
<input id="name" name="name" value="{name}" maxlength="{limit}" autocomplete="nickname" required>
<button>{join}</button><small>{notice}</small>{course}</form></html>"""
_NOT_READY_PAGE = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>agentkit</title>
<meta http-equiv="refresh" content="5">
<style>:root {{ color-scheme: light dark; font: 20px system-ui, sans-serif }}
body {{ max-width: 24em; margin: 5vh auto; padding: 0 1em }}</style>
<p role="status">{problem}</p><a href="/">← agentkit</a></html>"""


def in_both_languages(message: str) -> str:
    """Give a Phrase in English and in Chinese, for a reader whose language is not known."""
    with in_language("zh"):
        return f"{message} {translate(message)}"


def join_page(classroom: Classroom, problem: str = "", code: str = "", name: str = "") -> str:
    """Return the form for joining, with what went wrong last time and what was typed then."""
    return _JOIN_PAGE.format(
        code_label=escape(in_both_languages(Phrase("Class code"))),
        name_label=escape(in_both_languages(Phrase("Name or nickname"))),
        join=escape(in_both_languages(Phrase("Join"))),
        notice=escape(in_both_languages(PRIVACY_NOTICE)),
        problem=escape(in_both_languages(problem)),
        code=escape(code[:MAX_NAME_CHARS]),
        name=escape(name[:MAX_NAME_CHARS]),
        limit=MAX_NAME_CHARS,
        course=_about_the_notebooks() if classroom.course_site else "",
    )


def _about_the_notebooks() -> str:
    link = f'<a href="{SITE_PATH}" target="_blank">{escape(in_both_languages(NOTEBOOKS))}</a>'
    return f"{link}<small>{escape(in_both_languages(DOWNLOAD_YOUR_WORK))}</small>"


def course_link(classroom: Classroom) -> str:
    """Return a link to the notebooks for the end of a line, if the class serves them."""
    if not classroom.course_site:
        return ""
    return f' · <a class="ak-course" href="{SITE_PATH}" target="_blank">{translate(NOTEBOOKS)}</a>'


def not_ready_page(site: CourseSite) -> str:
    """Return the page that is shown in place of the notebooks. It reloads until they are ready."""
    return _NOT_READY_PAGE.format(problem=escape(in_both_languages(site.problem)))


def invitation(classroom: Classroom) -> str:
    """Return the address, the code and a QR code for both, as HTML for the projector."""
    if not classroom.is_open:
        return f'<div class="ak-invitation"><b>{gettext("Closed to new students")}</b></div>'
    first, *others = classroom.addresses
    alternatives = ""
    if others:
        alternatives = gettext("If that does not open, try: {others}", others=", ".join(others))
    return (
        f'<div class="ak-invitation">{_qr_code(classroom.join_link())}<div>{gettext("Open")}'
        f'<b id="join-address">{escape(first)}</b>{gettext("and type the code")}'
        f'<b id="join-code">{classroom.code}</b></div></div>{muted(alternatives)}'
    )


@cache
def _qr_code(link: str) -> str:
    import segno  # a browser, which imports this module with the page, does not have it

    picture = io.BytesIO()
    options = {"xmldecl": False, "svgns": False, "omitsize": True, "light": "white"}
    segno.make_qr(link).save(picture, kind="svg", title=link, **options)
    return picture.getvalue().decode()
