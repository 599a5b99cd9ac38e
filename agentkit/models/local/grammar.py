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
# Forbid optional white space, which a small model may write without end. Be lenient about parts
# of a schema that a grammar cannot express, since the executor checks the arguments anyway.
_OPTIONS = {"x-guidance": {"whitespace_flexible": False, "lenient": True}}


def step_grammar(tools: Sequence[Json]) -> str:
    """Allow a Thought and then an Action: a tool with arguments that fit it, or the answer."""
    actions = []  # for each action, its fixed opening and the schema of the value that follows
    for tool in tools:
        opening = f'{{"type":"tool","name":{_json(tool["name"])},"args":'
        actions.append((opening, in_current_draft(tool["parameters"])))
    actions.append(('{"type":"finish","answer":', {"type": "string"}))

    choices = [f"{_json(opening)} value_{n}" for n, (opening, _) in enumerate(actions)]
    values = [f"value_{n}: %json {_json(form | _OPTIONS)}" for n, (_, form) in enumerate(actions)]
    return "\n".join([_STEP, f"action: {' | '.join(choices)}", *values, ""])


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
