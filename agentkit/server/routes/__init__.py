"""The REST routes."""

from agentkit.server.routes.sessions import router

__all__ = ["router"]
