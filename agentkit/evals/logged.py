"""An evaluation of runs that somebody else made, from a log with task ids and rewards."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean

from agentkit.core import Model, Phrase, join_phrases
from agentkit.evals.cases import Case, select_cases
from agentkit.evals.labels import LabelSource, as_labels
from agentkit.evals.outcome import Outcome, Verdict, group_by
from agentkit.evals.report import ACCURACY, Report, Table
from agentkit.evals.scorers import Scorer, checked_scorer, verdict_of
from agentkit.evals.trials import collect_outcomes
from agentkit.host.textfiles import FileError
from agentkit.logs import LoggedRun, read_logs
from agentkit.storage.saved_run import SavedRun


class LogsReport(Report):
    """If a scorer gave the verdicts, each reward is the label of a run that has no other."""

    def __init__(self, outcomes: Sequence[Outcome], labels: Mapping[str, bool]) -> None:
        super().__init__(Phrase("Log"), outcomes, labels)
        self.has_scorer = False
        self.rewards_as_labels: dict[str, bool | None] = {}  # by `run_id`

    def label_of(self, outcome: Outcome) -> bool | None:
        label = super().label_of(outcome)
        return self.rewards_as_labels.get(outcome.run_id) if label is None else label

    def tables(self) -> dict[str, Table]:
        tables = super().tables()
        if not any(outcome.tokens or outcome.seconds for outcome in self.outcomes):
            for row in tables[ACCURACY]:
                del row["Tokens"], row["Seconds"]  # a log of messages does not record them
        return tables

    def notes_on_runs(self) -> Iterator[str]:
        if self.has_scorer:
            yield from super().notes_on_runs()
        if self.rewards_as_labels:
            yield Phrase("The tables show the scorer's verdicts. The log's rewards are the labels.")
        rewards = [each.details["reward"] for each in self.outcomes if each.details["reward"] != ""]
        if partial := sum(0 < round(reward, 6) < 1 for reward in rewards):
            yield Phrase(
                "{count} runs have a partial reward. Only a reward of 1 counts as right. "
                "The mean reward is {mean}.",
                count=partial,
                mean=f"{fmean(rewards):.3f}",
            )
        arms = group_by("arm", self.outcomes).values()
        tasks = [trials for of_arm in arms for trials in group_by("case", of_arm).values()]
        if copies := sum(len(runs) - len({str(run.words) for run in runs}) for runs in tasks):
            yield Phrase(
                "{count} runs repeat another trial of their task word for word, and are counted.",
                count=copies,
            )

    @property
    def worth_opening(self) -> list[Outcome]:
        """A log's runs are many and long, and `agentkit open` shows them all."""
        return self.disagreements + [each for each in self.outcomes if each.right is None]


def evaluate_logs(
    path: str | Path,
    model: Model | str | None = None,
    *,
    score: Scorer | None = None,
    labels: LabelSource | None = None,
    limit: int | None = None,
    skip: int = 0,
    out: str | Path | None = None,
    fresh: bool = False,
    progress: bool = True,
) -> LogsReport:
    """Score a log by its rewards or, with `score`, by that scorer. No agent or tool runs.

    `limit` and `skip` count tasks, and `model` is a judge's. Other arguments are as in `compare`.
    """
    scorer = checked_scorer(score, model, out, fresh) if score else None
    given_labels = as_labels(labels)
    name = Path(path).name
    runs = read_logs(path)
    _check_fields(runs, name, needs_rewards=scorer is None)
    task_ids = select_cases(list(dict.fromkeys(map(_task_id, runs))), limit, skip)
    jobs = []
    for arm, of_arm in _by_agent(runs, name).items():
        tasks = _by_task(of_arm, name)
        jobs += [
            (arm, logged, logged.trial if isinstance(logged.trial, int) else number)
            for id in task_ids
            for number, logged in enumerate(tasks.get(id, []), 1)
        ]
    outcomes = collect_outcomes(jobs, lambda job: _outcome(*job, scorer), progress)
    report = LogsReport(outcomes, given_labels)
    report.has_scorer = scorer is not None
    # A reward above 1 shows that the scale is another, on which 1 may well mean wrong.
    if scorer and not any(run.reward is not None and run.passed is None for run in runs):
        for outcome, (_, logged, _) in zip(outcomes, jobs, strict=True):
            if logged.reward is not None:
                report.rewards_as_labels[outcome.run_id] = logged.passed
    return report.saved_in(out)


