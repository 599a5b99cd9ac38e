"""The `agentkit mark` command."""

import secrets
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from agentkit.cli.usage import UsageError, exiting_on_signals, tell
from agentkit.core.phrase import Phrase
from agentkit.host.language import gettext, translate
from agentkit.views.markup import for_a_terminal

WARNING = Phrase(
    "This runs the students' code on this computer, with your rights. There is no sandbox."
)


def mark(arguments: Namespace) -> int:
    """Mark handed-in notebooks. It runs their code on this computer, with no sandbox."""
    from agentkit.marking.forbidden import classmates_work, teachers_files
    from agentkit.marking.kernel import Limits
    from agentkit.marking.lesson import find_lesson, recognise_lesson
    from agentkit.marking.marker import Marker
    from agentkit.marking.results import feedback_folder, result_paths, write_results
    from agentkit.marking.submissions import read_submissions

    source, sheet = arguments.folder.resolve(), arguments.out.resolve()
    _check_writable(sheet)
    results = result_paths(sheet)
    submissions = [
        submission
        for submission in read_submissions(arguments.folder)
        if not any((source / submission.name).is_relative_to(result) for result in results)
    ]
    if arguments.lesson:
        lesson = find_lesson(arguments.lesson)
    else:
        lesson = recognise_lesson(submissions, source)
    private_checks = arguments.checks.resolve() if arguments.checks else None
    lesson.try_checks(private_checks)
    seed = arguments.seed or secrets.randbelow(10**6) + 1
    tell(WARNING)
    tell(
        Phrase(
            "Marking {count} files as {lesson}, with --seed {seed}.",
            count=len(submissions),
            lesson=lesson.path.stem,
            seed=seed,
        )
    )

    forbidden = results + classmates_work(source, submissions)
    forbidden += teachers_files(lesson, private_checks)
    all_marks = []
    with exiting_on_signals(), TemporaryDirectory() as files:
        lesson.copy_files(Path(files), leave_out=[source, *forbidden])
        limits = Limits(arguments.seconds, arguments.memory)
        marker = Marker(lesson, private_checks, Path(files), forbidden, seed, limits)
        with closing(marker.mark_all(submissions)) as marks_in_order:
            for marks in marks_in_order:
                all_marks.append(marks)
                score = f"{marks.total}/{len(lesson.exercises)}" if marks.verdicts else "-"
                remark = translate(marks.remarks[0]) if marks.remarks else ""
                tell(f"{score:>5}  {marks.submission.name}  {remark}")
    write_results(sheet, lesson, all_marks)
    summary = gettext(
        "{marked} of {count} files were marked. "
        "The marks are in {sheet}, and the feedback in {folder}.",
        marked=len([marks for marks in all_marks if marks.verdicts]),
        count=len(all_marks),
        sheet=arguments.out,
        folder=feedback_folder(arguments.out),
    )
    print(for_a_terminal(summary))
    return 0


def _check_writable(sheet: Path) -> None:
    """Fail now, and not after the last notebook. Excel locks a file that it has open."""
    if sheet.suffix.lower() != ".csv":
        raise UsageError(Phrase("--out must name a .csv file, not {name}.", name=sheet.name))
    sheet.parent.mkdir(parents=True, exist_ok=True)
    was_there = sheet.exists()
    sheet.open("ab").close()
    if not was_there:
        sheet.unlink()
