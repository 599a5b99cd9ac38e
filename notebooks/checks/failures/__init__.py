"""The failed run of each lesson's debugging exercise. Their models are all scripted.

What `vary` changes comes after the mistake, so the same fork fixes the run with either value.
One other value is enough to catch a fork that only writes the result in.
"""

from . import calls, loops, plans, specialists  # noqa: F401
