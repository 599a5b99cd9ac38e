"""A verdict on a run, and the outcome that keeps a run together with its case and its verdict."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from agentkit.core import Json, Phrase
from agentkit.evals.cases import Case
from agentkit.evals.transcript import transcript
from agentkit.host.language import gettext, translate
from agentkit.models.usage import OVER_BUDGET
from agentkit.run import Run
from agentkit.storage.replies import digest
from agentkit.views import cards
from agentkit.views.markup import folded, verbatim

GAVE_UP = ("max_steps", "bad_format")  # stop reasons


@dataclass(frozen=True)
class Verdict:
    right: bool | None  # None if the run could not be scored, as when a judge fails
    given: str  # the answer that the run gave
    details: Json = field(default_factory=dict)  # further columns for the report
    judge_run: Run | None = None  # the run in which a model reached this verdict

    def __bool__(self) -> bool:
        """Let a scorer combine a verdict with other checks, as in `judge(run) and ...`."""
        if self.right is None:
            raise ValueError(Phrase("There is no verdict: {cause}", cause=self.details["reason"]))
        return self.right


@dataclass(frozen=True)
class Outcome:
    """A trial that has been run and scored. A notebook shows it as its trace."""

    arm: str
    case: Case
    right: bool | None
    given: str
    details: Json
    seconds: float
    run: Run
    reused: bool = False  # from an earlier evaluation in the same folder
    trial: int = 1
    judge_run: Run | None = None

    @property
    def calls(self) -> int:
        return self.run.usage.calls

    @property
    def tokens(self) -> int:
        return self.run.usage.tokens

    @property
    def words(self) -> list[object]:
        """Everything that the models wrote in this run, without times or ids."""
        return [
            [reply.text, [call.content() for call in reply.calls]] for reply in self.run.log.replies
        ]

    @cached_property
    def run_id(self) -> str:
        """A hash of what happened, so that a label can never pass to a run that went otherwise."""
        case = [self.case.id, self.case.question, self.case.answer]
        return "run-" + digest([self.arm, case, self.trial, self.words, transcript(self.run)])

    def _repr_html_(self) -> str:
        marks = {
            True: gettext("✓ Right."),
            False: gettext("✗ Wrong."),
            None: gettext("No verdict."),
        }
        lines = [marks[self.right]]
        if self.case.answer:
            lines[0] += " " + gettext("Expected: {answer}", answer=self.case.answer)
        names = {"reason": gettext("Reason")}
        for name, value in self.details.items():
            if value:
                lines.append(f"{names.get(name, name)}: {translate(value)}")
        html = verbatim("\n".join(lines)) + _trace(self.run)
        if self.judge_run:
            html += folded(gettext("The judge's run"), _trace(self.judge_run))
        return html


def group_by(name: str, outcomes: Iterable[Outcome]) -> dict[Any, list[Outcome]]:
    """Group outcomes by a field, such as "arm" or "case"."""
    groups: dict[Any, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(getattr(outcome, name), []).append(outcome)
    return groups


def answer_of(run: Run) -> str:
    return f"({run.status}, with no answer)" if run.answer is None else run.answer


def has_error(run: Run) -> bool:
    """Say whether a run failed. To be stopped by a budget is a result, and not an error."""
    return run.status == "failed" and run.stop_reason not in OVER_BUDGET


def has_given_up(run: Run) -> bool:
    """Say whether the agent ran out of steps or broke the format, at the end or in any turn."""
    return any(event.fields.get("stop_reason") in GAVE_UP for event in run.events)


def lacks_an_answer(run: Run) -> bool:
    """Say whether a run's answer is only our own notice that the model gave none."""
    return run.stop_reason in GAVE_UP and isinstance(run.answer, Phrase)


def lacks_its_value(run: Run) -> bool:
    """Say whether a run ended without the typed answer that it was asked for."""
    return bool(run.status == "done" and run.recipe.output_type and run.value is None)


def _trace(run: Run) -> str:
    # A log's requests only repeat its cards, and would make a report many times larger.
    extra = (lambda _: "") if run.recipe.pattern_name == "log" else None
    return cards.trace(run.task, run.events, run.status, extra=extra)
