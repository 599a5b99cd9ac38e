"""Compression replaces a long context with a shorter text that the model has written."""

from dataclasses import dataclass

from agentkit.core import Note, Phrase, Reply, Steps
from agentkit.parsing import read_prose


@dataclass
class Compression(Note):
    """The shorter text, with the size of the context before and after, in characters."""

    text: str
    before: int
    after: int


def read_compressed(reply: Reply, before: int) -> Steps[str]:
    """Return the text that replaces a context of `before` characters, or "" if it is unusable."""
    text = read_prose(reply)
    if reply.cut_off:  # the missing part may have held a fact that the task needs
        problem = Phrase("The compressed text was cut off, so it is not used.")
    elif not 0 < len(text) < before:
        problem = Phrase("The compressed text was empty or no shorter, so it is not used.")
    else:
        yield Compression(text, before, len(text))
        return text
    yield Compression(problem, before, before)
    return ""