def _outcome(arm: str, logged: LoggedRun, trial: int, scorer: Scorer | None) -> Outcome:
    run, id = logged.run, _task_id(logged)
    # A simulated user words one task differently in each trial, so only its id names it.
    case = Case(f"task {id}", id=id, extra=logged.details)
    verdict = verdict_of(scorer, run, case) if scorer else Verdict(logged.passed, "")
    reward = "" if logged.reward is None else logged.reward
    return Outcome(
        arm,
        case,
        verdict.right,
        given=run.answer or "",
        details=verdict.details | {"name": logged.name, "reward": reward},
        seconds=run.usage.seconds,
        run=run,
        trial=trial,
        judge_run=verdict.judge_run,
    )


def _task_id(run: LoggedRun) -> str:
    return f"#{run.number}" if run.task_id is None else str(run.task_id)


def _check_fields(runs: Sequence[LoggedRun], name: str, needs_rewards: bool) -> None:
    """Refuse a log that lacks task ids or rewards. With a scorer, it may do without either."""
    lacking = {"task_id": [run for run in runs if run.task_id is None]}
    if needs_rewards:
        lacking["reward"] = [run for run in runs if run.reward is None]
    elif len(lacking["task_id"]) == len(runs):
        return  # each run is then a task of its own
    problems = [
        Phrase(
            "{count} of the {total} runs in {name} have no {field}. The first is run {number}.",
            count=len(without),
            total=len(runs),
            name=name,
            field=f'"{field}"',
            number=without[0].number,
        )
        for field, without in lacking.items()
        if without
    ]
    if problems:
        advice = Phrase(
            'Each run needs a "task_id", and a number from 0 to 1 as its "reward". '
            "To score runs that have neither, use --judge or --score."
        )
        raise FileError(join_phrases([*problems, advice]))
    for run in runs:
        if needs_rewards and run.passed is None:
            raise FileError(
                Phrase(
                    "Run {number} in {name} has a reward of {reward}, but 1 is the most that is "
                    "understood. To say which rewards are right, use --score.",
                    number=run.number,
                    name=name,
                    reward=f"{run.reward:g}",
                )
            )


def _by_agent(runs: Sequence[LoggedRun], name: str) -> dict[str, list[LoggedRun]]:
    """Keep different agents apart, or their runs would pass for trials of one agent."""
    agents: dict[str, list[LoggedRun]] = {}
    for run in runs:
        if isinstance(run.content, SavedRun):  # an evaluation saves its arm as the name
            agent = run.details.get("name") or run.content.pattern
        else:
            agent = run.details.get("model")
        agents.setdefault(str(agent or name), []).append(run)
    return agents if len(agents) > 1 else {name: list(runs)}


def _by_task(runs: Sequence[LoggedRun], name: str) -> dict[str, list[LoggedRun]]:
    """Group the trials of each task. To count one trial twice would raise pass^k."""
    tasks: dict[str, list[LoggedRun]] = {}
    first_with: dict[tuple[str, str], LoggedRun] = {}
    for run in runs:
        tasks.setdefault(_task_id(run), []).append(run)
        first = first_with.setdefault((_task_id(run), str(run.trial)), run)
        if run.trial is not None and first is not run:
            raise FileError(
                Phrase(
                    "Runs {first} and {second} in {name} are both trial {trial} of task {id}. "
                    "Give one of them another trial number or, if another agent made it, another "
                    '"model".',
                    first=first.number,
                    second=run.number,
                    name=name,
                    trial=run.trial,
                    id=run.task_id,
                )
            )
    return tasks
