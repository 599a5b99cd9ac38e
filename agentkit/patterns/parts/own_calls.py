"""Calls that a pattern offers to the model and then handles itself, so that no tool runs.

A supervisor's call to another agent is an example: to the model, it looks like any other tool.
"""

from agentkit.core import Call, Json, Observation, Phrase, Result, Steps


def tool_spec(name: str, description: str, /, **parameters: str) -> Json:
    """Describe a call as if it were a tool. Each keyword names and explains a text parameter."""
    properties = {key: {"type": "string", "description": text} for key, text in parameters.items()}
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    return {"name": name, "description": description, "parameters": schema}


def has_text_argument(call: Call, name: str) -> bool:
    value = call.args.get(name) if isinstance(call.args, dict) else None
    return isinstance(value, str) and bool(value.strip())


def text_argument(call: Call, name: str) -> str:
    return str(call.args.get(name, "")) if isinstance(call.args, dict) else ""


def refuse(call: Call, reason: str) -> Steps[Result]:
    """Turn the model's mistake into an observation, so that the model can correct it."""
    observation = yield Observation(Phrase("Error: {reason}", reason=reason), call.tool)
    return Result(observation.text, error=True)
