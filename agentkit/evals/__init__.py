"""Evaluations of patterns and models: how often each is right, and what its answers cost.

comparison.py                 patterns on the same cases; begin here
trials.py, sampling.py        running each case several times, and what makes the trials differ
pass_k.py, paired.py          pass@k and pass^k | whether one pattern is really better
scoring.py, scorers.py        matching an answer | any function as a scorer
judge.py, labels.py           a model as the scorer | how often it agrees with labels
simulated_user.py, support.py a second model as the user | a scenario for it
logged.py                     the runs in somebody else's log
report.py                     the tables, the notes and the files
"""

from agentkit.evals.cases import Case, read_cases
from agentkit.evals.comparison import compare
from agentkit.evals.injection import evaluate_injection
from agentkit.evals.judge import Judge
from agentkit.evals.logged import evaluate_logs
from agentkit.evals.paired import sign_flip_test
from agentkit.evals.pass_k import pass_at_k, pass_hat_k
from agentkit.evals.report import Report
from agentkit.evals.self_correction import evaluate_self_correction
from agentkit.evals.simulated_user import SimulatedUser
from agentkit.evals.support import evaluate_support, support_cases
from agentkit.evals.triage import evaluate_triage, triage_cases
from agentkit.evals.word_problems import word_problems

__all__ = [
    "Case", "Judge", "Report", "SimulatedUser", "compare", "evaluate_injection", "evaluate_logs",
    "evaluate_self_correction", "evaluate_support", "evaluate_triage", "pass_at_k", "pass_hat_k",
    "read_cases", "sign_flip_test", "support_cases", "triage_cases", "word_problems",
]  # fmt: skip
