"""The result of an evaluation: tables, a plot, and the runs behind them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Self

from agentkit.core import Phrase
from agentkit.evals.display import Table, as_html, as_text
from agentkit.evals.export import write_report
from agentkit.evals.plot import Bar, Plot
from agentkit.evals.trials import Outcome
from agentkit.views.bylines import reply_author

__all__ = ["Report", "Score", "Table", "format_fraction", "wilson_interval"]


@dataclass(frozen=True)
class Score:
    """One arm's result. Calls, tokens and seconds are the means per case."""

    right: int
    total: int
    calls: float
    tokens: float
    seconds: float

    @property
    def accuracy(self) -> float:
        return self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.right, self.total)


class Report:
    """An evaluation's outcomes. `heading` says what its arms are, such as "Pattern"."""

    def __init__(self, heading: str, outcomes: Sequence[Outcome]) -> None:
        self.heading = heading
        self.outcomes = list(outcomes)

    @property
    def scores(self) -> dict[str, Score]:
        return {
            arm: Score(
                right=sum(outcome.right for outcome in outcomes),
                total=len(outcomes),
                calls=fmean(outcome.calls for outcome in outcomes),
                tokens=fmean(outcome.tokens for outcome in outcomes),
                seconds=fmean(outcome.seconds for outcome in outcomes),
            )
            for arm, outcomes in _group_by_arm(self.outcomes).items()
        }

    @property
    def failures(self) -> list[Outcome]:
        """The wrong outcomes. Each has a `run` that you can show, step through or fork."""
        return [outcome for outcome in self.outcomes if not outcome.right]

    def tables(self) -> dict[str, Table]:
        """Return the tables by their titles. They are translated only when they are shown."""
        rows: Table = []
        for arm, score in self.scores.items():
            low, high = score.interval
            interval = Phrase("{low} to {high}", low=f"{low:.0%}", high=f"{high:.0%}")
            rows.append(
                {
                    self.heading: arm,
                    Phrase("Right"): f"{score.right}/{score.total} ({score.accuracy:.0%})",
                    Phrase("95% interval"): interval,
                    Phrase("Model calls"): f"{score.calls:.1f}",
                    Phrase("Tokens"): f"{score.tokens:.0f}",
                    Phrase("Seconds"): f"{score.seconds:.1f}",
                }
            )
        return {Phrase("Accuracy, and the mean cost of a case"): rows}

    def by(self, detail: str) -> Table:
        """Return each arm's accuracy for each value of a detail, such as the kind of case."""
        groups: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            if value := outcome.details[detail]:
                groups.setdefault(value, []).append(outcome)
        heading = Phrase("Kind") if detail == "kind" else detail.capitalize()
        rows = []
        for value, group in groups.items():
            row = {heading: value}
            for arm, outcomes in _group_by_arm(group).items():
                row[arm] = format_fraction([outcome.right for outcome in outcomes])
            rows.append(row)
        return rows

    @property
    def notes(self) -> list[str]:
        """Who wrote the replies, and what else a reader must know in order to trust the tables."""
        runs = [outcome.run for outcome in self.outcomes]
        authors = dict.fromkeys(reply_author(reply) for run in runs for reply in run.log.replies)
        notes: list[str] = []
        if authors:
            notes.append(Phrase("Replies: {authors}.", authors="; ".join(authors)))
        else:
            notes.append(Phrase("Replies: none."))
        if reused := sum(outcome.reused for outcome in self.outcomes):
            notes.append(
                Phrase(
                    "{count} of {total} runs are from an earlier evaluation.",
                    count=reused,
                    total=len(runs),
                )
            )
        if failed := [run for run in runs if run.status == "failed"]:
            notes.append(
                Phrase(
                    "{count} failed, and count as wrong. The first error: {cause}",
                    count=len(failed),
                    cause=failed[0].events[-1].text,
                )
            )
        if waiting := sum(run.status == "waiting" for run in runs):
            notes.append(
                Phrase("{count} stopped to wait for a person, and count as wrong.", count=waiting)
            )
        return notes

    def plot(self) -> Plot:
        bars = [
            Bar(arm, score.accuracy, score.interval, score.calls, score.seconds)
            for arm, score in self.scores.items()
        ]
        return Plot(bars)

    def saved_in(self, folder: str | Path | None) -> Self:
        """Write report.html, results.csv and plot.svg if there is a folder, and return self."""
        if folder:
            html = as_html(self.tables(), self.notes, self.failures)
            write_report(Path(folder), self.outcomes, html, self.plot())
        return self

    def __repr__(self) -> str:
        return as_text(self.tables(), self.notes)

    def _repr_html_(self) -> str:
        return as_html(self.tables(), self.notes, failures=[])


def _group_by_arm(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
    groups: dict[str, list[Outcome]] = {}
    for outcome in outcomes:
        groups.setdefault(outcome.arm, []).append(outcome)
    return groups


def format_fraction(marks: Sequence[bool]) -> str:
    """Say how many marks are true, as in "3/4 (75%)"."""
    return f"{sum(marks)}/{len(marks)} ({sum(marks) / len(marks):.0%})"


def wilson_interval(right: int, total: int, z: float = 1.96) -> tuple[float, float]:
    """Return the 95% confidence interval of the true accuracy. It works even for a few cases."""
    centre = (right + z * z / 2) / (total + z * z)
    margin = z / (total + z * z) * math.sqrt(right * (total - right) / total + z * z / 4)
    return max(0.0, centre - margin), min(1.0, centre + margin)
