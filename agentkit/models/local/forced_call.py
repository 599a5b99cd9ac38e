"""Force a call of the tool that `tool_choice` names.

llama.cpp ignores the name, and even with "required" it lets the model talk until its tokens run
out. So the model is shown that one tool, and its whole reply is held to the tool's arguments.
"""

from dataclasses import replace

from agentkit.core import Ask, Reply
from agentkit.models.remote.request import forced_tool_spec
from agentkit.models.remote.response import reply_from_message
from agentkit.tools.schemas import in_current_draft


def ask_for_arguments(request: Ask) -> Ask:
    """Rewrite a request that forces a tool. Any other request comes back as it is."""
    if not (tool := forced_tool_spec(request)):
        return request
    schema = {"name": "arguments", "schema": in_current_draft(tool["parameters"])}
    form = {"type": "json_schema", "json_schema": schema}
    options = (request.options or {}) | {"tool_choice": "none", "response_format": form}
    return replace(request, tools=[tool], options=options)


def as_forced_call(reply: Reply, request: Ask) -> Reply:
    """Turn the arguments that the model wrote into a call of the forced tool."""
    if reply.calls or not (tool := forced_tool_spec(request)):
        return reply
    call = {"name": tool["name"], "arguments": reply.text}
    calls = reply_from_message({"tool_calls": [call]}, reply.cut_off).calls
    return replace(reply, text="", calls=calls, raw=reply.text)
