from agentkit.patterns.function_calling.function_calling import (
    PROMPT,
    function_calling,
    one_by_one,
    tool_loop,
)

__all__ = ["PROMPT", "function_calling", "one_by_one", "tool_loop"]
