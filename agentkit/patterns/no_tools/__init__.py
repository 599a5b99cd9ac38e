from agentkit.patterns.no_tools.no_tools import no_tools

__all__ = ["no_tools"]
