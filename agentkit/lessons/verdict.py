"""The result of a check, and how a notebook shows it."""

from dataclasses import dataclass
from typing import Literal

from agentkit.host.language import gettext, translate
from agentkit.run import Run
from agentkit.views.markup import folded, for_a_terminal, verbatim

Outcome = Literal["passed", "wrong", "not begun"]
MAX_CARDS = 100  # A run that never ends has thousands, which are not shown.
SYMBOLS = {"passed": "✓", "wrong": "✗", "not begun": "○"}
COLOURS = {"passed": "#2e9e44", "wrong": "#dc2626", "not begun": "#808a99"}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check, or of one part of it. It is true if the work passed."""

    outcome: Outcome
    text: str
    run: Run | None = None  # the run that failed, or else one that the check played
    expected: str = ""  # These two are set if the check compared two values.
    happened: str = ""
    error: BaseException | None = None  # the one with which the work crashed
    parts: tuple[tuple[str, "Verdict"], ...] = ()  # the name and the verdict of each part

    def __bool__(self) -> bool:
        return self.outcome == "passed"

    def __repr__(self) -> str:
        lines = [f"{SYMBOLS[self.outcome]} {translate(self.text)}"]
        if self.outcome == "wrong" and len(self.parts) > 1:
            lines += ["", gettext("The parts of this exercise:")]
            lines += [f"  {SYMBOLS[part.outcome]} {translate(name)}" for name, part in self.parts]
        return for_a_terminal("\n".join(lines))

    def _repr_html_(self) -> str:
        colour = COLOURS[self.outcome]
        style = f"border-left:4px solid {colour};background:{colour}18;padding:6px 10px"
        body = verbatim(repr(self))
        if self.run and 0 < len(self.run.events) <= MAX_CARDS:
            body += folded(gettext("See it run, on a scripted model"), self.run._repr_html_())
        return f'<div class="ak-verdict" style="{style}">{body}</div>'
