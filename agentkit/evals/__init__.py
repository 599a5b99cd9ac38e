"""Evaluations of patterns and models: how often each is right, and what its answers cost."""

from agentkit.evals.cases import Case, read_cases
from agentkit.evals.comparison import compare
from agentkit.evals.injection import evaluate_injection
from agentkit.evals.report import Report
from agentkit.evals.self_correction import evaluate_self_correction
from agentkit.evals.triage import evaluate_triage, triage_cases
from agentkit.evals.word_problems import word_problems

__all__ = [
    "Case", "Report", "compare", "evaluate_injection", "evaluate_self_correction",
    "evaluate_triage", "read_cases", "triage_cases", "word_problems",
]  # fmt: skip
