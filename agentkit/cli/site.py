"""`agentkit site`: build a course as a static website, and show it on this computer."""

import socket
import webbrowser
from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from agentkit.cli.running import FAILED
from agentkit.cli.usage import (
    UsageError,
    as_usage_error,
    exiting_on_signals,
    print_result,
    tell,
    tell_error,
)
from agentkit.core import Phrase

if TYPE_CHECKING:
    from agentkit.handout.course import Course

# A browser keeps a student's work under the site's address, so the port never changes by itself.
DEFAULT_PORT = 7850
LOOPBACK = "127.0.0.1"
MAX_NAMES_SHOWN = 12


def site(arguments: Namespace) -> int:
    if not arguments.serve:
        if arguments.port or arguments.no_browser:
            raise UsageError(Phrase("--port and --no-browser need --serve."))
        return _build(arguments)

    from agentkit.server.app import listen

    with as_usage_error():  # A port that is in use is reported now, and not after the build.
        listener = listen(LOOPBACK, arguments.port or DEFAULT_PORT)
    with listener:
        return _build(arguments) or _serve(arguments.folder, listener, not arguments.no_browser)


def _build(arguments: Namespace) -> int:
    from agentkit.handout.selecting import select
    from agentkit.lessons.course import NOTEBOOKS
    from agentkit.site.building import build
    from agentkit.site.output import check_destination
    from agentkit.wasm.downloads import DownloadError

    folder = arguments.folder
    check_destination(folder)
    if arguments.course:
        source = arguments.course.absolute()
        tell(Phrase("Building a site from the course in {folder}.", folder=source))
    else:
        tell(Phrase("Building a site from agentkit's course. To publish your own, add --course."))
    course = select(arguments.course or NOTEBOOKS, arguments.solutions)
    try:
        with exiting_on_signals():
            build(course, folder)
    except DownloadError as error:
        tell_error(error)
        return FAILED
    _report(course, folder)
    if arguments.solutions:
        print_result(Phrase("Anybody who opens this site can read the solutions."))
    if not arguments.serve:
        print_result(
            Phrase(
                "To look at the site, run this command again with --serve. "
                "To publish it, copy everything in {folder} to any web host.",
                folder=folder,
            )
        )
    return 0


def _report(course: "Course", folder: Path) -> None:
    from agentkit.site.output import built_files, other_files

    size = sum(file.stat().st_size for file in built_files(folder))
    print_result(
        Phrase(
            "The site is in {folder}, and takes {size} MB. "
            "Published notebooks: {notebooks}. Other files of the course: {others}.",
            folder=folder,
            size=f"{size / 1e6:.0f}",
            notebooks=len(course.notebooks),
            others=len(course.files) - len(course.notebooks),
        )
    )
    # A teacher should see each data file that has been published, so this list is never cut.
    if data := [str(file) for file in course.files if file.suffix not in (".ipynb", ".py")]:
        print_result(
            Phrase("The published pages and data files are: {names}", names=", ".join(data))
        )
    if course.left_out:
        print_result(Phrase("These were left out:"))
    for reason, names in course.left_out.items():
        print_result(Phrase("- {reason}: {names}", reason=reason, names=_list_of(names)))
    if names := other_files(folder):
        print_result(
            Phrase(
                "These files in {folder} are not from the build, and were kept: {names}",
                folder=folder,
                names=_list_of(names),
            )
        )


def _list_of(names: list[str]) -> str:
    shown = ", ".join(names[:MAX_NAMES_SHOWN])
    if len(names) <= MAX_NAMES_SHOWN:
        return shown
    return Phrase("{names}, and {count} more", names=shown, count=len(names) - MAX_NAMES_SHOWN)


def _serve(folder: Path, listener: socket.socket, open_browser: bool) -> int:
    from agentkit.server.app import server_for
    from agentkit.site.serving import site_app

    url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    with suppress(KeyboardInterrupt):
        print_result(Phrase("Press Ctrl-C to stop. The site is at {url}", url=url))
        if open_browser:
            # A browser inside the terminal would not return until it had been served.
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server_for(site_app(folder)).run([listener])
    return 0
