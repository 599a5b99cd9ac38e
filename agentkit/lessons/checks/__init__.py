"""One check for each exercise, under the name of the function that the student writes."""

from agentkit.lessons.checks import basics, beyond, patterns  # noqa: F401
from agentkit.lessons.checks.expecting import CHECKS

__all__ = ["CHECKS"]
