"""`agentkit gradebook`: update the marks from what the teacher has typed, without running code."""

import webbrowser
from argparse import Namespace
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Thread
from urllib.parse import quote

from agentkit.cli.running import ANSWERED, FAILED
from agentkit.cli.usage import UsageError, as_usage_error, exiting_on_signals, print_result, tell
from agentkit.core import Phrase
from agentkit.marking.gradebook.finding import default_gradebook
from agentkit.marking.gradebook.folder import (
    DEFAULT_SHEET,
    has_records,
    locked,
    records_folder,
    shown,
)
from agentkit.marking.gradebook.students import all_marks
from agentkit.marking.gradebook.summary import on_gradebook, summary_of
from agentkit.marking.gradebook.updating import take_typing, write_files


def gradebook(arguments: Namespace) -> int:
    path: Path = arguments.file or default_gradebook(DEFAULT_SHEET)
    if path.suffix.lower() != ".csv":  # The folder of records may be named in its place.
        path = path.resolve().with_name(f"{path.resolve().name}.csv")
    if not has_records(path):
        raise UsageError(
            Phrase(
                "There are no records of marking in {folder}. Run agentkit mark first, "
                "or name your gradebook, as in: agentkit gradebook class/gradebook.csv",
                folder=shown(records_folder(path)),
            )
        )
    is_written = _update(path, is_rewriting_all=True)
    with locked(path) as folder:
        with_questions = [lesson for lesson in folder.lessons.values() if lesson.questions]
    if with_questions and not arguments.no_page:
        try:
            _serve(path, with_questions[-1].name, arguments)
        finally:
            is_written = _update(path, is_rewriting_all=False)
    return ANSWERED if is_written else FAILED


def _update(path: Path, is_rewriting_all: bool) -> bool:
    """Update the files and say where they are. Return False if one could not be written."""
    with locked(path) as folder:
        take_typing(folder, tell)
        if is_rewriting_all:
            for lesson in folder.lessons.values():
                lesson.sheet.is_outdated = True
        is_written = write_files(folder, tell)
        for name, lesson_marks in all_marks(folder).items():
            lesson = folder.lessons[name]
            print_result(summary_of(folder, lesson, lesson_marks, folder.sheets_of(lesson)[0]))
        print_result(on_gradebook(folder))
    return is_written


def _serve(path: Path, lesson: str, arguments: Namespace) -> None:
    from agentkit.marking.gradebook.serving import marking_app
    from agentkit.server.app import listen, server_for

    app, secret = marking_app(path, cache(tell))  # The cache shows each message only once.
    with as_usage_error():
        listener = listen("127.0.0.1", arguments.port or 0)
    url = f"http://127.0.0.1:{listener.getsockname()[1]}{secret}/{quote(lesson)}"
    with listener, exiting_on_signals(), suppress(KeyboardInterrupt):
        print_result(Phrase("Mark the written answers at {url} and then press Ctrl-C.", url=url))
        if not arguments.no_browser:
            Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server_for(app).run([listener])
