"""Parsers that turn a model's text into an action or a JSON value.

Models often stray from the format that they were asked for. A parser repairs a reply only where
the meaning is certain, and lists the repairs that it made. Otherwise it raises `Unreadable`.

The `parse_*` functions take plain text. The `read_*` functions, in `reading.py`, are for use
inside a pattern. To follow a ReAct reply through the package, start with `step.py`.
"""

from agentkit.parsing.errors import Unreadable
from agentkit.parsing.lenient_json import parse_json
from agentkit.parsing.reading import insist_on_reply, read_json, read_prose, read_step
from agentkit.parsing.step import STEP_FORMAT, Step, parse_step

__all__ = [
    "STEP_FORMAT",
    "Step",
    "Unreadable",
    "insist_on_reply",
    "parse_json",
    "parse_step",
    "read_json",
    "read_prose",
    "read_step",
]
