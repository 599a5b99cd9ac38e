"""The `agentkit mark` command."""

from argparse import Namespace
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from agentkit.cli.running import FAILED
from agentkit.cli.usage import exiting_on_signals, print_result, tell
from agentkit.core.phrase import Phrase, message_of
from agentkit.host.textfiles import FileError
from agentkit.lessons.checking import DEFAULT_SEED
from agentkit.marking.execution import Setup
from agentkit.marking.gradebook import (
    check_writable,
    default_gradebook,
    open_lesson,
    refuse_another_class,
    result_paths,
)
from agentkit.marking.gradebook.book import Book
from agentkit.marking.hand_ins.submissions import Submission, read_submissions
from agentkit.marking.launchers import NoSandbox, Sandbox
from agentkit.marking.lesson import Lesson, find_lesson, recognise_lesson, without_other_notebooks
from agentkit.marking.lesson_files import LessonFiles
from agentkit.marking.marker import Marker
from agentkit.marking.rehearsal import refuse_unless_for_the_sandbox
from agentkit.marking.worker import Launcher, Limits
from agentkit.wasm.downloads import DownloadError, is_fetched
from agentkit.wasm.runtime import runtime_pins

NO_SANDBOX = Phrase(
    "With --no-sandbox, the students' code runs on this computer with your rights. "
    "It can read, change and delete your files."
)
FIRST_USE = Phrase(
    "Marking runs each notebook in a sandbox, which is now downloaded (about {megabytes} MB). "
    "After this, marking works with no network."
)
SANDBOX_MEGABYTES = 80
INTERRUPTED = Phrase(
    "Stopped. The marks that were made are saved, and the same command goes on with the rest."
)


def mark(arguments: Namespace) -> int:
    """Mark handed-in notebooks, and add the marks to the gradebook."""
    sheet = arguments.out.resolve()
    gradebook = (arguments.gradebook or default_gradebook(sheet)).resolve()
    check_writable(sheet, gradebook)
    results = result_paths(sheet, gradebook)
    lesson, submissions = _read_hand_ins(arguments, results)
    if not arguments.gradebook:
        refuse_another_class(sheet, gradebook, submissions)

    source = arguments.folder.resolve()
    private_checks = arguments.checks.resolve() if arguments.checks else None
    never = results if lesson.course_folder.is_relative_to(source) else [*results, source]
    files = LessonFiles.of(lesson, private_checks, never)
    limits = Limits(arguments.seconds, arguments.memory)
    with exiting_on_signals(), TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        launcher = _choose_launcher(arguments, lesson, Path(scratch))
        tell(Phrase("Trying your own copy of {lesson} first.", lesson=lesson.path.stem))
        marker = Marker(Setup(lesson, files, launcher, limits, arguments.seed or DEFAULT_SEED))
        for finding in marker.findings:
            tell(finding)
        try:
            with open_lesson(
                lesson, marker.scheme, sheet, gradebook, tell, arguments.name, submissions
            ) as book:
                _mark_all(marker, submissions, book)
        except KeyboardInterrupt:
            tell(INTERRUPTED)
            return FAILED
    print_result(book.summary())
    return 0 if book.is_written else FAILED


def _read_hand_ins(arguments: Namespace, results: list[Path]) -> tuple[Lesson, list[Submission]]:
    everything = read_submissions(arguments.folder, leave_out=results)
    if arguments.lesson:
        lesson = find_lesson(arguments.lesson)
    else:
        lesson = recognise_lesson(everything, arguments.folder.resolve())
    submissions = without_other_notebooks(lesson, everything)
    if count := len(everything) - len(submissions):
        template = Phrase(
            "Notebooks left out: {count}. They are other lessons or untouched copies, beside a "
            "notebook of the same student that is kept."
        )
        tell(Phrase(template, count=count))
    return lesson, submissions


def _choose_launcher(arguments: Namespace, lesson: Lesson, scratch: Path) -> Launcher:
    if arguments.no_sandbox:
        tell(NO_SANDBOX)
        return NoSandbox()
    refuse_unless_for_the_sandbox(lesson)
    if not is_fetched(runtime_pins()):
        tell(Phrase(FIRST_USE, megabytes=SANDBOX_MEGABYTES))
    try:
        return Sandbox(scratch / "runtime")
    except DownloadError as error:
        raise FileError(message_of(error)) from None


def _mark_all(marker: Marker, submissions: list[Submission], book: Book) -> None:
    waiting = []
    for submission in submissions:
        fingerprint = marker.fingerprint(submission)
        earlier = book.stored(submission, fingerprint)
        if earlier and earlier.exercises:  # One that got no marks at all is tried again.
            book.add(submission, fingerprint, earlier)
        else:
            waiting.append(submission)
    if count := len(submissions) - len(waiting):
        tell(Phrase("Hand-ins that are unchanged and already marked: {count}.", count=count))
    tell(Phrase("Hand-ins to mark: {count}.", count=len(waiting)))
    with closing(marker.mark_all(waiting)) as results:
        for submission, result in results:
            score = book.add(submission, marker.fingerprint(submission), result)
            remark = result.remarks[0] if result.remarks else ""
            tell(f"{score:>7}  {submission.name}  {remark}")
