"""What can go wrong. Each kind is handled differently."""


class ToolError(Exception):
    """A call could not be carried out. The model reads the message and may try again."""


class OutcomeUnknown(ToolError):
    """The call may have done its work all the same, so it must not be repeated unasked."""


class RunError(Exception):
    """The run cannot go on for now. It stops as failed, with this message as its last event."""

    def __init__(self, message: str, stop_reason: str) -> None:
        super().__init__(message)
        self.stop_reason = stop_reason


class ModelError(RunError):
    """The model gave no reply. Resuming the run asks it again."""

    def __init__(self, message: str, stop_reason: str = "model_error") -> None:
        super().__init__(message, stop_reason)


class PatternError(TypeError):
    """The pattern's code has a mistake. It is raised, so that its author sees it."""
