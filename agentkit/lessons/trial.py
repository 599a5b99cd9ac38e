"""One application of a check to a student's work, and what it leaves for the verdict."""

from contextvars import ContextVar
from dataclasses import dataclass, field

from agentkit.core.phrase import Phrase, join_phrases
from agentkit.lessons.inputs import Inputs
from agentkit.run import Run
from agentkit.views.markup import shorten

MAX_VALUE_LENGTH = 80
MAX_CHANGES = 6
OTHER_VALUES = Phrase(
    "Your code passed with the check's first values, but it must work with others too. "
    "This time, the check used:"
)


@dataclass
class Trial:
    inputs: Inputs | None  # None if `vary` is to change nothing
    run: Run | None = None  # the latest run that the check played, for the student to see
    changes: list[Phrase] = field(default_factory=list)

    def note_change(self, shown: object, value: object) -> None:
        """Describe a value at once, since the student's code may go on to change it."""
        old, new = (shorten(repr(each), MAX_VALUE_LENGTH) for each in (shown, value))
        change = Phrase("{new} (at first it was {old})", new=new, old=old)
        if value is not shown and change not in self.changes:
            self.changes.append(change)

    def describe_changes(self) -> Phrase:
        """Say how this trial differs from the first."""
        lines: list[str] = [*self.changes[:MAX_CHANGES]]
        if len(self.changes) > MAX_CHANGES:
            lines.append(Phrase("and {count} more", count=len(self.changes) - MAX_CHANGES))
        return join_phrases([OTHER_VALUES, *lines], "\n  - ")


current_trial: ContextVar[Trial | None] = ContextVar("trial", default=None)
