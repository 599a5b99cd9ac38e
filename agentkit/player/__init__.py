"""What the page and the notebook widget share: what their buttons do, and what they show."""

from agentkit.player.buttons import Player
from agentkit.player.ways_on import live_offer

__all__ = ["Player", "live_offer"]
