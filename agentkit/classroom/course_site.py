"""The course's website, as a class serves it to a room that may have no internet."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from agentkit.core import Phrase

if TYPE_CHECKING:
    from starlette.types import ASGIApp

NOTEBOOKS = Phrase("Notebooks")
DOWNLOAD_YOUR_WORK = Phrase(
    "Download your notebooks before you leave. This browser keeps them under today's address, "
    "which may be different next time."
)
BEING_BUILT = Phrase("The notebooks are being prepared, and will be ready soon.")
NOT_BUILT = Phrase("The notebooks could not be prepared. The teacher's terminal says why.")


@dataclass
class CourseSite:
    files: "ASGIApp"
    build: Callable[[], bool]  # brings the files up to date, and says whether they can be served
    problem: str = BEING_BUILT  # why they cannot be served now

    def prepare(self) -> None:
        is_built = False
        try:
            is_built = self.build()
        finally:
            self.problem = "" if is_built else NOT_BUILT
