"""The course's checks. Each exercise has the name of the function that the student writes.

`check`, `failed_run` and `agentkit mark` load this package because it lies beside the notebooks.
A small course can have a single file, `checks.py`, as `my_lesson` has.
"""

from . import (  # noqa: F401
    applications,
    basics,
    context,
    failures,
    frameworks,
    patterns,
    project,
    teams_and_code,
)
