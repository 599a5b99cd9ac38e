"""You be the model: from a tool and its arguments to a reply in the form that the pattern reads."""

import json
from collections.abc import Mapping

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.parsing import Step
from agentkit.parsing.json_schema import allows_text, properties_of
from agentkit.run import Run

ANSWER = "(answer)"  # in place of a tool, none of which can have this name


def choices(run: Run) -> list[tuple[str, str]]:
    """None if the model was offered no tool."""
    tools = [(f"{name}: {_first_line(spec)}", name) for name, spec in _offered(run).items()]
    return [*tools, (gettext("Give the final answer"), ANSWER)] if tools else []


def blanks(run: Run, choice: str) -> dict[str, str]:
    """The name of each thing to fill in, and what is known about it."""
    if choice == ANSWER:
        return {"answer": ""}
    return {
        name: str(schema.get("description") or schema.get("type") or "")
        for name, schema in _parameters(run, choice).items()
    }


def composed(run: Run, choice: str, typed: Mapping[str, str]) -> str:
    if not (any(typed.values()) or (choice in _offered(run) and not typed)):
        return ""
    if choice == ANSWER:
        request = run.prompts[0].request
        return (
            Step("", answer=typed["answer"]).text
            if request and request.actions
            else typed["answer"]
        )
    schemas = _parameters(run, choice)
    args = {name: _value(text, schemas[name]) for name, text in typed.items() if text}
    return Step("", choice, args).text


def _offered(run: Run) -> dict[str, Json]:
    request = prompts[0].request if (prompts := run.prompts) else None
    return {spec["name"]: spec for spec in request.actions or request.tools} if request else {}


def _parameters(run: Run, tool: str) -> Json:
    return properties_of(_offered(run).get(tool, {}).get("parameters"))


def _first_line(spec: Json) -> str:
    return str(spec.get("description", "")).partition("\n")[0][:60]


def _value(text: str, schema: Json) -> object:
    """What does not fit stays text, and the tool then says what it wanted."""
    if allows_text(schema):
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
