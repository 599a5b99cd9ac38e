"""The failed run of each lesson's debugging exercise. Their models are all scripted.

What `vary` changes comes after the mistake, so the same fork fixes the run whatever is drawn.
"""

from . import calls, loops, plans, specialists  # noqa: F401
