"""Where things are in a built site. Every path is relative to the site's top folder."""

from pathlib import PurePosixPath
from urllib.parse import quote

FRONT_PAGES = {"en": "index.html", "zh": "index.zh.html"}
JUPYTER = "jupyter"
COURSE_FILES = f"{JUPYTER}/files"  # each published file of the course, as it is
FILE_LIST = f"{JUPYTER}/tree/index.html"  # the course, with the work that this browser has kept


def reading_page(file: PurePosixPath) -> str:
    """Return the page on which a notebook or a Markdown file can be read."""
    return (
        f"lessons/{file}.html" if file.suffix == ".md" else f"lessons/{file.with_suffix('.html')}"
    )


def running_notebook(file: PurePosixPath) -> str:
    """Return the link that opens a notebook in JupyterLite."""
    return f"{JUPYTER}/notebooks/index.html?path={quote(str(file))}"


def file_list(folder: PurePosixPath) -> str:
    """Return the link that lists one of the course's folders."""
    return f"{FILE_LIST}?folder={quote(str(folder))}" if folder.parts else FILE_LIST
