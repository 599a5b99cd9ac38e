"""What the bar above a notebook needs to know."""

from typing import Any
from urllib.parse import quote

from agentkit.classroom.course_site import DOWNLOAD_YOUR_WORK
from agentkit.core import Phrase, join_phrases
from agentkit.handout.course import Course
from agentkit.host.language import LANGUAGES, in_language, translate
from agentkit.lessons.notebook_files import why_not_in_a_browser
from agentkit.site import paths
from agentkit.site.course_copy import EDITION_KEY

TEXTS = {
    "lessons": Phrase("All lessons"),
    "files": Phrase("Your files"),
    "download": Phrase("Download this notebook"),
    "stop": Phrase("Stop this cell"),
    "doesNotStop": Phrase(
        "This cell does not stop. If you restart Python, your notebook is kept, and you then run "
        "its cells again from the top."
    ),
    "restart": Phrase("Restart Python"),
    "close": Phrase("Close"),
    "starting": Phrase("Python is starting. You can read and type while you wait."),
    "kept": Phrase(
        "Your work is saved in this browser only. Download it to hand it in, or to keep it safe."
    ),
    "keptToday": DOWNLOAD_YOUR_WORK,
    "failed": Phrase(
        "Python could not start. Check your network, and reload the page. Your work is kept."
    ),
    "file": Phrase(
        "A notebook cannot run from a folder on disk. Put this site on a web host, or build it "
        "again with --serve."
    ),
    "bothKept": Phrase(
        "This was also changed in another tab. That version is in Your files, under this name:"
    ),
    "nameIsTaken": Phrase("Another file of yours has this name. Rename or delete that one first:"),
    "downloadFile": Phrase("Download this file"),
    "updated": Phrase(
        "The site has a newer edition of this lesson. This is your own copy, which may not match "
        "the new checks and recordings. If you open the new one, yours stays in Your files."
    ),
    "openNew": Phrase("Open the new lesson"),
}
READ_ONLY = Phrase("You can read it here. To run it, install agentkit and use `agentkit lab`.")


def tab_settings(course: Course, notebooks: dict[str, Any]) -> dict[str, object]:
    return {
        "frontPages": paths.FRONT_PAGES,
        "fileList": paths.FILE_LIST,
        "readingPages": {
            str(file): quote(paths.reading_page(file))
            for file in course.files
            if file.suffix == ".md"
        },
        "editionKey": EDITION_KEY,
        "editions": {name: each.metadata[EDITION_KEY] for name, each in notebooks.items()},
        "texts": {language: _texts_in(language, notebooks) for language in LANGUAGES},
    }


def _texts_in(language: str, notebooks: dict[str, Any]) -> dict[str, object]:
    with in_language(language):
        needs = {
            name: translate(join_phrases([reason, READ_ONLY]))
            for name, notebook in notebooks.items()
            if (reason := why_not_in_a_browser(notebook))
        }
        return {name: translate(text) for name, text in TEXTS.items()} | {"needs": needs}
