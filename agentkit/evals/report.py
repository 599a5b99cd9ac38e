"""What an evaluation found: tables, a plot, and the runs behind them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Self

from agentkit.evals import display, export
from agentkit.evals.display import Table
from agentkit.evals.plot import Bar, Plot
from agentkit.evals.trials import Outcome
from agentkit.views.wording import reply_author

__all__ = ["Report", "Score", "Table", "format_fraction", "wilson_interval"]


@dataclass(frozen=True)
class Score:
    """One arm's result. Calls, tokens and seconds are means for a case."""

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
    def __init__(self, heading: str, outcomes: Sequence[Outcome]) -> None:
        self.heading, self.outcomes = heading, list(outcomes)

    @property
    def scores(self) -> dict[str, Score]:
        return {
            arm: Score(
                sum(each.right for each in group),
                len(group),
                fmean(each.calls for each in group),
                fmean(each.tokens for each in group),
                fmean(each.seconds for each in group),
            )
            for arm, group in self._arms(self.outcomes).items()
        }

    @property
    def failures(self) -> list[Outcome]:
        """Each has its `run`, to be shown, stepped or forked."""
        return [outcome for outcome in self.outcomes if not outcome.right]

    def tables(self) -> dict[str, Table]:
        rows = [
            {
                self.heading: arm,
                "Right": f"{score.right}/{score.total} ({score.accuracy:.0%})",
                "95% interval": "{:.0%} to {:.0%}".format(*score.interval),
                "Model calls": f"{score.calls:.1f}",
                "Tokens": f"{score.tokens:.0f}",
                "Seconds": f"{score.seconds:.1f}",
            }
            for arm, score in self.scores.items()
        ]
        return {"Accuracy, and the mean cost of a case": rows}

    def by(self, detail: str) -> Table:
        """Each arm's accuracy for each value of a detail, such as the kind of case."""
        rows = []
        for value in dict.fromkeys(filter(None, (each.details[detail] for each in self.outcomes))):
            arms = self._arms([each for each in self.outcomes if each.details[detail] == value])
            shares = {
                arm: format_fraction([each.right for each in group]) for arm, group in arms.items()
            }
            rows.append({detail.capitalize(): value, **shares})
        return rows

    @property
    def notes(self) -> list[str]:
        """Who wrote the replies, and whatever else a reader needs in order to trust the table."""
        replies = [reply for each in self.outcomes for reply in each.run.log.replies]
        notes = [f"Replies: {'; '.join(dict.fromkeys(map(reply_author, replies))) or 'none'}."]
        if reused := sum(each.reused for each in self.outcomes):
            notes.append(f"{reused} of {len(self.outcomes)} runs are from an earlier evaluation.")
        if failed := [each.run for each in self.outcomes if each.run.status == "failed"]:
            cause = failed[0].events[-1].text
            notes.append(f"{len(failed)} failed, and count as wrong. The first: {cause}")
        if waiting := sum(each.run.status == "waiting" for each in self.outcomes):
            notes.append(f"{waiting} stopped to wait for a person, and count as wrong.")
        return notes

    def plot(self) -> Plot:
        scores = self.scores.items()
        return Plot([Bar(arm, s.accuracy, s.interval, s.calls, s.seconds) for arm, s in scores])

    def saved_in(self, folder: str | Path | None) -> Self:
        """Write report.html, in which each failure opens as a trace, results.csv and plot.svg."""
        if folder:
            export.write(Path(folder), self.outcomes, self._html(len(self.outcomes)), self.plot())
        return self

    def __repr__(self) -> str:
        return display.as_text(self.tables(), self.notes)

    def _repr_html_(self) -> str:
        return self._html(max_failures=0)

    def _html(self, max_failures: int) -> str:
        return display.as_html(self.tables(), self.notes, self.failures[:max_failures])

    @staticmethod
    def _arms(outcomes: Sequence[Outcome]) -> dict[str, list[Outcome]]:
        arms = dict.fromkeys(outcome.arm for outcome in outcomes)
        return {arm: [outcome for outcome in outcomes if outcome.arm == arm] for arm in arms}


def format_fraction(marks: Sequence[bool]) -> str:
    return f"{sum(marks)}/{len(marks)} ({sum(marks) / len(marks):.0%})"


def wilson_interval(right: int, total: int, z: float = 1.96) -> tuple[float, float]:
    """Where the true accuracy lies, with 95% confidence. It holds even for few cases."""
    centre = (right + z * z / 2) / (total + z * z)
    margin = z / (total + z * z) * math.sqrt(right * (total - right) / total + z * z / 4)
    return max(0.0, centre - margin), min(1.0, centre + margin)
