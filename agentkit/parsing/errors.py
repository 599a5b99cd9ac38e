"""The error that every parser raises."""


class Unreadable(ValueError):
    """A reply cannot be used. The message is written for the model, so that it can try again."""
