"""Learn how LLM agents work by stepping through them."""

from agentkit.core import Answer, Ask, Call, Event, Parallel, Thought, assistant, system, user
from agentkit.models.usage import Prices
from agentkit.run import Run
from agentkit.run.budget import Budget
from agentkit.tools import ToolError, tool
from agentkit.watch import watching

__all__ = [
    "Answer", "Ask", "Budget", "Call", "Event", "Parallel", "Prices", "Run", "Thought",
    "ToolError", "assistant", "system", "tool", "user", "watching",
]  # fmt: skip
