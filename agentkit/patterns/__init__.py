"""Each pattern is one generator, in a file of its own. Begin with `react.py`."""

from collections.abc import Callable
from typing import Any

from agentkit.core import Steps
from agentkit.patterns.function_calling import function_calling
from agentkit.patterns.react import react
from agentkit.patterns.summarize import summarize

Pattern = Callable[..., Steps[Any]]

PATTERNS: dict[str, Pattern] = {pattern.__name__: pattern for pattern in (react, function_calling)}

__all__ = ["PATTERNS", "Pattern", "function_calling", "react", "summarize"]
