"""Read a reply from inside a pattern: show the repairs, and remind a model that strays."""

import json
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from agentkit.core import Observation, Repair, Reply, Steps, Tool, assistant, user
from agentkit.parsing.calls import resembles_a_call
from agentkit.parsing.code import CODE_FORMAT, Script, parse_script
from agentkit.parsing.json_schema import as_object
from agentkit.parsing.lenient_json import Unreadable
from agentkit.parsing.numbered_calls import PLAN_FORMAT, NumberedCall, parse_numbered_calls
from agentkit.parsing.step import STEP_FORMAT, Step, begins_as_a_step, parse_step
from agentkit.parsing.structured import parse_structured

T = TypeVar("T")

MAX_REMINDERS = 2
_EXAMPLE_VALUES = {"string": "...", "integer": 1, "number": 1, "boolean": False}


class NumberedPlan(NamedTuple):
    calls: list[NumberedCall]
    reply: Reply


def read_step(reply: Reply) -> Steps[Step | None]:
    """The Thought and Action in a reply. None if the model will not keep to the format."""

    def parse(reply: Reply) -> tuple[Step, list[str]]:
        step = parse_step(reply.text, reply.request.actions or [], reply.cut_off)
        if reply.request.actions is not None or reply.request.tools:  # else only prose names them
            step = replace(step, offered=reply.request.tool_names)
        return replace(step, thought=step.thought or reply.reasoning), step.repairs

    return (yield from _read_with_reminders(reply, parse, STEP_FORMAT))


def read_script(reply: Reply) -> Steps[Script | None]:
    """The Thought and the code in a reply. None if the model will not write any."""
    return (
        yield from _read_with_reminders(
            reply, lambda it: parse_script(it.text, it.cut_off), CODE_FORMAT
        )
    )


def read_calls(reply: Reply, tools: Sequence[Tool]) -> Steps[NumberedPlan | None]:
    """The calls in a plan with variables. None if the model will not keep to the format."""

    def parse(reply: Reply) -> tuple[NumberedPlan, list[str]]:
        return NumberedPlan(parse_numbered_calls(reply.text, tools, reply.cut_off), reply), []

    return (yield from _read_with_reminders(reply, parse, PLAN_FORMAT))


class Structured(NamedTuple):
    value: Any
    reply: Reply  # the one that held it: after a reminder, not the first


def read_json(reply: Reply) -> Steps[Structured | None]:
    """The value that the request's schema asked for. None if the model will not give one."""
    schema = reply.request.schema or {}

    def parse(reply: Reply) -> tuple[Structured, list[str]]:
        value, repairs = parse_structured(reply.text, schema, reply.cut_off)
        return Structured(value, reply), repairs

    format_reminder = f"Reply with JSON only, in this form: {json.dumps(_example_value(schema))}"
    return (yield from _read_with_reminders(reply, parse, format_reminder))


def insist_on_reply(reply: Reply) -> Steps[Reply | None]:
    """The first reply that is a call or an answer. None if the model gives neither."""

    def parse(reply: Reply) -> tuple[Reply, list[str]]:
        if not (reply.calls or reply.text.strip()):
            raise Unreadable("Your reply was empty.")
        if not reply.calls and resembles_a_call(reply.text, reply.request.tools):
            raise Unreadable("Your tool call came as text, and could not be read.")
        return reply, []

    return (yield from _read_with_reminders(reply, parse, "Call a tool, or give your answer."))


def read_prose(reply: Reply) -> str:
    """The words of a reply that was asked for in words. An action is never passed off as these."""
    if begins_as_a_step(reply.text):
        with suppress(Unreadable):
            return parse_step(reply.text).answer or ""
    made = (call for turn in reply.request.messages for call in turn.get("tool_calls") or [])
    is_a_call = reply.calls or resembles_a_call(reply.text, [call["function"] for call in made])
    return "" if is_a_call else reply.text.strip()


def _read_with_reminders(
    reply: Reply, parse: Callable[[Reply], tuple[T, list[str]]], format_reminder: str
) -> Steps[T | None]:
    for reminders_left in range(MAX_REMINDERS, -1, -1):
        try:
            value, repairs = parse(reply)
        except Unreadable as problem:
            if not reminders_left:
                if reply.schema_error:
                    yield Observation(str(problem), reply=reply)
                break
            reminder = yield Observation(f"{problem}\n{format_reminder}", reply=reply)
            turns = [assistant(reply.text or "(nothing)"), user(reminder.text)]
            # Without stop words, in case one of them cut the reply short.
            reply = yield replace(reply.request, messages=reply.request.messages + turns, stop=[])
        else:
            yield Repair(" ".join(repairs), reply=reply)
            return value
    return None


def _example_value(schema: Any) -> Any:
    schema = as_object(schema)
    if "enum" in schema:
        return " | ".join(map(str, schema["enum"]))
    if "properties" in schema:
        return {key: _example_value(part) for key, part in schema["properties"].items()}
    if "items" in schema:
        return [_example_value(schema["items"])]
    return _EXAMPLE_VALUES.get(str(schema.get("type")), "...")
