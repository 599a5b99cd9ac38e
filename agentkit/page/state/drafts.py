"""What a visitor has typed or chosen in the page's boxes, kept so that a reload loses nothing."""

from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any

from agentkit.core import Phrase

MAX_TYPED_CHARS = 200_000
MAX_SUBJECTS = 20  # for each box; the text that was typed longest ago is dropped first


@dataclass(frozen=True)
class Draft:
    """The contents of one box.

    The browser is sent the value only when the revision changes. Sending back what the visitor
    typed a moment ago would undo what they have typed since. The screen detects a change by
    comparing reprs, which is why the repr leaves the value out.
    """

    value: Any = field(repr=False)
    revision: str = ""


@dataclass
class _Box:
    draft: Draft
    subject: str = repr(None)  # what the box is about now, such as one tool call
    suggestion: object = None  # the latest one that was put in the box
    entered: dict[str, Any] = field(default_factory=dict)  # by the visitor, for each subject


class Drafts:
    def __init__(self, max_chars: int = MAX_TYPED_CHARS) -> None:
        self.max_chars = max_chars  # for one box
        self.id = token_hex(4)  # a browser that gets a new id sends its text again
        self._boxes: dict[str, _Box] = {}

    def __getitem__(self, name: str) -> Any:
        return self.of(name).value

    def of(self, name: str) -> Draft:
        return self._box(name).draft

    def set(self, name: str, value: Any) -> None:
        """Store what the visitor has entered. The browser already shows it."""
        box = self._box(name)
        box.draft = Draft(value, box.draft.revision)
        box.entered.pop(box.subject, None)
        if value not in ("", box.suggestion):
            box.entered[box.subject] = value
        if len(box.entered) > MAX_SUBJECTS:
            del box.entered[next(iter(box.entered))]

    def fill(self, name: str, value: Any) -> None:
        """Replace the contents of a box, in the browser too."""
        self._box(name).draft = Draft(value, token_hex(4))

    def suggest(self, name: str, value: Any, subject: object = None) -> Draft:
        """Put a suggestion in a box, unless the visitor has entered something of their own.

        What they entered stays with its subject, and returns to the box when the subject does.
        """
        box = self._box(name)
        is_new_subject = repr(subject) != box.subject
        box.subject = repr(subject)
        if box.subject in box.entered:
            if is_new_subject:
                self.fill(name, box.entered[box.subject])
        elif is_new_subject or value != box.suggestion:
            self.fill(name, value)
        box.suggestion = value
        return box.draft

    def choice(self, name: str, default: Any, subject: object) -> Any:
        """Return what is chosen in a list. Unlike text, a choice ends when its subject changes."""
        box = self._box(name)
        if repr(subject) != box.subject:
            box.entered.clear()
        return self.suggest(name, default, subject).value

    def is_entered(self, name: str) -> bool:
        """Say whether the box holds the visitor's own text, and not a suggestion."""
        box = self._box(name)
        return box.subject in box.entered

    def hides_suggestion(self, name: str) -> bool:
        """Say whether the visitor has typed over a suggestion, or has deleted it."""
        box = self._box(name)
        return bool(box.suggestion) and box.draft.value != box.suggestion

    def discard(self, name: str) -> None:
        """Put the suggestion back, because the visitor has sent their text or given it up."""
        box = self._box(name)
        box.entered.pop(box.subject, None)
        self.fill(name, box.suggestion or "")

    def check_length(self, *values: object) -> None:
        """Refuse to use a text that is longer than a box allows."""
        if any(isinstance(text, str) and len(text) > self.max_chars for text in values):
            limit = f"{self.max_chars:,}"
            raise ValueError(
                Phrase("A box takes {limit} characters. Shorten the text.", limit=limit)
            )

    def _box(self, name: str) -> _Box:
        if name not in self._boxes:
            self._boxes[name] = _Box(Draft("", self.id))
        return self._boxes[name]
