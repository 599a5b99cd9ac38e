"""What a visitor has typed or chosen in the page's boxes, kept so that a reload loses nothing."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Draft:
    """The browser is sent `value` only when `occasion` changes, or it would undo new typing."""

    value: Any = field(repr=False)
    revision: object


class Drafts:
    def __init__(self) -> None:
        self._drafts: dict[str, Draft] = {}
        self._fillings = 0

    def __getitem__(self, box: str) -> Any:
        return self.of(box).value

    def of(self, box: str) -> Draft:
        return self._drafts.get(box) or Draft("", None)

    def set(self, box: str, value: Any) -> None:
        self._drafts[box] = Draft(value, self.of(box).revision)

    def fill(self, box: str, value: Any) -> None:
        self._fillings += 1
        self._drafts[box] = Draft(value, self._fillings)

    def suggest(self, box: str, value: Any, about: object = None) -> Draft:
        """What the visitor put there stays, until there is something else to suggest."""
        if self.of(box).revision != (value, about):
            self._drafts[box] = Draft(value, (value, about))
        return self._drafts[box]
