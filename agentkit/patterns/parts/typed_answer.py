"""A typed answer for any pattern: one more request puts the answer's text into a class's fields.

The pattern itself stays as it is. `Run(pattern, task, output_type=Trip)` adds this step to it.
"""

import json
from dataclasses import dataclass, replace
from typing import Any

from agentkit.core import Answer, Ask, Json, Note, Observation, Phrase, Steps, Text, system, user
from agentkit.core.requests import json_schema_of
from agentkit.core.runner import as_answer
from agentkit.parsing import read_json
from agentkit.parsing.json_schema import allows_type, properties_of
from agentkit.parsing.typed import as_instance, without_defaults

WANTED = "The final answer must state each of these:\n{fields}"
FORMATTER = """\
Copy the facts in an answer into JSON that fits the schema below. Use only what the answer states. \
If it does not state a field, write null for that field.

{schema}"""
REPORT = "Task: {task}\n\nAnswer: {answer}"


@dataclass
class Value(Note):
    """The answer as JSON."""

    text: str


def with_typed_answer(pattern: Steps[Any], task: str, output_type: type) -> Steps[Answer]:
    """Run the pattern, and give its answer a value that fits the pydantic class `output_type`."""
    answer = as_answer((yield from pattern))
    if isinstance(answer.value, output_type):
        return answer
    if answer.stop_reason != "finished":
        return replace(answer, value=None)
    said = yield Text(answer.text, reply=answer.reply)
    answer = replace(answer, value=None, reply=said and said.reply)

    # A model that must fill in every field invents what it does not know, so it may write null.
    schema = json_schema_of(output_type)
    needed = _fields_that_need_a_value(schema)

    def missing_from(value: Any) -> list[str]:
        return [name for name in needed if value[name] is None]

    def check(value: Any) -> None:
        if not missing_from(value):
            as_instance(value, output_type)

    instructions = FORMATTER.format(schema=json.dumps(schema, ensure_ascii=False))
    messages = [system(instructions), user(REPORT.format(task=task, answer=answer.text))]
    reply = yield Ask(messages, schema=_allowing_null(schema, needed), purpose="formatter")
    parsed = yield from read_json(reply, check)
    if parsed is None:
        return replace(answer, stop_reason="bad_format")
    yield Value(json.dumps(parsed.value, ensure_ascii=False))
    if missing := missing_from(parsed.value):
        yield Observation(Phrase("The answer does not state: {names}.", names=", ".join(missing)))
        return replace(answer, stop_reason="missing_fields")
    return replace(answer, value=as_instance(parsed.value, output_type))


def describe_fields(output_type: type) -> str:
    """Tell the pattern's model what to find out, since the formatter can add nothing later."""
    schema = json_schema_of(output_type)
    lines = []
    for owner, part in {"": schema, **schema.get("$defs", {})}.items():
        for name, field in properties_of(part).items():
            label = f"the {name} of each {owner}" if owner else name
            lines.append(f"- {label}: {field.get('description', '')}".removesuffix(": "))
    return WANTED.format(fields="\n".join(lines)) if lines else ""


def _fields_that_need_a_value(schema: Json) -> list[str]:
    properties = properties_of(schema)
    return [
        name for name in schema.get("required", []) if not allows_type(properties[name], "null")
    ]


def _allowing_null(schema: Json, names: list[str]) -> Json:
    schema = without_defaults(schema)
    for name in names:
        schema["properties"][name] = {"anyOf": [schema["properties"][name], {"type": "null"}]}
    return schema
