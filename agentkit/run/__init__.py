"""`Run`: making one, and stepping, deciding on, forking, saving and showing it.

Read in this order: run, stepping, deciding, log_edits.
"""

from agentkit.run.run import Run
from agentkit.run.stepping import MAX_REQUESTS, STOPPED, Interrupted

__all__ = ["MAX_REQUESTS", "STOPPED", "Interrupted", "Run"]
