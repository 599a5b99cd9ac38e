from agentkit.patterns.reflection.reflection import Draft, reflection

__all__ = ["Draft", "reflection"]
