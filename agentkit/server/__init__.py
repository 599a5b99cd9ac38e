"""agentkit as a service: sessions over REST and server-sent events, and flows over gRPC."""
