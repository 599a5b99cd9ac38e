"""Compare a student's pattern with ReAct on the same randomly drawn tasks."""

from collections.abc import Sequence
from functools import partial

from agentkit.core import Model, Tool
from agentkit.core.phrase import Phrase
from agentkit.evals.cases import Case
from agentkit.evals.outcome import Verdict
from agentkit.evals.report import Report, Table
from agentkit.evals.trials import Trial, run_trials
from agentkit.lessons.project.tasks import Task, draw_tasks
from agentkit.patterns import Pattern, react
from agentkit.run import Run

MAX_TASKS_PER_KIND = 100


class ByKind(Report):
    def tables(self) -> dict[str, Table]:
        return super().tables() | {Phrase("By kind"): self.by("kind")}


def judge(
    pattern: Pattern, model: Model | str | None, seed: int = 0, each: int = 1, trials: int = 1
) -> Report:
    """Compare a pattern with ReAct. The seed draws `each` tasks of each of four kinds."""
    if not 1 <= each <= MAX_TASKS_PER_KIND:
        raise ValueError(
            Phrase(
                "`each` must be from 1 to {limit}, not {value}.",
                limit=MAX_TASKS_PER_KIND,
                value=each,
            )
        )
    tasks, tools = draw_tasks(seed, each)
    plan = [
        Trial(
            name,
            Case(task.question, str(task.answer or "I do not know")),
            None,
            partial(_play, contestant, task, tools),
            partial(_score, task),
        )
        for name, contestant in [("yours", pattern), ("react", react)]
        for task in tasks
    ]
    return ByKind(Phrase("Pattern"), run_trials(plan, model, progress=False, trials=trials))


def _play(pattern: Pattern, task: Task, tools: Sequence[Tool], model: Model) -> Run:
    return Run(pattern, task.question, tools, model).finish()


def _score(task: Task, run: Run) -> Verdict:
    answer = run.answer or f"({run.status})"
    return Verdict(task.is_answered_by(answer), answer, {"kind": task.kind})
