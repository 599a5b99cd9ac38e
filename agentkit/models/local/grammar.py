"""The grammar that holds a ReAct step to its form. Every word and every choice is the model's.

It is written in llguidance's notation, which llama.cpp reads.
"""

import json
from collections.abc import Sequence

from agentkit.core import Json
from agentkit.tools.schemas import in_current_draft

_STEP = r"""%llguidance {}
start: "Thought: " THOUGHT "\nAction: " action "}"
THOUGHT: /[^\n]+/"""
# A small model can get lost in white space. What a grammar cannot express, the executor checks.
_OPTIONS = {"x-guidance": {"whitespace_flexible": False, "lenient": True}}


def step_grammar(tools: Sequence[Json]) -> str:
    """A Thought, and then an Action: one of these tools with arguments that fit, or the answer."""
    actions = [
        (
            f'{{"type":"tool","name":{_json(tool["name"])},"args":',
            in_current_draft(tool["parameters"]),
        )
        for tool in tools
    ]
    actions.append(('{"type":"finish","answer":', {"type": "string"}))
    choices = [f"{_json(opening)} value_{n}" for n, (opening, _) in enumerate(actions)]
    values = [f"value_{n}: %json {_json(form | _OPTIONS)}" for n, (_, form) in enumerate(actions)]
    return "\n".join([_STEP, f"action: {' | '.join(choices)}", *values, ""])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
