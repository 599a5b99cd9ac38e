"""Keep the site that a class serves up to date, in the data folder."""

import hashlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from agentkit.cli.usage import UsageError, tell, tell_error
from agentkit.core import Phrase
from agentkit.host.textfiles import FileError
from agentkit.settings import Settings

if TYPE_CHECKING:
    from agentkit.classroom.course_site import CourseSite
    from agentkit.handout.course import Course

PACKAGE = Path(__file__).parents[1]


def class_site(course_folder: Path | None) -> "CourseSite":
    """Return the site of a teacher's course, or of ours. The class has it built once it is open."""
    from agentkit.classroom.course_site import CourseSite
    from agentkit.lessons.course import NOTEBOOKS
    from agentkit.site.serving import static_files
    from agentkit.storage.replies import digest

    if course_folder and not course_folder.is_dir():
        raise UsageError(Phrase("There is no folder {path}.", path=course_folder))
    name = digest(str(course_folder.resolve())) if course_folder else "agentkit"
    folder = Settings().home / "sites" / name
    return CourseSite(static_files(folder), partial(_update, course_folder or NOTEBOOKS, folder))


def _update(course_folder: Path, folder: Path) -> bool:
    """Build the site if it is missing or out of date. Return whether there is one to serve."""
    from filelock import FileLock

    from agentkit.handout.selecting import select
    from agentkit.wasm.downloads import DownloadError

    try:
        course = select(course_folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):  # a class on another port may be building it
            _build_if_stale(course, folder)
    except DownloadError as error:
        tell_error(error)
        if (folder / "index.html").is_file():
            tell(Phrase("The notebooks could not be updated, so the class has the earlier ones."))
            return True
        tell(
            Phrase(
                "The class has no notebooks, because preparing them needs the internet once. "
                "Start the class again where there is internet. Everything else works now."
            )
        )
        return False
    except (FileError, OSError) as error:
        tell_error(error)
        tell(Phrase("The class has no notebooks. Everything else works now."))
        return False
    return True


def _build_if_stale(course: "Course", folder: Path) -> None:
    from agentkit.handout.survey import SOLUTIONS
    from agentkit.site.building import build
    from agentkit.site.output import built_files

    stamp = folder.with_suffix(".sources")
    sources = _digest_of_sources(course)
    files = built_files(folder)
    is_whole = bool(files) and all(file.is_file() for file in files)
    if is_whole and stamp.is_file() and stamp.read_bytes() == sources:
        return
    tell(Phrase("The notebooks are being prepared. The class can begin meanwhile."))
    build(course, folder)
    stamp.write_bytes(sources)
    for reason, names in course.left_out.items():
        if reason != SOLUTIONS:  # that reason names an option which a class does not have
            tell(Phrase("Not served ({reason}): {names}", reason=reason, names=", ".join(names)))
    tell(Phrase("The notebooks are ready, without solutions. They need no internet from now on."))


def _digest_of_sources(course: "Course") -> bytes:
    """Hash all that the site is made from, which is the course and agentkit itself."""
    files = {f"course/{file}": course.folder / file for file in course.files}
    for path in PACKAGE.rglob("*"):
        if path.is_file() and "__pycache__" not in path.parts:
            files[path.relative_to(PACKAGE).as_posix()] = path
    digest = hashlib.sha256()
    for name, path in sorted(files.items()):
        digest.update(ascii(name).encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest().encode()
