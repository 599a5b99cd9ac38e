"""Buttons for notebooks."""

from agentkit.widgets.stepper import Stepper

__all__ = ["Stepper"]
