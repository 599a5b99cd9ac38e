"""Each pattern is one generator, in a file of its own. Begin with `react.py`."""

from collections.abc import Callable
from typing import Any

from agentkit.core import Steps
from agentkit.patterns.function_calling import function_calling
from agentkit.patterns.hitl import hitl
from agentkit.patterns.no_tools import no_tools
from agentkit.patterns.parts.passes_tests import passes_tests
from agentkit.patterns.parts.summarize import summarize
from agentkit.patterns.plan_execute import plan_execute
from agentkit.patterns.plan_execute_replan import plan_execute_replan
from agentkit.patterns.react import react
from agentkit.patterns.reflection import reflection
from agentkit.patterns.triage import triage

Pattern = Callable[..., Steps[Any]]

PATTERNS: dict[str, Pattern] = {
    "react": react,
    "function_calling": function_calling,
    "reflection": reflection,
    "plan_execute_replan": plan_execute_replan,
    "plan_execute": plan_execute,
    "hitl": hitl,
    "triage": triage,
    "no_tools": no_tools,
}

__all__ = [
    "PATTERNS", "Pattern", "function_calling", "hitl", "no_tools", "passes_tests",
    "plan_execute", "plan_execute_replan", "react", "reflection", "summarize", "triage",
]  # fmt: skip
