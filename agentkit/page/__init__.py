"""The Gradio page. Begin with `layout.py`, for what is on it, and `screen.py`, for how it works."""

from agentkit.page.inline import show
from agentkit.page.serving.server import launch

__all__ = ["launch", "show"]
