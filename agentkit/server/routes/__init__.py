"""The REST routes."""

from fastapi import APIRouter

from agentkit.server.routes import health, memories, nodes, runs, sessions, tools

router = APIRouter()
for module in (sessions, runs, nodes, tools, health, memories):
    router.include_router(module.router)
