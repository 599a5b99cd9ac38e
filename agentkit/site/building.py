"""Build the whole site."""

from pathlib import Path

from agentkit.handout.course import Course
from agentkit.site.jupyter import write_jupyter
from agentkit.site.output import replacing
from agentkit.site.pages import write_pages


def build(course: Course, folder: Path) -> None:
    """Write the site into a folder. If that fails, an earlier site there stays as it was."""
    with replacing(folder) as site:
        write_jupyter(course, site)
        write_pages(course, site)
        (site / ".nojekyll").touch()  # or GitHub Pages hides each file whose name begins with _
