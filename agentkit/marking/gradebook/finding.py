"""Find the gradebook that a sheet belongs to, when the teacher names none."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from agentkit.core import Phrase
from agentkit.host.atomic import write_atomically
from agentkit.host.textfiles import FileError
from agentkit.marking.gradebook.folder import has_records, link_of, locked, quoted, shown
from agentkit.marking.gradebook.students import all_marks
from agentkit.marking.hand_ins.submissions import Submission

GRADEBOOK = "gradebook.csv"


def default_gradebook(sheet: Path) -> Path:
    """Return the sheet's last gradebook, or the one beside it or above it, or else a new one."""
    sheet = sheet.resolve()
    beside = sheet.with_name(GRADEBOOK)
    places = [beside, sheet.parent.parent / GRADEBOOK]
    with suppress(OSError, ValueError):
        places.insert(0, (sheet.parent / link_of(sheet).read_text("utf-8")).resolve())
    return next(filter(has_records, places), beside)


def remember_gradebook(sheet: Path, gradebook: Path) -> None:
    """Leave a link beside the sheet, since --gradebook may name a place that no search finds."""
    sheet, gradebook = sheet.resolve(), gradebook.resolve()
    if gradebook == sheet.with_name(GRADEBOOK):
        link_of(sheet).unlink(missing_ok=True)
    else:
        write_atomically(link_of(sheet), Path(os.path.relpath(gradebook, sheet.parent)).as_posix())


def refuse_another_class(sheet: Path, gradebook: Path, submissions: Sequence[Submission]) -> None:
    """Ask for --gradebook if the one that was found elsewhere has mostly other students."""
    beside = sheet.with_name(GRADEBOOK)
    if gradebook == beside:
        return
    with locked(gradebook) as folder:
        rows = [row for lesson_marks in all_marks(folder).values() for row in lesson_marks]
    known = {row.person for row in rows}
    as_found = {row.hand_in.student.casefold() for row in rows if row.hand_in}
    students = {each.student.casefold() for each in submissions if not each.is_anonymous}
    if len(students & (known | as_found)) < min(len(students), len(known)) / 2:
        raise FileError(
            Phrase(
                "Most of these students are not in {path}, so they may be another class. "
                "To add them to it, use --gradebook {found}. To keep them apart, use "
                "--gradebook {beside}.",
                path=shown(gradebook),
                found=quoted(gradebook),
                beside=quoted(beside),
            )
        )


def on_other_gradebooks(sheet: Path, gradebook: Path) -> Phrase | None:
    """Say how to use a neighbouring folder's gradebook in place of this new one."""
    sheet = sheet.resolve()
    for neighbour in sorted(sheet.parent.parent.glob("[!.]*/")):
        with suppress(OSError):  # The folder may be another user's.
            other = default_gradebook(neighbour / sheet.name)
            if other != gradebook and has_records(other):
                template = Phrase(
                    "This gradebook is new, and there is another in {path}. To have one for all "
                    "the lessons of a class, delete the new one and its folder, and mark again "
                    "with --gradebook {argument}."
                )
                return Phrase(template, path=shown(other), argument=quoted(other))
    return None
