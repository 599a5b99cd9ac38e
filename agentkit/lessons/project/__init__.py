"""The course's final project: a student's pattern against ReAct, on newly drawn tasks."""

from agentkit.lessons.project.judging import judge

__all__ = ["judge"]
