"""The site's ordinary pages, which need no Python: the front pages, and a page for each lesson."""

from pathlib import Path

from agentkit.handout.course import Course
from agentkit.host.language import in_language
from agentkit.site.pages.contents import contents_in
from agentkit.site.pages.documents import read_documents
from agentkit.site.pages.front_page import front_page
from agentkit.site.pages.lesson_page import lesson_page
from agentkit.site.pages.links import Links
from agentkit.site.paths import FRONT_PAGES, reading_page


def write_pages(course: Course, site: Path) -> None:
    """Write both front pages, and a reading page for each notebook and Markdown file."""
    documents = read_documents(course)
    links = Links(course, documents)
    contents = {language: contents_in(language, documents) for language in FRONT_PAGES}
    for language, path in FRONT_PAGES.items():
        with in_language(language):
            _write(site / path, front_page(contents[language]))
    for document in documents.values():
        with in_language(document.language):
            page = lesson_page(document, course, contents, links)
        _write(site / reading_page(document.file), page)


def _write(path: Path, html: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    # With other line ends, a script would no longer match its hash in the page's policy.
    path.write_text(html, "utf-8", errors="replace", newline="\n")
