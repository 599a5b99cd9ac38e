from agentkit.patterns.plan_execute_replan.plan_execute_replan import Review, plan_execute_replan

__all__ = ["Review", "plan_execute_replan"]
