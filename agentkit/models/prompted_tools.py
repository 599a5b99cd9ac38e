"""Function calling for a model that has none: tools go into the prompt, calls come back as text."""

from collections.abc import Callable
from dataclasses import replace
from json import loads

from agentkit.core import Ask, Call, Message, Reply, assistant, system, user
from agentkit.models.remote.request import with_only_the_forced_tool
from agentkit.parsing import STEP_FORMAT, Step, Unreadable, parse_step
from agentkit.tools import describe

PROMPT = "You have these tools:\n{tools}\n\n{step_format}"
TOOL_OPTIONS = ("tool_choice", "parallel_tool_calls")


def with_prompted_tools(ask: Callable[[Ask], Reply], request: Ask) -> Reply:
    """Ask in the ReAct text protocol, and give the reply back as if the call had been native."""
    request = with_only_the_forced_tool(request)
    if request.options:  # a server refuses these in a request that has no tools
        options = {name: v for name, v in request.options.items() if name not in TOOL_OPTIONS}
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
        return reply  # prose is an answer here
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
    results = {m.get("tool_call_id"): m["content"] for m in messages if m["role"] == "tool"}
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
