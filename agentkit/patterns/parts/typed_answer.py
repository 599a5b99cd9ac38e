"""A typed answer for any pattern: one more request puts the answer's text into a class's fields.

The pattern itself stays as it is. `Run(pattern, task, output_type=Trip)` adds this step to it.
"""

import json
from dataclasses import dataclass, replace
from typing import Any

from agentkit.core import (
    Answer,
    Ask,
    Json,
    Note,
    Observation,
    Phrase,
    Steps,
    Text,
    assistant,
    system,
    user,
)
from agentkit.core.requests import json_schema_of
from agentkit.core.runner import as_answer
from agentkit.parsing import read_json
from agentkit.parsing.typed import as_instance, lenient_schema, missing_fields, stated_fields

WANTED = "The final answer must state each of these, or say that it is not known:\n{fields}"
FORMATTER = """\
You copy the facts in an answer into JSON. Write null for each field that the answer does not \
state. Write a date as year-month-day. The last reply must fit this schema, apart from its nulls:
{schema}"""
REPORT = "Task: {task}\nAnswer: {answer}\n\nFields:\n{fields}"
EXAMPLE_FIELDS = "- payer: who paid\n- day\n- euros"
EXAMPLES = {
    "Ivo paid the bill on 5 June 2020.": '{"payer": "Ivo", "day": "2020-06-05", "euros": null}',
    "The bill of 70 euros has been paid.": '{"payer": null, "day": null, "euros": 70}',
}
EXAMPLE_TASK = "Who paid the bill?"


@dataclass
class Value(Note):
    """The answer as JSON."""

    text: str


def with_typed_answer(pattern: Steps[Any], task: str, output_type: type) -> Steps[Answer]:
    """Run the pattern, and give its answer an object of the pydantic class as its value."""
    answer = as_answer((yield from pattern))
    if isinstance(answer.value, output_type):
        return answer
    if answer.stop_reason != "finished":
        return replace(answer, value=None)
    said = yield Text(answer.text, reply=answer.reply)
    answer = replace(answer, value=None, reply=said.reply if said else None)
    schema = json_schema_of(output_type)

    def check(value: Any) -> None:
        if not missing_fields(value, schema):  # a reminder would only make the model invent them
            as_instance(stated_fields(value, schema), output_type)

    messages = [system(FORMATTER.format(schema=json.dumps(schema, ensure_ascii=False)))]
    for example, as_json in EXAMPLES.items():
        report = REPORT.format(task=EXAMPLE_TASK, answer=example, fields=EXAMPLE_FIELDS)
        messages += [user(report), assistant(as_json)]
    messages.append(user(REPORT.format(task=task, answer=answer.text, fields=_field_list(schema))))
    reply = yield Ask(messages, schema=lenient_schema(schema), purpose="formatter")
    parsed = yield from read_json(reply, check)
    if parsed is None:
        return replace(answer, stop_reason="bad_format")
    yield Value(json.dumps(parsed.value, ensure_ascii=False))
    if missing := missing_fields(parsed.value, schema):
        yield Observation(Phrase("The answer does not state: {names}.", names=", ".join(missing)))
        return replace(answer, stop_reason="missing_fields")
    return replace(answer, value=as_instance(stated_fields(parsed.value, schema), output_type))


def describe_fields(output_type: type) -> str:
    """Tell the pattern's model what to find out, since the formatter can add nothing later."""
    fields = _field_list(json_schema_of(output_type))
    return WANTED.format(fields=fields) if fields else ""


def _field_list(schema: Json) -> str:
    lines = []
    for owner, part in {"": schema, **schema.get("$defs", {})}.items():
        for name, field in part.get("properties", {}).items():
            label = f"the {name} of each {owner}" if owner else name
            lines.append(f"- {label}: {field.get('description', '')}".removesuffix(": "))
    return "\n".join(lines)
