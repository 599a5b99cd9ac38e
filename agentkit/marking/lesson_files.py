"""Pack the files that a notebook gets while it is marked: those that a site would publish."""

import base64
import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from agentkit.core.phrase import Phrase
from agentkit.handout.key_search import files_with_keys
from agentkit.handout.selecting import files_needed_by
from agentkit.host.textfiles import FileError
from agentkit.lessons.folder import CHECKS_FILE
from agentkit.marking.lesson import Lesson

MAX_BYTES = 200_000_000  # since every worker holds them in memory
COURSE, ELSEWHERE = Path("course"), Path("private")  # where the files lie in a worker


@dataclass(frozen=True)
class LessonFiles:
    """The files that a worker is sent, and where it finds the notebook's folder and the checks."""

    public: str  # a zip file, in Base64
    private: str  # the checks of --checks, which a worker gets only after the notebook's last cell
    folder: str
    checks: list[str]
    names: list[str]  # of the public files, for messages to the teacher
    checks_on_this_computer: Path

    @classmethod
    def of(
        cls, lesson: Lesson, private_checks: Path | None, never: Sequence[Path]
    ) -> "LessonFiles":
        """Choose the files. Those at or under the paths in `never` are left out in any case."""
        root = lesson.course_folder
        is_public = private_checks in lesson.checks
        hidden = [*never, private_checks] if private_checks and not is_public else never
        public = _without(files_needed_by(lesson.path, root), hidden)
        checks = [COURSE / path.relative_to(root) for path in lesson.checks]

        private_root, place, private = root, COURSE, []
        if private_checks:
            if not private_checks.exists():
                raise FileError(Phrase("There is no file {path}.", path=private_checks))
            if not private_checks.is_relative_to(root):
                private_root, place = private_checks.parent, ELSEWHERE
            private = _without(files_needed_by(private_checks, private_root), never)
            checks.append(place / private_checks.relative_to(private_root))
        return cls(
            public=_pack(public, root, COURSE),
            private=_pack(private, private_root, place),
            folder=(COURSE / lesson.path.parent.relative_to(root)).as_posix(),
            checks=[path.as_posix() for path in checks],
            names=[path.relative_to(root).as_posix() for path in public],
            checks_on_this_computer=private_checks or next(iter(lesson.checks), root / CHECKS_FILE),
        )


def _without(files: list[Path], hidden: Sequence[Path]) -> list[Path]:
    return [file for file in files if not any(map(file.is_relative_to, hidden))]


def _pack(files: list[Path], root: Path, place: Path) -> str:
    if sum(file.stat().st_size for file in files) > MAX_BYTES:
        template = Phrase("The lesson's files in {folder} have over {limit} bytes.")
        raise FileError(Phrase(template, folder=root, limit=f"{MAX_BYTES:,}"))
    if names := files_with_keys(root, files, []):
        template = Phrase(
            "Nothing was marked, because there seems to be a key in {files}, which every "
            "notebook could read. Keep it in .env instead."
        )
        raise FileError(Phrase(template, files=", ".join(names)))
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        for file in files:  # The entries have no date, so the same files give the same zip.
            name = (place / file.relative_to(root)).as_posix()
            archive.writestr(ZipInfo(name), file.read_bytes())
    return base64.b64encode(content.getvalue()).decode()
