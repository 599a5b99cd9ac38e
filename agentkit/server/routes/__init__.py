"""The REST routes."""

from fastapi import APIRouter

from agentkit.server.routes import nodes, runs, sessions, tools

router = APIRouter()
for part in (sessions, runs, nodes, tools):
    router.include_router(part.router)
