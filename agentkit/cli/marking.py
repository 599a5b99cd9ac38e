"""`agentkit mark`."""

import secrets
from argparse import Namespace
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from agentkit.cli.usage import UsageError, ending_tidily, tell
from agentkit.views.terminal import printable

WARNING = "This runs the students' code on this computer, with your rights. It is no sandbox."


def mark(arguments: Namespace) -> int:
    """Mark handed-in notebooks. It runs their code on this computer, and is no sandbox."""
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
        each
        for each in read_submissions(arguments.folder)
        if not any((source / each.name).is_relative_to(result) for result in results)
    ]
    lesson = find_lesson(arguments.lesson) if arguments.lesson else recognise_lesson(submissions)
    checks = lesson.checks_file(arguments.checks)
    seed = arguments.seed or secrets.randbelow(10**6) + 1
    tell(f"{WARNING}\nMarking {len(submissions)} files as {lesson.path.stem}, with --seed {seed}.")

    private = [
        *results,
        *classmates_work(source, submissions),
        *teachers_files(lesson.path, checks),
    ]
    all_marked = []
    with ending_tidily(), TemporaryDirectory() as files:
        lesson.copy_files(Path(files), leaving=[source, *private])
        limits = Limits(arguments.seconds, arguments.memory)
        marker = Marker(lesson, checks, Path(files), private, seed, limits)
        with closing(marker.mark_all(submissions)) as in_turn:
            for marked in in_turn:
                all_marked.append(marked)
                score = f"{marked.total}/{len(lesson.exercises)}" if marked.verdicts else "-"
                tell(f"{score:>5}  {marked.submission.name}  {' '.join(marked.remarks[:1])}")
    write_results(sheet, lesson, all_marked)
    done = sum(bool(marked.verdicts) for marked in all_marked)
    where = (
        f"The marks are in {arguments.out}, and the feedback in {feedback_folder(arguments.out)}."
    )
    print(printable(f"{done} of {len(all_marked)} files were marked. {where}"))
    return 0


def _check_writable(sheet: Path) -> None:
    """Now, and not after the last notebook: Excel locks a file that it has open."""
    if sheet.suffix.lower() != ".csv":
        raise UsageError(f"--out must name a .csv file, not {sheet.name}.")
    sheet.parent.mkdir(parents=True, exist_ok=True)
    was_there = sheet.exists()
    sheet.open("ab").close()
    if not was_there:
        sheet.unlink()
