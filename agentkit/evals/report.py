"""The result of an evaluation: tables, a plot, and the runs behind them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Self

from agentkit.core import Phrase
from agentkit.evals import caveats
from agentkit.evals.display import Table, as_html, as_text
from agentkit.evals.export import OTHER_LABELS, RESULTS, write_report
from agentkit.evals.labels import Agreement, labels_left_in
from agentkit.evals.outcome import Outcome, group_by
from agentkit.evals.paired import Pair, conclusions, pairs_table
from agentkit.evals.pass_k import pass_at_k, pass_hat_k
from agentkit.evals.plot import Bar, Plot
from agentkit.models.usage import format_amount

__all__ = ["Report", "Score", "Table", "format_fraction", "wilson_interval"]

ACCURACY = Phrase("Accuracy, and the mean cost of a run")
MAX_K_SHOWN = 8  # with more trials than this, only the last k is shown as well


@dataclass(frozen=True)
class Score:
    """One arm's result. Calls, tokens, seconds and cost are the means per run."""

    counts: list[tuple[int, int]]  # for each case: its trials, and how many of them were right
    distinct_cases: int  # a repeated question counts once
    calls: float
    tokens: float
    seconds: float
    cost: float | None = None  # None without prices
    is_estimate: bool = False  # a model gave no count of its tokens

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "Score":
        by_case = group_by("case", outcomes).values()
        usages = [outcome.run.usage for outcome in outcomes]
        costs = [usage.cost for usage in usages if usage.cost is not None]
        return cls(
            counts=[(len(trials), sum(bool(one.right) for one in trials)) for trials in by_case],
            distinct_cases=len({each.case.repeat_of or each.case for each in outcomes}),
            calls=fmean(usage.calls for usage in usages),
            tokens=fmean(usage.tokens for usage in usages),
            seconds=fmean(outcome.seconds for outcome in outcomes),
            cost=fmean(costs) if len(costs) == len(usages) else None,
            is_estimate=any(usage.is_estimate for usage in usages),
        )

    @property
    def right(self) -> int:
        return sum(right for _, right in self.counts)

    @property
    def total(self) -> int:
        return sum(trials for trials, _ in self.counts)

    @property
    def accuracy(self) -> float:
        """The share of right trials. Each case counts the same, however many trials it has."""
        return self.pass_hat_k(1)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval. Trials of one case resemble each other, so only cases are counted."""
        return wilson_interval(self.accuracy * self.distinct_cases, self.distinct_cases)

    def pass_at_k(self, k: int) -> float:
        """Average pass@k over the cases that have at least k trials."""
        return fmean(pass_at_k(trials, right, k) for trials, right in self.with_trials(k))

    def pass_hat_k(self, k: int) -> float:
        """Average pass^k over the cases that have at least k trials."""
        return fmean(pass_hat_k(trials, right, k) for trials, right in self.with_trials(k))

    def with_trials(self, k: int) -> list[tuple[int, int]]:
        if counts := [(trials, right) for trials, right in self.counts if trials >= k]:
            return counts
        raise ValueError(Phrase("No case has {k} trials.", k=k))


class Report:
    """An evaluation's outcomes. `heading` says what its arms are, such as "Pattern"."""

    def __init__(
        self, heading: str, outcomes: Sequence[Outcome], labels: Mapping[str, bool] | None = None
    ) -> None:
        self.heading = heading
        self.outcomes = list(outcomes)
        self.labels = dict(labels or {})  # for a `run_id`: whether that run is really right
        self._labels_overruled = 0

    @property
    def scores(self) -> dict[str, Score]:
        scored = [outcome for outcome in self.outcomes if outcome.right is not None]
        return {arm: Score.of(outcomes) for arm, outcomes in group_by("arm", scored).items()}

    @property
    def failures(self) -> list[Outcome]:
        """The wrong outcomes. Each has a `run` that you can show, step through or fork."""
        return [outcome for outcome in self.outcomes if outcome.right is False]

    @cached_property
    def pairs(self) -> list[Pair]:
        """The paired test of every two arms."""
        arms = group_by("arm", self.outcomes).values()
        return [Pair.of(first, second) for first, second in combinations(arms, 2)]

    @property
    def agreement(self) -> Agreement | None:
        """How often the scorer agrees with the labels. It is None if no scored run has one."""
        marks = [(bool(outcome.right), label) for outcome, label in self._labelled()]
        return Agreement.of(marks) if marks else None

    @property
    def disagreements(self) -> list[Outcome]:
        return [outcome for outcome, label in self._labelled() if outcome.right != label]

    def label_of(self, outcome: Outcome) -> bool | None:
        return self.labels.get(outcome.run_id) if self.labels else None

    def _labelled(self) -> list[tuple[Outcome, bool]]:
        """Return each labelled outcome that the scorer gave a verdict on, with its label."""
        return [
            (outcome, label)
            for outcome in self.outcomes
            if outcome.right is not None and outcome.run.status not in ("failed", "waiting")
            if (label := self.label_of(outcome)) is not None
        ]

    # Tables and notes. They are translated only when they are shown.

    def tables(self) -> dict[str, Table]:
        """Return the tables by their titles."""
        rows = [self._row(arm, score) for arm, score in self.scores.items()]
        return {
            ACCURACY: rows,
            **self.trials_table(),
            Phrase("Paired test, case by case"): pairs_table(self.pairs),
        }

    def _row(self, arm: str, score: Score) -> dict[str, str]:
        low, high = score.interval
        about = "≈" if score.is_estimate else ""
        row = {
            self.heading: arm,
            Phrase("Right"): f"{score.right}/{score.total} ({score.accuracy:.0%})",
            Phrase("95% interval"): Phrase("{low} to {high}", low=f"{low:.0%}", high=f"{high:.0%}"),
            Phrase("Model calls"): f"{score.calls:.1f}",
            Phrase("Tokens"): f"{about}{score.tokens:.0f}",
            Phrase("Seconds"): f"{score.seconds:.1f}",
        }
        if score.cost is not None:
            row[Phrase("Cost")] = about + format_amount(score.cost)
        return row

    def trials_table(self) -> dict[str, Table]:
        """Return pass@k and pass^k under their title, if any case has several trials."""
        rows: Table = []
        for arm, score in self.scores.items():
            most = max(trials for trials, _ in score.counts)
            rows += [
                {
                    self.heading: arm,
                    "k": k,
                    Phrase("Cases"): len(score.with_trials(k)),
                    "pass@k": f"{score.pass_at_k(k):.3f}",
                    "pass^k": f"{score.pass_hat_k(k):.3f}",
                }
                for k in range(1, most + 1)
                if most > 1 and (k <= MAX_K_SHOWN or k == most)
            ]
        title = Phrase(
            "The chance that at least one of k trials is right (pass@k), or all (pass^k)"
        )
        return {title: rows}

    def by(self, detail: str) -> Table:
        """Return each arm's accuracy for each value of a detail, such as the kind of case."""
        groups: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            if outcome.right is not None and (value := outcome.details.get(detail)):
                groups.setdefault(value, []).append(outcome)
        heading = Phrase("Kind") if detail == "kind" else detail.capitalize()
        rows = []
        for value, group in groups.items():
            row = {heading: value}
            for arm, outcomes in group_by("arm", group).items():
                row[arm] = format_fraction([bool(outcome.right) for outcome in outcomes])
            rows.append(row)
        return rows

    @property
    def notes(self) -> list[str]:
        """What may be concluded, and what else a reader must know in order to trust the tables."""
        agreement = self.agreement
        return [
            *conclusions(self.pairs),
            *caveats.on_comparing(self.outcomes),
            *(agreement.sentences() if agreement else []),
            *caveats.on_verdicts(self.outcomes),
            *self._notes_on_labels(),
            *caveats.on_trials(self.outcomes),
            *caveats.on_authors(self.outcomes),
            *self.notes_on_runs(),
        ]

    def _notes_on_labels(self) -> Iterator[str]:
        used = {outcome.run_id for outcome, _ in self._labelled()}
        if unused := self.labels.keys() - used:
            yield Phrase(
                "Labels that belong to other runs, or to runs with no verdict, are kept but not "
                "used: {count}.",
                count=len(unused),
            )
        if self._labels_overruled:
            yield Phrase(
                "Labels in results.csv that were replaced by those that you gave: {count}.",
                count=self._labels_overruled,
            )

    def notes_on_runs(self) -> Iterable[str]:
        return caveats.on_unfinished_runs(self.outcomes)

    # Showing and saving

    @property
    def worth_opening(self) -> list[Outcome]:
        """The outcomes that report.html shows. What a judge passed needs checking too."""
        judged = [each for each in self.outcomes if each.judge_run or each.right is None]
        listed = self.disagreements + self.failures + judged
        return list({id(outcome): outcome for outcome in listed}.values())

    def plot(self) -> Plot:
        bars = [
            Bar(arm, score.accuracy, score.interval, score.calls, score.seconds)
            for arm, score in self.scores.items()
        ]
        return Plot(bars)

    def saved_in(self, folder: str | Path | None) -> Self:
        """Write report.html, results.csv and plot.svg if there is a folder, and return self.

        The labels that a person has written in the earlier results.csv are used, and kept.
        """
        if folder:
            stored = labels_left_in(Path(folder, OTHER_LABELS)) | labels_left_in(
                Path(folder, RESULTS)
            )
            self._labels_overruled = sum(
                stored.get(run_id, label) != label for run_id, label in self.labels.items()
            )
            self.labels = stored | self.labels
            html = as_html(self.tables(), self.notes, self.worth_opening)
            write_report(Path(folder), self.outcomes, self.labels, html, self.plot())
        return self

    def __repr__(self) -> str:
        return as_text(self.tables(), self.notes)

    def _repr_html_(self) -> str:
        return as_html(self.tables(), self.notes, outcomes=[])


def format_fraction(marks: Sequence[bool]) -> str:
    """Say how many marks are true, as in "3/4 (75%)"."""
    return f"{sum(marks)}/{len(marks)} ({sum(marks) / len(marks):.0%})"


def wilson_interval(right: float, total: int, z: float = 1.96) -> tuple[float, float]:
    """Return the 95% confidence interval of the true accuracy. It works even for a few cases."""
    centre = (right + z * z / 2) / (total + z * z)
    margin = z / (total + z * z) * math.sqrt(right * (total - right) / total + z * z / 4)
    return max(0.0, centre - margin), min(1.0, centre + margin)
