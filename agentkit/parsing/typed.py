"""Turn a model's JSON into an object of a pydantic class, which has checks of its own."""

import json
from typing import Any

from agentkit.core import Ask, Json, Phrase
from agentkit.core.requests import json_schema_of
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.json_schema import allows_type, properties_of, without_keywords

# The keywords of a schema that restrict what a value may say, and not its shape.
_RESTRICTIONS = {
    "format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
    "multipleOf", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems",
}  # fmt: skip


def as_instance(value: Any, pydantic_class: Any) -> Any:
    """Return the JSON value as an object of the class, or raise Unreadable to say what is wrong."""
    from pydantic import ValidationError

    _check_that_a_field_is_given(value, json_schema_of(pydantic_class))
    try:
        return pydantic_class.model_validate_json(json.dumps(value))
    except ValidationError as error:
        problems = [
            f"{'.'.join(map(str, ['$', *problem['loc']]))}: {problem['msg']}"
            for problem in error.errors()
        ]
        raise Unreadable(
            Phrase("The JSON does not fit, at {problems}.", problems="; ".join(problems))
        ) from None


def _check_that_a_field_is_given(value: Any, schema: Json) -> None:
    """Refuse JSON such as {"result": {...}}, which would give every field its default."""
    fields = properties_of(schema)
    if fields and value and isinstance(value, dict) and not value.keys() & fields.keys():
        raise Unreadable(
            Phrase("The JSON has none of these fields: {names}.", names=", ".join(fields))
        )


def schema_to_check(request: Ask) -> Json:
    """Return the request's schema. A class has its own defaults and regular expressions."""
    left_to_the_class = {"default", "pattern"} if request.schema_class else set()
    return dict(without_keywords(request.schema or {}, left_to_the_class))


def lenient_schema(schema: Json) -> Json:
    """Return a schema that lets a model write what is true, even if the class will refuse it.

    A server that enforces a schema also forces the content: made to write a date, a small model
    turns "26 March" into "2603-07-27". So only the shape is kept, and any field may be null.
    """
    shape = without_keywords(schema, {*_RESTRICTIONS, "default"})
    if properties := properties_of(shape):
        shape["properties"] = {
            name: part if allows_type(part, "null") else {"anyOf": [part, {"type": "null"}]}
            for name, part in properties.items()
        }
    return dict(shape)


def stated_fields(value: Any, schema: Json) -> Any:
    """Remove each null that the class does not allow, so that the field gets its default."""
    fields = properties_of(schema)
    if not fields:
        return value
    return {
        name: item
        for name, item in value.items()
        if item is not None or allows_type(fields.get(name, {}), "null")
    }


def missing_fields(value: Any, schema: Json) -> list[str]:
    """Return the names of the fields that the class needs, but for which the value has null."""
    return [name for name in schema.get("required", []) if name not in stated_fields(value, schema)]
