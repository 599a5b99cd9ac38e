"""Conversations as trees, kept in a database. A turn's memory is its chain of ancestors.

Read in this order: session, tree, turn.
"""

from agentkit.sessions.errors import Conflict, NotFound, StoreError
from agentkit.sessions.memory import Memory
from agentkit.sessions.session import Session
from agentkit.sessions.store import Store
from agentkit.sessions.tree import Node
from agentkit.sessions.turn import Turn

__all__ = ["Conflict", "Memory", "Node", "NotFound", "Session", "Store", "StoreError", "Turn"]
