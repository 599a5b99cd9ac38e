"""`Run` is what users hold: one pattern at work on one task.

Read run.py first. Then log_edits.py shows how a decision or a fork is written into the log.
"""

from agentkit.run.run import Run

__all__ = ["Run"]
