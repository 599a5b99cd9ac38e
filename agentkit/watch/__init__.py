"""Step through anybody's agent. It is pointed at our endpoint, and its traffic becomes a Run.

Read in this order: follower, conversations, run.
"""

from agentkit.watch.block import watching
from agentkit.watch.replay import Replay
from agentkit.watch.run import WatchedRun, watch

__all__ = ["Replay", "WatchedRun", "watch", "watching"]
