"""The page on which a notebook or a Markdown file is read."""

from urllib.parse import quote

from agentkit.handout.course import Course
from agentkit.host.language import gettext
from agentkit.lessons.course import NOTEBOOKS
from agentkit.site.pages.cells import cells_html
from agentkit.site.pages.contents import Contents
from agentkit.site.pages.documents import Document
from agentkit.site.pages.layout import other_language, render
from agentkit.site.pages.links import Links, way_to_top
from agentkit.site.paths import COURSE_FILES, FRONT_PAGES, reading_page


def lesson_page(
    document: Document, course: Course, contents: dict[str, Contents], links: Links
) -> str:
    page = reading_page(document.file)
    twin = contents[other_language()].versions[document.original]
    previous, following = _neighbours(document, contents)
    return render(
        "lesson.html",
        page,
        FRONT_PAGES[other_language()] if twin is document else reading_page(twin.file),
        document.file.parent,
        document=document,
        has_heading=any(part.find("h1") for part in document.prose.values()),
        cells=cells_html(document, links),
        download=way_to_top(page) + quote(f"{COURSE_FILES}/{document.file}"),
        previous=previous,
        following=following,
        words=_words(document, course),
    )


def _neighbours(
    document: Document, contents: dict[str, Contents]
) -> tuple[Document | None, Document | None]:
    """Return the documents before and after this one, in the reading order of its language."""
    order = contents[document.language].reading_order
    names = [each.original for each in order]
    if document.original not in names:
        return None, None
    index = names.index(document.original)
    padded = [None, *order, None]
    return padded[index], padded[index + 2]


def _how_to_run(document: Document, course: Course) -> str:
    if course.folder.resolve() == NOTEBOOKS.resolve():
        return gettext(
            'You can read it here. To run it, install agentkit on a computer, run "agentkit lab", '
            "and open {file}.",
            file=str(document.file),
        )
    return gettext(
        "You can read it here. To run it, install agentkit on a computer, and get the course's "
        'folder from your teacher. Run "jupyter lab" in that folder, and open {file}.',
        file=str(document.file),
    )


def _words(document: Document, course: Course) -> dict[str, str]:
    return {
        "run": gettext("Run this notebook"),
        "running": gettext(
            "This page shows saved outputs. The notebook runs in your browser, "
            "and your work is kept only there."
        ),
        "installing": _how_to_run(document, course),
        "download": gettext("Download the notebook"),
        "lessons": gettext("Lessons"),
        "previous": gettext("Previous"),
        "next": gettext("Next"),
    }
