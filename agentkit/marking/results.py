"""Write the sheet of marks, and a page of feedback for each submission."""

import re
from collections.abc import Sequence
from pathlib import Path

from agentkit.core.phrase import join_phrases
from agentkit.host.atomic import write_atomically
from agentkit.host.language import gettext, in_language, translate
from agentkit.marking.lesson import Lesson
from agentkit.marking.marker import Marks
from agentkit.views.markup import alert, escape, printable
from agentkit.views.spreadsheet import as_csv

MAX_NAME_LENGTH = 60  # characters, each of which may take three bytes
PAGE = """<!doctype html>
<html lang="{language}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<body style="font-family:sans-serif;max-width:50em;margin:2em auto;padding:0 1em;\
overflow-wrap:anywhere"><main><h1 style="font-size:1.4em">{title}</h1>{body}</main></body></html>
"""


def feedback_folder(sheet: Path) -> Path:
    return sheet.with_name(f"{sheet.stem}-feedback")


def earlier_sheet(sheet: Path) -> Path:
    return sheet.with_name(f"{sheet.stem}-earlier{sheet.suffix}")


def result_paths(sheet: Path) -> list[Path]:
    return [sheet, earlier_sheet(sheet), feedback_folder(sheet)]


def write_results(sheet: Path, lesson: Lesson, all_marks: Sequence[Marks]) -> None:
    rows: list[list[object]] = [["file", *lesson.exercises, "total", "remarks", "feedback"]]
    taken_names: set[str] = set()
    for marks in all_marks:
        page = feedback_folder(sheet) / _page_name(marks.submission.name, taken_names)
        write_atomically(page, _feedback(lesson, marks))
        scores: list[object] = [""] * (len(lesson.exercises) + 1)
        if marks.verdicts:
            scores = [*(1 if verdict else 0 for verdict in marks.verdicts.values()), marks.total]
        remarks = translate(join_phrases(marks.remarks))
        rows.append([marks.submission.name, *scores, remarks, page.name])
    if sheet.exists():  # The teacher may have written notes in it.
        sheet.replace(earlier_sheet(sheet))
    write_atomically(sheet, as_csv(rows))


def _page_name(file: str, taken: set[str]) -> str:
    """Return a name that is safe on every system, and unique even where capitals do not count."""
    stem = re.sub(r"[^\w-]+", "_", printable(file).removesuffix(".ipynb"))[:MAX_NAME_LENGTH]
    name = f"{stem}-feedback.html"
    number = 1
    while name.lower() in taken:
        number += 1
        name = f"{stem}-feedback-{number}.html"
    taken.add(name.lower())
    return name


def _feedback(lesson: Lesson, marks: Marks) -> str:
    """Return a student's page of feedback, in the language of their notebook."""
    language = marks.submission.language
    with in_language(language):
        score = gettext("Not marked.")
        if marks.verdicts:
            score = gettext(
                "Passed: {passed} of {all}", passed=marks.total, all=len(marks.verdicts)
            )
        parts = [f"<p>{escape(lesson.path.stem)} · <b>{escape(score)}</b></p>"]
        parts += [alert(translate(remark)) for remark in marks.remarks]
        for name, verdict in marks.verdicts.items():
            parts += [f'<h2 style="font-size:1em">{escape(name)}</h2>', verdict._repr_html_()]
    return PAGE.format(language=language, title=escape(marks.submission.name), body="".join(parts))
