"""What a visitor has typed or chosen in the page's boxes, kept so that a reload loses nothing."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Draft:
    """The contents of one box.

    The browser is sent the value only when the revision changes. Sending back what the visitor
    typed a moment ago would undo what they have typed since. The screen detects a change by
    comparing reprs, which is why the repr leaves the value out.
    """

    value: Any = field(repr=False)
    revision: object


class Drafts:
    def __init__(self) -> None:
        self._drafts: dict[str, Draft] = {}
        self._fill_count = 0

    def __getitem__(self, box: str) -> Any:
        return self.of(box).value

    def of(self, box: str) -> Draft:
        return self._drafts.get(box) or Draft("", None)

    def set(self, box: str, value: Any) -> None:
        """Store what the visitor has entered. The browser already shows it."""
        self._drafts[box] = Draft(value, self.of(box).revision)

    def fill(self, box: str, value: Any) -> None:
        """Replace the contents of a box, in the browser too."""
        self._fill_count += 1
        self._drafts[box] = Draft(value, self._fill_count)

    def suggest(self, box: str, value: Any, subject: object = None) -> Draft:
        """Suggest a value. The visitor's edits stay until the suggestion or its subject changes."""
        revision = (value, subject)
        if self.of(box).revision != revision:
            self._drafts[box] = Draft(value, revision)
        return self._drafts[box]
