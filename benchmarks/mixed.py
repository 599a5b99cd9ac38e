"""Ask the mixed questions, and mark the answers."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from mixed_questions import OWN_TOOLS, QUESTIONS, TEN_MORE, UNSEEN, Question

from agentkit import Run
from agentkit.core import Model, Tool
from agentkit.evals import Case, Report
from agentkit.evals.outcome import Verdict
from agentkit.evals.trials import Trial, run_trials
from agentkit.toolsets import lesson_tools

MAX_STEPS = 6
ALL_QUESTIONS = QUESTIONS + UNSEEN + TEN_MORE


def tools_for(question: Question) -> list[Tool]:
    return OWN_TOOLS if question.has_own_tools else lesson_tools()


def is_right(question: Question, answer: str) -> bool:
    return bool(re.search(question.right, answer.replace(",", ""), re.IGNORECASE))


def evaluate_mixed(
    patterns: Sequence[str], questions: Sequence[Question] = QUESTIONS, **common: Any
) -> Report:
    trials = [
        Trial(
            pattern,
            Case(question.text, question.right, str(ALL_QUESTIONS.index(question) + 1)),
            tools_for(question),
            partial(_run, pattern, question),
            partial(_judge, question),
        )
        for pattern in patterns
        for question in questions
    ]
    return ByKind("Pattern", run_trials(trials, **common)).saved_in(common["out"])


class ByKind(Report):
    def tables(self) -> dict[str, Any]:
        return super().tables() | {"By kind": self.by("kind")}


def _run(pattern: str, question: Question, model: Model) -> Run:
    return Run(pattern, question.text, tools_for(question), model, max_steps=MAX_STEPS).finish()


def _judge(question: Question, run: Run) -> Verdict:
    right = run.stop_reason == "finished" and is_right(question, run.answer or "")
    return Verdict(right, run.answer or f"({run.status})", {"kind": question.kind})
