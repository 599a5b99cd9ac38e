"""A run as OpenTelemetry spans, in the conventions for generative AI."""

from agentkit.traces.sending import TraceError, send_trace

__all__ = ["TraceError", "send_trace"]
