from agentkit.patterns.plan_execute.plan_execute import Compression, plan_execute

__all__ = ["Compression", "plan_execute"]
