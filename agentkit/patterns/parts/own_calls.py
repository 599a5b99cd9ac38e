"""Calls that a pattern offers and answers itself, such as to another agent. No tool runs."""

from agentkit.core import Call, Json, Observation, Result, Steps


def tool_spec(name: str, description: str, /, **parameters: str) -> Json:
    """What the model is told, as of a tool. Every parameter is text, and comes with its meaning."""
    properties = {key: {"type": "string", "description": text} for key, text in parameters.items()}
    schema = {"type": "object", "properties": properties, "required": list(parameters)}
    return {"name": name, "description": description, "parameters": schema}


def has_text_arguments(call: Call, *names: str) -> bool:
    args = call.args if isinstance(call.args, dict) else {}
    return all(isinstance(args.get(name), str) and args[name].strip() for name in names)


def text_argument(call: Call, name: str) -> str:
    return str(call.args.get(name, "")) if isinstance(call.args, dict) else ""


def refuse(call: Call, reason: str) -> Steps[Result]:
    """The model's mistake becomes an observation that it can correct."""
    seen = yield Observation(f"Error: {reason}", str(call.tool))
    return Result(seen.text, error=True)
