"""The checks that each built-in node type makes on its config, before anything runs."""

import inspect
import re
from collections.abc import Collection

from agentkit.core import Json, Phrase
from agentkit.flows import conditions
from agentkit.flows.errors import FlowError
from agentkit.flows.flow import Flow
from agentkit.flows.registry import AGENT_PATTERNS, pattern_name_in
from agentkit.host.datafiles import suggest_name
from agentkit.patterns.about import check_options


def check_llm(config: Json) -> None:
    from jsonschema import Draft202012Validator, SchemaError

    if "messages" not in config and "prompt" not in config:
        raise _error_in("messages", Phrase("It needs messages, or a prompt."))
    try:
        Draft202012Validator.check_schema(config.get("schema") or {})
    except SchemaError as error:
        raise _error_in("schema", error.message) from None
    if '"$ref": "http' in str(config.get("schema")).replace("'", '"'):
        raise _error_in("schema", Phrase("A $ref to a web address is not followed."))


def check_tool(config: Json) -> None:
    if ("name" in config) == ("calls" in config):
        raise _error_in("name", Phrase("It needs either a name or calls."))


def check_python(config: Json) -> None:
    if match := re.search(r"\{\{\s*[\w-]+\.[\w.\[\]-]+\s*\}\}", config["code"]):
        problem = Phrase(
            "References are never pasted into code. "
            'Pass this one as a variable: "inputs": {"x": "{reference}"}.',
            reference=match[0],
        )
        raise _error_in("code", problem)


def check_selector(config: Json) -> None:
    _check_choice("condition", (config.get("condition") or "and").lower(), conditions.JOINERS)
    if not (config.get("true_goto") or config.get("false_goto")):
        raise _error_in("true_goto", Phrase("It needs a node to go to."))
    try:  # before binding, so that a comparator can never come from a reference
        conditions.parse_comparisons(config["vars"] if isinstance(config["vars"], list) else [])
    except FlowError as error:
        raise _error_in("vars", error) from None


def check_injector(config: Json) -> None:
    _check_choice("operate", config.get("operate") or "assign", ["assign", "append"])


def check_workflow(config: Json) -> None:
    try:
        flow = Flow.from_dict(config["flow"])
    except FlowError as error:
        raise _error_in("flow", error) from None
    try:
        flow.checked_inputs(config["inputs"] if isinstance(config.get("inputs"), dict) else {})
    except FlowError as error:
        raise _error_in("inputs", error) from None


def check_agent(config: Json) -> None:
    name = pattern_name_in(config)
    if name not in AGENT_PATTERNS:
        advice = suggest_name(name, AGENT_PATTERNS)
        problem = Phrase("There is no pattern {name}. {advice}", name=repr(name), advice=advice)
        raise _error_in("pattern", problem)
    if not isinstance(config.get("options"), dict):  # they may still be a reference
        return
    known = list(inspect.signature(AGENT_PATTERNS[name]).parameters)[2:]  # after task and tools
    for option in config["options"]:
        if option not in known:
            problem = Phrase(
                "{pattern} has no option {option}. {advice}",
                pattern=name,
                option=repr(option),
                advice=suggest_name(option, known),
            )
            raise _error_in("options", problem)


def check_agent_options(config: Json) -> None:
    """Check the options' values. This waits until they are bound, as they may be references."""
    check_agent(config)
    try:
        check_options(AGENT_PATTERNS[pattern_name_in(config)], config.get("options") or {})
    except (ValueError, TypeError) as error:
        raise _error_in("options", error) from None


def _check_choice(field: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        advice = suggest_name(value, choices)
        raise _error_in(
            field, Phrase("{value} is unknown. {advice}", value=repr(value), advice=advice)
        )


def _error_in(field: str, problem: str | Exception) -> FlowError:
    """Make an error that names the field. The caller of the check adds the node's id."""
    return FlowError(Phrase("field {field}: {problem}", field=repr(field), problem=problem))
