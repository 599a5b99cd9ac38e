"""Find the part of a request that agentkit itself wrote. Only that part may be kept on disk.

The package's recordings hold the prompts of all the built-in patterns, and nothing that a user
wrote. So a line or a tool is ours if it occurs in them, and anything else is a user's.
"""

from functools import cache
from itertools import takewhile

from agentkit.core import Ask, Json, system
from agentkit.models.recordings import shipped

MIN_CHARS = 50  # a shorter text is read too quickly to be worth a file


def own_part(request: Ask) -> Ask | None:
    """Return the request's system message and tools, up to the first line or tool of a user's."""
    lines = _system_lines(request)
    own_lines = list(takewhile(lambda line: line in _shipped_lines(), lines))
    text = "\n".join(own_lines).rstrip()
    if len(text) < MIN_CHARS:
        return None
    if own_lines != lines:  # the tools come after the user's line, so their state depends on it
        return Ask([system(text)])
    own_tools = list(takewhile(lambda tool: tool in _shipped_tools(), request.tools))
    return Ask([system(text)], own_tools)


def _system_lines(request: Ask) -> list[str]:
    match request.messages:
        case [{"role": "system", "content": str(text)}, *_]:
            return text.split("\n")
    return []


@cache
def _shipped_lines() -> set[str]:
    return {line for reply in shipped().replies.values() for line in _system_lines(reply.request)}


@cache
def _shipped_tools() -> list[Json]:
    return [tool for reply in shipped().replies.values() for tool in reply.request.tools]
