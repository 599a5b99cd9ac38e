"""The web page on which runs are stepped through.

state/         what the server knows about each browser tab, with no Gradio in it
drawing/       the Gradio components that show that state, and the actions that change it
serving/       the web server
launching.py   `launch`, which puts those three together
inline.py      `show`, which does so under a notebook's cell
"""

from agentkit.page.inline import show
from agentkit.page.launching import is_hosted, launch

__all__ = ["is_hosted", "launch", "show"]
