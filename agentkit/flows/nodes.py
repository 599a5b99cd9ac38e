"""The built-in node types. Each is a function from its config to its output."""

import json
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from agentkit.core import (
    Answer,
    Ask,
    Call,
    Json,
    Message,
    Result,
    Steps,
    Text,
    Thought,
    Tool,
    system,
    tool_result,
    user,
)
from agentkit.flows import conditions, node_checks
from agentkit.flows.binding import as_text, parse_path
from agentkit.flows.errors import FlowError
from agentkit.flows.flow import Flow
from agentkit.flows.registry import AGENT_PATTERNS, Context, node_type
from agentkit.flows.running import Walk
from agentkit.flows.variables import Change
from agentkit.host.datafiles import nearest
from agentkit.parsing import insist_on_reply, read_json
from agentkit.patterns.function_calling import one_by_one
from agentkit.tools.results import structure_in


@node_type("var")
def var(config: Any) -> Any:
    return config


@node_type(
    "llm",
    fields={"messages": list, "system": str, "prompt": object, "tools": list, "schema": dict},
    fixed=["tools", "schema"],
    outputs=["text", "tool_calls", "message", "value"],
    check=node_checks.check_llm,
)
def llm(config: Json, context: Context) -> Steps[Json]:
    tools = _tools_named(config.get("tools") or [], context.tools)
    reply = yield Ask(_messages(config, context), tools, schema=config.get("schema"))
    read = None
    if config.get("schema") and not reply.calls:
        reply = read.reply if (read := (yield from read_json(reply))) else None
    else:
        reply = yield from insist_on_reply(reply)
    if reply is None:
        raise FlowError("The model gave no reply that could be read.")
    yield Thought(reply.reasoning)
    yield Text(reply.text)
    calls: list[Json] = [
        {"id": call.id, "name": call.tool, "args": call.args} for call in reply.calls
    ]
    offered = [each.name for each in tools]
    calls = [call if call["name"] in offered else call | {"refused": True} for call in calls]
    context.calls += reply.calls
    context.calls_not_run += reply.calls
    output = {"text": reply.text, "tool_calls": calls or None, "message": reply.message}
    return output | {"value": read.value if read else None}


@node_type(
    "tool",
    fields={"name": str, "args": dict | str, "call_id": str, "calls": list},
    outputs=["text", "value", "error", "messages"],
    check=node_checks.check_tool,
)
def tool(config: Json, context: Context) -> Steps[Json]:
    """One call by `name` and `args`; or all the `calls` that an llm node asked for."""
    one = {"name": config.get("name"), "args": config.get("args"), "id": config.get("call_id")}
    listed = (config["calls"] or []) if "calls" in config else [one]
    calls = [_call(each, context) for each in listed]
    for call in calls:
        context.note_as_run(call)
    results = yield from one_by_one(calls)
    text = "\n".join(result.text for result in results)
    return {
        "text": text,
        "value": _value_of(results[0]) if len(results) == 1 else _parsed(text),
        "error": any(result.error for result in results),
        "messages": [tool_result(c.id, r.excerpt) for c, r in zip(calls, results, strict=True)],
    }


@node_type(
    "python",
    fields={"code": str, "inputs": dict},
    required=["code"],
    fixed=["code"],
    check=node_checks.check_python,
)
def python(config: Json) -> Steps[Any]:
    result = yield Call("script", {"code": config["code"], "inputs": config.get("inputs") or {}})
    if result.error:
        raise FlowError(result.text.removeprefix("Error: "))
    ran = _parsed(result.text)
    if isinstance(ran, dict) and "value" in ran:
        printed = ran.get("printed", "").removesuffix("\n") or None
        return printed if ran["value"] is None else ran["value"]
    return ran  # a person has forked the run here, and written the value


@node_type(
    "selector",
    fields={"condition": str, "vars": list, "true_goto": str, "false_goto": str},
    required=["vars"],
    fixed=["condition", "true_goto", "false_goto"],
    targets=["true_goto", "false_goto"],
    outputs=["result", "goto"],
    check=node_checks.check_selector,
)
def selector(config: Json, context: Context) -> Json:
    result = conditions.holds(config.get("condition") or "and", config["vars"])
    goto = config.get("true_goto" if result else "false_goto")
    context.goto = [goto] if goto else []
    return {"result": result, "goto": goto}


