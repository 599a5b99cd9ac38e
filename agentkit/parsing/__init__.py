"""From a model's text to an action or a JSON value, with a list of the repairs that it took."""

from agentkit.parsing.lenient_json import Unreadable, parse_json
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
