"""Measure how reliably two patterns find the jobs in the notes. This needs a live model."""

from notes_agent import BUDGET, NOTES, PRICES, Job

from agentkit import Run
from agentkit.core import Model
from agentkit.evals import Case, Report, compare
from agentkit.tools import local_search

CASES = [
    Case("Who will book the hall, and by when?", "Mira 2027-03-12"),
    Case("Who will print the posters, and by when?", "Tomas 2027-03-26"),
    Case("Who will hire the piano tuner, and by when?", "Lena 2027-04-10"),
]


def has_the_right_job(run: Run, case: Case) -> bool:
    return f"{run.value.person} {run.value.deadline}" == case.answer


def evaluate(model: Model | None = None) -> Report:
    return compare(
        ["react", "rag"],
        CASES,
        [local_search(NOTES)],
        model,
        score=has_the_right_job,
        trials=2,
        output_type=Job,
        budget=BUDGET,
        prices=PRICES,
    )


if __name__ == "__main__":
    print(evaluate())
