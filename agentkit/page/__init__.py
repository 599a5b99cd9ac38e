"""The Gradio page."""

from agentkit.page.serving import launch

__all__ = ["launch"]
