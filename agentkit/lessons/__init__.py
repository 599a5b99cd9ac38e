"""What the course's notebooks use besides agentkit itself."""

from agentkit.host.language import set_language
from agentkit.lessons.checking import check
from agentkit.lessons.debugging import failed_run
from agentkit.lessons.keys import give_key
from agentkit.lessons.notebook_errors import explain_in_this_notebook
from agentkit.lessons.project import judge
from agentkit.lessons.showing import ask, first, framework_runs, plays_our_recordings, sketch
from agentkit.lessons.vectors import recorded_vectors
from agentkit.views.source import source

__all__ = [
    "ask",
    "check",
    "failed_run",
    "first",
    "framework_runs",
    "give_key",
    "judge",
    "plays_our_recordings",
    "recorded_vectors",
    "set_language",
    "sketch",
    "source",
]

explain_in_this_notebook()
