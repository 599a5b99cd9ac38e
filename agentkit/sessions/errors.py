"""The errors that sessions raise."""


class NotFound(LookupError):
    """The session, node or fact does not exist, or has been deleted."""


class Conflict(ValueError):
    """The request does not fit the current state. For example, the node is still running."""


class StoreError(OSError):
    """The database cannot be used. The message names the cause and never holds a password."""
