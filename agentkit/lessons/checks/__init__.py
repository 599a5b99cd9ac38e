"""One check for each exercise, under the name of the function that the student writes."""

from agentkit.lessons.checks import (  # noqa: F401
    applications,
    basics,
    context,
    failures,
    frameworks,
    patterns,
    project,
    teams_and_code,
)
from agentkit.lessons.writing import CHECKS

__all__ = ["CHECKS"]
