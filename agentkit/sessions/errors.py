"""What can go wrong with a session."""


class NotFound(LookupError):
    """There is no such session or node, or no longer."""


class Conflict(ValueError):
    """The node is in no state for that, such as one that is still running."""


class StoreError(OSError):
    """The database cannot be used. The message names the cause, and holds no password."""
