"""What can be wrong with a flow."""


class FlowError(ValueError):
    """Found by the check, it is raised. Met in a run, it becomes the run's last event."""

    def __init__(self, message: str, stop_reason: str = "flow_error") -> None:
        super().__init__(message)
        self.stop_reason = stop_reason


def field_error(node: str, field: str, problem: object) -> FlowError:
    return FlowError(f"Node {node!r}, field {field!r}: {problem}")
