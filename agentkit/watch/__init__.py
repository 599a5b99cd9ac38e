"""Step through any agent. Its requests go to an endpoint of ours, and its traffic becomes a Run.

Read the modules in this order: follower, conversations, run.
"""

from agentkit.watch.block import watching
from agentkit.watch.replay import Replay
from agentkit.watch.run import WatchedRun, watch

__all__ = ["Replay", "WatchedRun", "watch", "watching"]
