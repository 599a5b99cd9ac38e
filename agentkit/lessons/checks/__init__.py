"""One check for each exercise, under the name of the function that the student writes."""

from agentkit.lessons.checks import basics, beyond, context, frameworks, patterns, teams_and_code  # noqa: F401
from agentkit.lessons.checks.expecting import CHECKS

__all__ = ["CHECKS"]
