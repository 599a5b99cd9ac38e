"""`check`: try a student's work, and say what is wrong with it.

It never raises, so that "Run All" goes on past an exercise that is not done yet.
"""

import linecache
import re
import time
import traceback
from dataclasses import dataclass
from random import Random
from typing import Any

from agentkit.core import PatternError
from agentkit.core.phrase import Phrase, join_phrases, message_of
from agentkit.host.browser import IN_BROWSER, NotInBrowser
from agentkit.host.language import gettext, translate
from agentkit.host.textfiles import FileError
from agentkit.host.watchdog import is_user_code, watchdog
from agentkit.lessons.folder import (
    CHECKS_MODULE,
    MissingCourseFile,
    load_nearest_checks,
    nearest_checks,
)
from agentkit.lessons.writing import CHECKS, Wrong, attempting, name_of
from agentkit.run import Run
from agentkit.views.markup import folded, for_a_terminal, verbatim

BUSY_SECONDS = 5.0  # the limit for a loop that computes
MAX_SECONDS = 60.0  # the limit for a loop that sleeps
MAX_CARDS = 100  # A run that never ends has thousands, which are not shown.
NO_SUCH_CHECK = Phrase(
    "There is no check named {name}. Pass the function itself, under the name that the "
    "exercise gave it. If this lesson is from an earlier release, the exercise may have "
    "been removed: `agentkit lab` puts the new lessons beside yours."
)
NO_SUCH_CHECK_ON_THE_SITE = Phrase(
    "There is no check named {name}. Pass the function itself, under the name that the "
    "exercise gave it. If you began this lesson before the site was updated, the exercise may "
    "have been removed."
)
_SYMBOLS = {"passed": "✓", "wrong": "✗", "not begun": "○"}
_COLOURS = {"passed": "#2e9e44", "wrong": "#dc2626", "not begun": "#808a99"}


@dataclass(frozen=True, repr=False)
class Verdict:
    """The result of a check. It is true if the work passed."""

    outcome: str  # "passed", "wrong" or "not begun"
    text: str
    run: Run | None = None  # the last run that the check played

    def __bool__(self) -> bool:
        return self.outcome == "passed"

    def __repr__(self) -> str:
        return for_a_terminal(f"{_SYMBOLS[self.outcome]} {translate(self.text)}")

    def _repr_html_(self) -> str:
        colour = _COLOURS[self.outcome]
        style = f"border-left:4px solid {colour};background:{colour}18;padding:6px 10px"
        body = verbatim(repr(self))
        if self.run and 0 < len(self.run.events) <= MAX_CARDS:
            body += folded(gettext("See it run, on a scripted model"), self.run._repr_html_())
        return f'<div class="ak-verdict" style="{style}">{body}</div>'


def check(work: Any, chance: Random | None = None) -> Verdict:
    """Check a student's function or tool. Its name says which exercise it answers.

    Args:
        chance: A random generator, for marking. It draws other inputs than a student sees.
    """
    try:
        load_nearest_checks()
    except FileError as error:
        return Verdict("wrong", message_of(error))
    if name_of(work) not in CHECKS and not nearest_checks():
        return Verdict("wrong", message_of(MissingCourseFile("checks")))
    return apply_check(work, rng=chance)


def apply_check(work: Any, rng: Random | None) -> Verdict:
    """Apply one of the checks that are already loaded."""
    name = name_of(work)
    if name not in CHECKS:
        template = NO_SUCH_CHECK_ON_THE_SITE if IN_BROWSER else NO_SUCH_CHECK
        return Verdict("wrong", Phrase(template, name=repr(name)))
    deadline = time.monotonic() + MAX_SECONDS
    with attempting(rng) as attempt:
        try:
            with watchdog(BUSY_SECONDS, lambda: time.monotonic() > deadline):
                remark = CHECKS[name](work)
        except NotImplementedError:
            unwritten = Phrase(
                "{name} is not written yet. Replace its `raise` with your code.", name=name
            )
            return Verdict("not begun", unwritten)
        except (Wrong, PatternError, MissingCourseFile, NotInBrowser) as error:
            return Verdict("wrong", message_of(error), attempt.run)
        except (Exception, SystemExit) as error:
            return Verdict("wrong", _explain_crash(error, name), attempt.run)
    passed = Phrase("{name} does all that was asked.", name=name)
    return Verdict("passed", join_phrases([passed, remark or ""]), attempt.run)


def _explain_crash(error: BaseException, name: str) -> Phrase:
    cause = Phrase("{kind}: {message}", kind=type(error).__name__, message=error)
    line = _last_line_of_students_code(error)
    # Python names the function when it cannot be called, and the class when a value is misused.
    if isinstance(error, TypeError) and not line and f"{name}()" in str(error):
        return Phrase("Keep the parameters that the exercise gave it. {cause}", cause=cause)
    if re.search(r"\b(Shown)?(Reply|Result|Answer)\b", str(error)):
        cause = Phrase("{cause}. To get its words, use its `.text`.", cause=cause)
    if not line:
        return Phrase("What it returned could not be used. {cause}", cause=cause)
    return Phrase("At `{line}`: {cause}", line=line, cause=cause)


def _last_line_of_students_code(error: BaseException) -> str:
    last_line = ""
    for frame, number in traceback.walk_tb(error.__traceback__):
        code = frame.f_code
        is_a_check = frame.f_globals.get("__name__", "").startswith(CHECKS_MODULE)
        if is_user_code(code.co_filename) and not is_a_check:
            last_line = linecache.getline(code.co_filename, number).strip() or code.co_name
    return last_line
