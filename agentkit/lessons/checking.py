"""`check`: try a student's work, and say what is wrong. It never raises, so Run All goes on."""

import re
import time
import traceback
from dataclasses import dataclass
from random import Random
from typing import Any

import agentkit.lessons.checks  # noqa: F401 (the course's own)
from agentkit.core import PatternError
from agentkit.host.language import gettext, translate
from agentkit.host.watchdog import is_the_students, watchdog
from agentkit.lessons.writing import CHECKS, Wrong, attempting, name_of
from agentkit.run import Run
from agentkit.views.markup import folded, for_a_terminal, verbatim

_LOOKS = {"passed": ("✓", "#2e9e44"), "wrong": ("✗", "#dc2626"), "not begun": ("○", "#808a99")}
BUSY_SECONDS, MAX_SECONDS = 5.0, 60.0  # for a loop that computes, and for one that sleeps
MAX_CARDS = 100  # a run that never ends has thousands


@dataclass(frozen=True, repr=False)
class Verdict:
    outcome: str  # "passed", "wrong" or "not begun"
    text: str
    run: Run | None = None  # the last that the check played

    def __bool__(self) -> bool:
        return self.outcome == "passed"

    def __repr__(self) -> str:
        return for_a_terminal(f"{_LOOKS[self.outcome][0]} {translate(self.text)}")

    def _repr_html_(self) -> str:
        colour = _LOOKS[self.outcome][1]
        style = f"border-left:4px solid {colour};background:{colour}18;padding:6px 10px"
        inside = verbatim(repr(self))
        if self.run and 0 < len(self.run.events) <= MAX_CARDS:
            inside += folded(gettext("See it run, on a scripted model"), self.run._repr_html_())
        return f'<div class="ak-verdict" style="{style}">{inside}</div>'


def check(work: Any, chance: Random | None = None) -> Verdict:
    """The function's or the tool's name says which exercise it is.

    Args:
        chance: For marking. It draws other inputs than those that a student sees.
    """
    if (name := name_of(work)) not in CHECKS:
        return Verdict(
            "wrong", "Pass the function itself, under the name that the exercise gave it."
        )
    deadline = time.monotonic() + MAX_SECONDS
    with attempting(chance) as attempt:
        try:
            with watchdog(BUSY_SECONDS, lambda: time.monotonic() > deadline):
                remark = CHECKS[name](work)
        except NotImplementedError:
            return Verdict(
                "not begun", f"{name} is not written yet. Replace its `raise` with your code."
            )
        except (Wrong, PatternError) as wrong:
            return Verdict("wrong", str(wrong), attempt.run)
        except (Exception, SystemExit) as error:
            return Verdict("wrong", _explained(error, name), attempt.run)
    text = f"{name} does all that was asked."
    return Verdict("passed", " ".join(filter(None, [text, remark])), attempt.run)


def _explained(error: BaseException, name: str) -> str:
    told = f"{type(error).__name__}: {error}"
    if isinstance(error, TypeError) and str(error).partition("() ")[0].endswith(name):
        return f"Keep the parameters that the exercise gave it. {told}"
    if re.search(r"\b(Shown)?(Reply|Result|Answer)\b", str(error)):
        told += ". Its words are its `.text`."
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if is_the_students(frame.filename)]
    if not own:
        return f"What it gave back could not be used. {told}"
    return f"At `{own[-1].line or own[-1].name}`: {told}"
