"""The player, which the page and the notebook's stepper share.

`player.py` has what the buttons do, and `panes.py` and `forms.py` have what is shown around them.
"""

from agentkit.player.player import Player
from agentkit.player.recovery import live_offer

__all__ = ["Player", "live_offer"]
