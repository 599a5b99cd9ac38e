from agentkit.patterns.triage.triage import Classification, only, triage

__all__ = ["Classification", "only", "triage"]