@node_type(
    "injector",
    fields={"from": object, "to": str, "operate": str},
    required=["from", "to"],
    fixed=["to", "operate"],
    outputs=["to", "operate", "value", "variable"],
    check=node_checks.check_injector,
)
def injector(config: Json, context: Context) -> Json:
    change = Change(config.get("operate") or "assign", parse_path(config["to"]), config["from"])
    context.variables.change(change)
    output = {"to": ".".join(change.path), "operate": change.operate, "value": change.value}
    if context.variables.is_variable(node := change.path[0]):
        output["variable"] = {node: context.variables[[node]]}
    return output


@node_type(
    "workflow",
    fields={"flow": dict, "inputs": dict},
    required=["flow"],
    fixed=["flow"],
    check=node_checks.check_workflow,
)
def workflow(config: Json, context: Context) -> Steps[Any]:
    flow = Flow(**config["flow"])
    return (yield from Walk(flow, flow.checked_inputs(config.get("inputs")), context).run())


@node_type(
    "agent",
    fields={"pattern": str, "task": object, "tools": list, "options": dict},
    required=["task"],
    fixed=["pattern", "tools"],
    outputs=["text", "stop_reason"],
    check=node_checks.check_agent,
)
def agent(config: Json, context: Context) -> Steps[Json]:
    pattern = AGENT_PATTERNS[(config.get("pattern") or "react").replace("-", "_")]
    shared = {"system_prompt": context.system_prompt, "history": context.history}
    options = {name: value for name, value in shared.items() if value}
    options |= node_checks.agent_options(config)
    tools = _tools_named(node_checks.tools_of_agent(config), context.tools)
    answer = yield from pattern(as_text(config["task"]), tools, **options)
    answer = answer if isinstance(answer, Answer) else Answer(str(answer))
    yield Text(answer.text)
    return {"text": answer.text, "stop_reason": answer.stop_reason}


def _messages(config: Json, context: Context) -> list[Message]:
    turns = [user(turn) if isinstance(turn, str) else turn for turn in config.get("messages") or []]
    if not all(isinstance(turn, dict) and "role" in turn for turn in turns):
        raise FlowError('Each of its messages needs a "role" and a "content".')
    turns = [turn | {"content": as_text(turn.get("content"))} for turn in turns]
    own = turns.pop(0)["content"] if turns and turns[0]["role"] == "system" else ""
    instructions = "\n\n".join(filter(None, [config.get("system"), own, context.system_prompt]))
    prompt = [user(as_text(config["prompt"]))] if "prompt" in config else []
    return [system(instructions)] * bool(instructions) + [*context.history, *prompt, *turns]


def _tools_named(names: Sequence[str], tools: Sequence[Tool]) -> list[Tool]:
    found = []
    for name in names:
        if not (these := [tool for tool in tools if node_checks.matches_name(tool, name)]):
            raise FlowError(f"There is no tool {name!r}. {nearest(name, (t.name for t in tools))}")
        found += these
    return found


def _call(call: Any, context: Context) -> Call:
    if not (isinstance(call, dict) and isinstance(call.get("name"), str)):
        raise FlowError(f"A call needs the name of a tool, and this has none: {call!r:.80}.")
    args = _parsed(call["args"]) if isinstance(call.get("args"), str) else call.get("args") or {}
    args = args if isinstance(args, dict) else as_text(args)
    # Variables hold only JSON, so a model's call has lost the list of tools that it was offered.
    offered: list[str] | None = [] if call.get("refused") else None
    for original in context.calls:
        if original.tool == call["name"] and original.args == args:
            offered = original.offered
    return Call(call["name"], args, call.get("id") or "", offered=offered)


def _value_of(result: Result) -> Any:
    """Return the tool's own value. Text that holds a JSON object or array is read as that."""
    return structure_in(result.value) if isinstance(result.value, str) else result.value


def _parsed(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text, parse_constant=str)
    return text
