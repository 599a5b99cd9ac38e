"""The built-in node types. Each is a function from its config to its output."""

from typing import Any

from agentkit.core import (
    Answer,
    Ask,
    Call,
    Json,
    Message,
    Phrase,
    Result,
    Steps,
    Text,
    Thought,
    Tool,
    system,
    tool_result,
    user,
)
from agentkit.core.result import value_in
from agentkit.flows import conditions, node_checks
from agentkit.flows.binding import as_text, parse_path
from agentkit.flows.errors import FlowError, short_repr
from agentkit.flows.flow import Flow
from agentkit.flows.registry import AGENT_PATTERNS, Context, node_type, pattern_name_in
from agentkit.flows.running import Walk
from agentkit.flows.tools import select_tools, tools_of_agent
from agentkit.flows.variables import Change
from agentkit.parsing import insist_on_reply, read_json
from agentkit.patterns.function_calling import run_in_order
from agentkit.tools.results import cause_in, structure_in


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
    """Ask the model once. The calls that it asks for are left for a tool node to run."""
    tools = select_tools(config.get("tools") or [], context.tools)
    reply = yield Ask(_messages(config, context), tools, schema=config.get("schema"))
    structured = None
    if config.get("schema") and not reply.calls:
        structured = yield from read_json(reply)
        reply = structured.reply if structured else None
    else:
        reply = yield from insist_on_reply(reply)
    if reply is None:
        raise FlowError(Phrase("The model gave no reply that could be read."))
    yield Thought(reply.reasoning)
    yield Text(reply.text)
    context.calls += reply.calls
    context.calls_not_run += reply.calls
    return {
        "text": reply.text,
        "tool_calls": [_call_as_json(call, tools) for call in reply.calls] or None,
        "message": reply.message,
        "value": structured.value if structured else None,
    }


@node_type(
    "tool",
    fields={"name": str, "args": dict | str, "call_id": str, "calls": list},
    outputs=["text", "value", "error", "messages"],
    check=node_checks.check_tool,
)
def tool(config: Json, context: Context) -> Steps[Json]:
    """Make one call from `name` and `args`, or all the `calls` that an llm node asked for."""
    if "calls" in config:
        requested = config["calls"] or []
    else:
        requested = [
            {"name": config.get("name"), "args": config.get("args"), "id": config.get("call_id")}
        ]
    calls = [_call_from_json(data, context) for data in requested]
    for call in calls:
        context.note_as_run(call)
    results = yield from run_in_order(calls)
    text = "\n".join(result.text for result in results)
    return {
        "text": text,
        "value": _value_of(results[0]) if len(results) == 1 else value_in(text),
        "error": any(result.error for result in results),
        "messages": [
            tool_result(call.id, result.excerpt)
            for call, result in zip(calls, results, strict=True)
        ],
    }


@node_type(
    "python",
    fields={"code": str, "inputs": dict},
    required=["code"],
    fixed=["code"],
    check=node_checks.check_python,
)
def python(config: Json) -> Steps[Any]:
    """Run code in the sandbox. The output is its last expression, or else what it printed."""
    result = yield Call("script", {"code": config["code"], "inputs": config.get("inputs") or {}})
    if result.error:
        raise FlowError(cause_in(result))
    output = result.value
    if not (isinstance(output, dict) and "value" in output):
        return output  # a person has forked the run here, and written the value
    if output["value"] is not None:
        return output["value"]
    return output.get("printed", "").removesuffix("\n") or None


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
    """Test a condition, and choose the node that comes next."""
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
    """Change a variable, or a field in another node's config."""
    change = Change(config.get("operate") or "assign", parse_path(config["to"]), config["from"])
    context.variables.change(change)
    output = {"to": ".".join(change.path), "operate": change.operate, "value": change.value}
    node = change.path[0]
    if context.variables.is_variable(node):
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
    """Run another flow, which has variables of its own."""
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
    """Run a whole pattern, such as ReAct, on a task."""
    node_checks.check_agent_options(config)
    pattern = AGENT_PATTERNS[pattern_name_in(config)]
    from_the_run = {"system_prompt": context.system_prompt, "history": context.history}
    options = {name: value for name, value in from_the_run.items() if value}
    options |= config.get("options") or {}
    tools = select_tools(tools_of_agent(config), context.tools)
    answer = yield from pattern(as_text(config["task"]), tools, **options)
    if not isinstance(answer, Answer):
        answer = Answer(str(answer))
    yield Text(answer.text)
    return {"text": answer.text, "stop_reason": answer.stop_reason}


def _messages(config: Json, context: Context) -> list[Message]:
    """Build an llm node's request: one system message, the history, the prompt, the messages."""
    turns = [user(turn) if isinstance(turn, str) else turn for turn in config.get("messages") or []]
    if not all(isinstance(turn, dict) and "role" in turn for turn in turns):
        raise FlowError(Phrase('Each of its messages needs a "role" and a "content".'))
    turns = [turn | {"content": as_text(turn.get("content"))} for turn in turns]
    system_turn = turns.pop(0)["content"] if turns and turns[0]["role"] == "system" else ""
    parts = [config.get("system"), system_turn, context.system_prompt]
    instructions = "\n\n".join(part for part in parts if part)
    messages = [system(instructions)] if instructions else []
    messages += context.history
    if "prompt" in config:
        messages.append(user(as_text(config["prompt"])))
    return messages + turns


def _call_as_json(call: Call, tools: list[Tool]) -> Json:
    data: Json = {"id": call.id, "name": call.tool, "args": call.args}
    if call.tool not in [offered.name for offered in tools]:
        data["refused"] = True
    return data


def _call_from_json(data: Any, context: Context) -> Call:
    if not (isinstance(data, dict) and isinstance(data.get("name"), str)):
        raise FlowError(
            Phrase(
                "A call needs the name of a tool, and this has none: {call}.", call=short_repr(data)
            )
        )
    args = value_in(data["args"]) if isinstance(data.get("args"), str) else data.get("args") or {}
    if not isinstance(args, dict):
        args = as_text(args)  # the runner then tells the model what is wrong
    # Variables hold only JSON, so a model's call has lost the list of tools that it was offered.
    offered: list[str] | None = [] if data.get("refused") else None
    for original in context.calls:
        if original.tool == data["name"] and original.args == args:
            offered = original.offered
    return Call(data["name"], args, data.get("id") or "", offered=offered)


def _value_of(result: Result) -> Any:
    """Return the tool's own value. A text that holds a JSON object or array is parsed."""
    return structure_in(result.value) if isinstance(result.value, str) else result.value
