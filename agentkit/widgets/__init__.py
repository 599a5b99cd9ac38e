"""Widgets that put buttons on a run in a notebook."""

from agentkit.widgets.stepper import Stepper

__all__ = ["Stepper"]
