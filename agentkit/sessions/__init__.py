"""Conversations as trees, stored in a database. A turn remembers its chain of ancestors.

Read session.py first, and then tree.py and turn.py.
"""

from agentkit.sessions.errors import Conflict, NotFound, StoreError
from agentkit.sessions.memory import Memory
from agentkit.sessions.session import Session
from agentkit.sessions.store import Store
from agentkit.sessions.tree import Node
from agentkit.sessions.turn import Turn

__all__ = ["Conflict", "Memory", "Node", "NotFound", "Session", "Store", "StoreError", "Turn"]
