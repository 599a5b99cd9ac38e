"""What the page and the notebook widget share: what their buttons do, and what their forms hold."""

from agentkit.player.buttons import Frames, Player
from agentkit.player.ways_on import live_offer

__all__ = ["Frames", "Player", "live_offer"]
