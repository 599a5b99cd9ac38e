"""The core of agentkit: a pattern yields requests, and a runner carries them out.

A pattern is a generator that does no I/O of its own. It yields a request, such as `Ask` (the
model) or `Call` (a tool), and the runner sends the result back in. The runner also adds
everything that happens to a log. Every other feature follows from that:

- Stepping: the runner does nothing until somebody asks for the next event.
- Approval: before a gated tool runs, the runner logs an `approval` event and returns. A person
  adds a `decision` entry to the log. When the runner is next advanced, it finds the decision and
  runs or rejects the call. The pattern has been paused at its `yield Call(...)` all the while.
- Resuming: a generator cannot be saved, but a log can. A new runner starts the pattern from the
  beginning. For each request that is already in the log, it sends back the logged result and
  does nothing else. Where the log ends, it goes on for real.
- Forking: this is resuming from a copy of the log that is cut off at one event, usually with that
  event's result replaced. A decision is copied only if its call's result is copied too. So a
  fork never runs a gated tool on the strength of an old approval: it asks again.

Read the modules in this order: requests, notes, events, log, waiting, runner, calls, gate.

Users do not hold a runner, but a `Run`, from `agentkit/run/`. It calls `Runner.advance` for each
step, and stops doing so after an `error` event until the user resumes. It also writes decisions
and makes forks (see `run/log_edits.py`), and saves the log to disk (see `run/log.py`).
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
