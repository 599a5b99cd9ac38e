"""A run as OpenTelemetry spans, which follow OpenTelemetry's conventions for generative AI."""

from agentkit.traces.sending import TraceError, send_trace

__all__ = ["TraceError", "send_trace"]
