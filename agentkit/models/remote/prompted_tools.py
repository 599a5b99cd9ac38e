"""Function calling for a server that does not support it.

The tools are described in the prompt, and the model writes its calls as text.
"""

from collections.abc import Callable
from dataclasses import replace
from json import loads

from agentkit.core import Ask, Call, Message, Reply, assistant, system, user
from agentkit.models.remote.request import forced_tool_spec
from agentkit.parsing import STEP_FORMAT, Step, Unreadable, parse_step
from agentkit.tools import describe

PROMPT = "You have these tools:\n{tools}\n\n{step_format}"
TOOL_OPTIONS = ("tool_choice", "parallel_tool_calls")


def with_prompted_tools(ask: Callable[[Ask], Reply], request: Ask) -> Reply:
    """Ask in the ReAct text protocol, and return the reply as if the call had been native."""
    if forced := forced_tool_spec(request):  # a prompt cannot force a call, but can offer no other
        request = replace(request, tools=[forced])
    if request.options:  # a server refuses these in a request that has no tools
        options = {
            name: value for name, value in request.options.items() if name not in TOOL_OPTIONS
        }
        request = replace(request, options=options)
    messages = _as_text(request.messages)
    if not request.tools:
        return ask(replace(request, messages=messages))
    prompt = PROMPT.format(tools=describe(request.tools), step_format=STEP_FORMAT)
    if messages and messages[0]["role"] == "system":
        prompt = f"{messages.pop(0)['content']}\n{prompt}"
    as_text = replace(request, messages=[system(prompt), *messages], tools=[], schema=None)
    reply = ask(replace(as_text, stop=["\nObservation:"], actions=request.tools))
    try:
        step = parse_step(reply.text, request.tools, reply.cut_off)
    except Unreadable:
        return reply  # in function calling, plain prose is the answer
    return replace(
        reply,
        text=step.answer or "",
        calls=[] if step.is_finish else [Call(step.tool, step.args)],
        reasoning=reply.reasoning or step.thought,
        echo={"reasoning_content": step.thought},  # so the next request shows the model its Thought
        repairs=reply.repairs + step.repairs,
        raw=reply.raw or reply.text,
    )


def _as_text(messages: list[Message]) -> list[Message]:
    """Rewrite earlier calls and their results as ReAct steps and observations."""
    results = {
        turn.get("tool_call_id"): turn["content"] for turn in messages if turn["role"] == "tool"
    }
    turns = []
    for message in messages:
        thought = message.get("reasoning_content") or ""
        for call in message.get("tool_calls", []):
            function = call["function"]
            step = Step(thought, function["name"], loads(function["arguments"]))
            turns += [assistant(step.text), user(f"Observation: {results.get(call['id'], '')}")]
        if message["role"] != "tool" and not message.get("tool_calls"):
            turns.append({"role": message["role"], "content": message.get("content") or ""})
    return turns
