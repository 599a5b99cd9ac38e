"""The sheet of marks, and a page of feedback for each file."""

import re
from collections.abc import Sequence
from pathlib import Path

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


def write_results(sheet: Path, lesson: Lesson, all_marked: Sequence[Marks]) -> None:
    rows: list[list[object]] = [["file", *lesson.exercises, "total", "remarks", "feedback"]]
    taken: set[str] = set()
    for marked in all_marked:
        page = feedback_folder(sheet) / _page_name(marked.submission.name, taken)
        write_atomically(page, _feedback(lesson, marked))
        marks = [int(bool(each)) for each in marked.verdicts.values()]
        marks_or_blanks = [*marks, marked.total] if marks else [""] * (len(lesson.exercises) + 1)
        rows.append([marked.submission.name, *marks_or_blanks, " ".join(marked.remarks), page.name])
    if sheet.exists():  # the teacher may have written in it
        sheet.replace(earlier_sheet(sheet))
    write_atomically(sheet, as_csv(rows))


def _page_name(file: str, taken: set[str]) -> str:
    """Safe on every system, and unlike any other, even where capitals do not count."""
    stem = re.sub(r"[^\w-]+", "_", printable(file).removesuffix(".ipynb"))[:MAX_NAME_LENGTH]
    name, number = f"{stem}-feedback.html", 1
    while name.lower() in taken:
        name = f"{stem}-feedback-{(number := number + 1)}.html"
    taken.add(name.lower())
    return name


def _feedback(lesson: Lesson, marked: Marks) -> str:
    """In the language of the notebook that the student worked in."""
    is_chinese = re.search(r"set_language\(.zh", "\n".join(marked.submission.code))
    language = (
        "zh" if is_chinese or (not marked.submission.code and _is_in_chinese(marked)) else "en"
    )
    with in_language(language):
        score = gettext("Not marked.")
        if marked.verdicts:
            score = gettext(
                "Passed: {passed} of {all}", passed=marked.total, all=len(marked.verdicts)
            )
        parts = [f"<p>{escape(lesson.path.stem)} · <b>{escape(score)}</b></p>"]
        parts += [alert(translate(remark)) for remark in marked.remarks]
        for name, verdict in marked.verdicts.items():
            parts += [f'<h2 style="font-size:1em">{escape(name)}</h2>', verdict._repr_html_()]
    return PAGE.format(language=language, title=escape(marked.submission.name), body="".join(parts))


def _is_in_chinese(marked: Marks) -> bool:
    return bool(re.search("[\u4e00-\u9fff]", marked.submission.name))
