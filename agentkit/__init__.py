"""Learn how LLM agents work by stepping through them."""

from agentkit.core import Answer, Ask, Call, Event, Parallel, Thought, assistant, system, user
from agentkit.run import Run
from agentkit.tools import ToolError, tool
from agentkit.watch import watching

__all__ = [
    "Answer", "Ask", "Call", "Event", "Parallel", "Run", "Thought", "ToolError", "assistant",
    "system", "tool", "user", "watching",
]  # fmt: skip
