"""`Run`: making one, stepping it, deciding, forking, saving and showing."""

from agentkit.run.run import MAX_REQUESTS, STOPPED, Interrupted, Run

__all__ = ["MAX_REQUESTS", "STOPPED", "Interrupted", "Run"]
