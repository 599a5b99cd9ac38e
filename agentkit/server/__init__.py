"""The runtime as a service: REST with SSE, and flows over gRPC."""
