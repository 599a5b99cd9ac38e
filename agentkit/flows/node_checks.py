"""What each built-in node type checks in its config, before anything runs."""

import inspect
import re

from agentkit.core import Json, Tool
from agentkit.flows import conditions
from agentkit.flows.errors import FlowError
from agentkit.flows.flow import Flow
from agentkit.flows.registry import AGENT_PATTERNS
from agentkit.host.datafiles import nearest
from agentkit.patterns.about import check_options
from agentkit.toolsets import usual_tools


def check_llm(config: Json) -> None:
    from jsonschema import Draft202012Validator, SchemaError

    if "messages" not in config and "prompt" not in config:
        raise _in("messages", "It needs messages, or a prompt.")
    try:
        Draft202012Validator.check_schema(config.get("schema") or {})
    except SchemaError as error:
        raise _in("schema", error.message) from None
    if '"$ref": "http' in str(config.get("schema")).replace("'", '"'):
        raise _in("schema", "A $ref to a web address is not followed.")


def check_tool(config: Json) -> None:
    if ("name" in config) == ("calls" in config):
        raise _in("name", "It needs either a name or calls.")


def check_python(config: Json) -> None:
    if found := re.search(r"\{\{\s*[\w-]+\.[\w.\[\]-]+\s*\}\}", config["code"]):
        advice = f'Pass it as a variable: "inputs": {{"x": "{found[0]}"}}.'
        raise _in("code", f"References are never pasted into code. {advice}")


def check_selector(config: Json) -> None:
    if (condition := config.get("condition") or "and").lower() not in conditions.JOINERS:
        raise _in(
            "condition", f"{condition!r} is unknown. {nearest(condition, conditions.JOINERS)}"
        )
    if not (config.get("true_goto") or config.get("false_goto")):
        raise _in("true_goto", "It needs a node to go to.")
    try:  # as written, so that no comparator can come from a reference
        conditions.parse_comparisons(config["vars"] if isinstance(config["vars"], list) else [])
    except FlowError as error:
        raise _in("vars", error) from None


def check_injector(config: Json) -> None:
    if (operate := config.get("operate") or "assign") not in ("assign", "append"):
        raise _in("operate", f"{operate!r} is unknown. {nearest(operate, ['assign', 'append'])}")


def check_workflow(config: Json) -> None:
    try:
        flow = Flow.from_dict(config["flow"])
    except FlowError as error:
        raise _in("flow", error) from None
    try:
        flow.checked_inputs(config["inputs"] if isinstance(config.get("inputs"), dict) else {})
    except FlowError as error:
        raise _in("inputs", error) from None


def check_agent(config: Json) -> None:
    name = (config.get("pattern") or "react").replace("-", "_")
    if name not in AGENT_PATTERNS:
        raise _in("pattern", f"There is no pattern {name!r}. {nearest(name, AGENT_PATTERNS)}")
    known = list(inspect.signature(AGENT_PATTERNS[name]).parameters)[2:]
    for option in config["options"] if isinstance(config.get("options"), dict) else []:
        if option not in known:
            raise _in("options", f"{name} has no option {option!r}. {nearest(option, known)}")


def agent_options(config: Json) -> Json:
    """Checked once they are bound, since they may come from references."""
    check_agent(config)
    try:
        pattern = AGENT_PATTERNS[(config.get("pattern") or "react").replace("-", "_")]
        check_options(pattern, options := config.get("options") or {})
    except (ValueError, TypeError) as error:
        raise _in("options", error) from None
    return dict(options)


def tools_of_agent(config: Json) -> list[str]:
    given = usual_tools(config.get("pattern")) if config.get("tools") is None else config["tools"]
    return [each.name if isinstance(each, Tool) else each for each in given]


def matches_name(tool: Tool, name: str) -> bool:
    return tool.name == name or (name.endswith(".*") and tool.name.startswith(name[:-1]))


def _in(field: str, problem: object) -> FlowError:
    return FlowError(f"field {field!r}: {problem}")
