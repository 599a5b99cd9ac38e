from agentkit.patterns.hitl.hitl import hitl

__all__ = ["hitl"]
