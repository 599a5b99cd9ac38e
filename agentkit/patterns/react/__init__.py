from agentkit.patterns.react.react import PROMPT, STOP, react, react_loop, react_prompt

__all__ = ["PROMPT", "STOP", "react", "react_loop", "react_prompt"]
