"""One idea: a pattern is a generator that yields requests, and a runner carries them out.

Read in this order: requests, notes, events, log, runner, calls, gate.
"""

from agentkit.core.errors import ModelError, PatternError, ToolError
from agentkit.core.events import Event
from agentkit.core.messages import Message, assistant, system, tool_result, user
from agentkit.core.model import Model, Reply
from agentkit.core.notes import (
    Answer,
    Critique,
    Note,
    Notice,
    Observation,
    Plan,
    Repair,
    Retry,
    Text,
    Thought,
)
from agentkit.core.phrase import Phrase, join_phrases, message_of
from agentkit.core.requests import Ask, Call, Parallel, Steps
from agentkit.core.result import Result
from agentkit.core.tool import Json, Tool

__all__ = [
    "Answer", "Ask", "Call", "Critique", "Event", "Json", "Message", "Model", "ModelError",
    "Note", "Notice", "Observation", "Parallel", "PatternError", "Phrase", "Plan", "Repair",
    "Reply", "Result", "Retry", "Steps", "Text", "Thought", "Tool", "ToolError", "assistant",
    "join_phrases", "message_of", "system", "tool_result", "user",
]  # fmt: skip
