"""Help for a user who plays the model.

The user picks a tool and types its arguments, and this module writes the reply in the form that
the pattern reads.
"""

import json
from collections.abc import Mapping

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.parsing import Step
from agentkit.parsing.json_schema import allows_type, properties_of
from agentkit.player.reply_forms import BLANK, skeleton, waiting_request
from agentkit.run import Run

ANSWER = "(answer)"  # the choice of giving an answer; no tool can have this name


def choices(run: Run) -> list[tuple[str, str]]:
    """Return a label and a value for each choice. There are none if no tool was offered."""
    tools = [(f"{name}: {_first_line(spec)}", name) for name, spec in _offered(run).items()]
    return [*tools, (gettext("Give the final answer"), ANSWER)] if tools else []


def blanks(run: Run, choice: str) -> dict[str, str]:
    """Return the name and a description of each box to fill in for this choice."""
    if choice == ANSWER:
        return {"answer": ""}
    return {
        name: str(schema.get("description") or schema.get("type") or "")
        for name, schema in _parameters(run, choice).items()
    }


def compose_reply(run: Run, choice: str, typed: Mapping[str, str]) -> str:
    """Write the reply for this choice. With no tools to choose from, return a skeleton."""
    if not _offered(run):
        return skeleton(run)
    is_tool_without_arguments = choice in _offered(run) and not typed
    if not (any(typed.values()) or is_tool_without_arguments):
        return ""
    if choice == ANSWER:
        request = waiting_request(run)
        if request and request.actions:
            return Step("", answer=typed["answer"]).text
        return typed["answer"]
    schemas = _parameters(run, choice)
    args = {name: _value(text, schemas[name]) for name, text in typed.items() if text}
    return Step("", choice, args).text


def check_filled_in(run: Run, reply: str) -> None:
    """Refuse a reply that is empty, or is still the skeleton with its blanks."""
    text = reply.strip()
    if not text or (text == skeleton(run) and BLANK in text):
        raise ValueError(Phrase("Fill in the form, or write a reply."))


def _offered(run: Run) -> dict[str, Json]:
    """Return the tools that the waiting prompt offers, by name."""
    request = waiting_request(run)
    if not request:
        return {}
    return {spec["name"]: spec for spec in request.actions or request.tools}


def _parameters(run: Run, tool: str) -> Json:
    return properties_of(_offered(run).get(tool, {}).get("parameters"))


def _first_line(spec: Json) -> str:
    return str(spec.get("description", "")).partition("\n")[0][:60]


def _value(text: str, schema: Json) -> object:
    """Read an argument as JSON. If that fails, it stays text, and the tool reports the mistake."""
    if allows_type(schema, "string"):
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
