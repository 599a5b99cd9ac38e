"""Learn how LLM agents work by stepping through them."""

from agentkit.core import Answer, Ask, Call, Event, Parallel, Thought, assistant, system, user
from agentkit.host.moved import forward_old_paths
from agentkit.run import Run
from agentkit.tools import ToolError, tool
from agentkit.watch import watching

forward_old_paths()

__all__ = [
    "Answer", "Ask", "Call", "Event", "Parallel", "Run", "Thought", "ToolError", "assistant",
    "system", "tool", "user", "watching",
]  # fmt: skip
