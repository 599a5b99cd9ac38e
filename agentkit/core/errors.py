"""Three things can go wrong, and each is handled differently."""


class ToolError(Exception):
    """A call could not be carried out. The model reads the message and may try again."""


class ModelError(Exception):
    """The model gave no reply. The run stops as failed, and can be resumed."""

    def __init__(self, message: str, stop_reason: str = "model_error") -> None:
        super().__init__(message)
        self.stop_reason = stop_reason


class PatternError(TypeError):
    """The pattern's code has a mistake. It is raised, so that its author sees it."""
