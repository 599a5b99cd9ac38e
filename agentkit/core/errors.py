"""The kinds of error in a run. The runner handles each kind differently."""


class ToolError(Exception):
    """A call could not be carried out. The model reads the message and may try again."""


class OutcomeUnknown(ToolError):
    """A call failed, but may still have done its work. Only a person may decide to repeat it."""


class RunError(Exception):
    """The run cannot go on for now. It stops as failed, with this message as its last event."""

    def __init__(self, message: str, stop_reason: str) -> None:
        super().__init__(message)
        self.stop_reason = stop_reason


class ModelError(RunError):
    """The model gave no reply. It is asked again when the run is resumed."""

    def __init__(self, message: str, stop_reason: str = "model_error") -> None:
        super().__init__(message, stop_reason)


class PatternError(TypeError):
    """The pattern's code has a mistake. The error is raised, so that its author sees it."""
