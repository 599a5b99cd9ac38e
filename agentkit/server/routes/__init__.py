"""The REST routes."""

from fastapi import APIRouter

from agentkit.server.routes import memories, nodes, runs, sessions, tools

router = APIRouter()
for part in (sessions, runs, nodes, tools, memories):
    router.include_router(part.router)
