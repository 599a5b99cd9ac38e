"""The part of a course's folder that a site publishes."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath


@dataclass(frozen=True)
class Course:
    folder: Path
    files: list[PurePosixPath]  # sorted, and relative to the folder
    left_out: dict[str, list[str]] = field(default_factory=dict)  # names, under each reason

    @property
    def notebooks(self) -> list[PurePosixPath]:
        return [file for file in self.files if file.suffix == ".ipynb"]
