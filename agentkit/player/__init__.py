"""What the page and the notebook widget share: what their buttons do, and what they show."""

from agentkit.player.player import Player
from agentkit.player.recovery import live_offer

__all__ = ["Player", "live_offer"]
