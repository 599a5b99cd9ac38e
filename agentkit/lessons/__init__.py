"""What the course's notebooks use besides agentkit itself."""

from agentkit.lessons.checking import check
from agentkit.lessons.showing import ask, first, framework_runs, plays_our_recordings, sketch
from agentkit.lessons.vectors import recorded_vectors
from agentkit.views.source import source

__all__ = [
    "ask",
    "check",
    "first",
    "framework_runs",
    "plays_our_recordings",
    "recorded_vectors",
    "sketch",
    "source",
]
