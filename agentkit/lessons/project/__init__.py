"""The course's final project: a student's pattern against ReAct, on tasks drawn afresh."""

from agentkit.lessons.project.judging import judge

__all__ = ["judge"]
