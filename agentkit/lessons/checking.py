"""`check`: try a student's work, and say what is wrong. It never raises, so Run All goes on."""

import time
import traceback
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agentkit.core import PatternError
from agentkit.host.messages import translated
from agentkit.host.watchdog import watchdog
from agentkit.lessons.checks import CHECKS
from agentkit.lessons.checks.expecting import Wrong
from agentkit.views.markup import for_a_terminal, verbatim

_LOOKS = {"passed": ("✓", "#2e9e44"), "wrong": ("✗", "#dc2626"), "not begun": ("○", "#808a99")}
BUSY_SECONDS, MOST_SECONDS = 5.0, 60.0  # for a loop that computes, and for one that sleeps
_PACKAGE = Path(__file__).parents[1]


@dataclass(frozen=True, repr=False)
class Verdict:
    outcome: str  # "passed", "wrong" or "not begun"
    text: str

    def __bool__(self) -> bool:
        return self.outcome == "passed"

    def __repr__(self) -> str:
        return for_a_terminal(f"{_LOOKS[self.outcome][0]} {translated(self.text)}")

    def _repr_html_(self) -> str:
        colour = _LOOKS[self.outcome][1]
        style = f"border-left:4px solid {colour};background:{colour}18;padding:6px 10px"
        return f'<div class="ak-verdict" style="{style}">{verbatim(repr(self))}</div>'


def check(work: Any) -> Verdict:
    """The function's or the tool's name says which exercise it is."""
    name = getattr(work, "__name__", None) or getattr(work, "name", "")
    if name not in CHECKS:
        return Verdict(
            "wrong", "Pass the function itself, under the name that the exercise gave it."
        )
    deadline = time.monotonic() + MOST_SECONDS
    try:
        with watchdog(BUSY_SECONDS, lambda: time.monotonic() > deadline):
            CHECKS[name](work)
    except NotImplementedError:
        return Verdict(
            "not begun", f"{name} is not written yet. Replace its `raise` with your code."
        )
    except (Wrong, PatternError) as wrong:
        return Verdict("wrong", str(wrong))
    except Exception as error:
        return Verdict("wrong", f"{_place_of(error)}{type(error).__name__}: {error}")
    return Verdict("passed", f"{name} does all that was asked.")


def _place_of(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not Path(frame.filename).is_relative_to(_PACKAGE)]
    if not own:
        return "What it gave back could not be used. "
    return f"At `{own[-1].line or own[-1].name}`: "
