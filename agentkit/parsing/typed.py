"""Turn a model's JSON into an object of a pydantic class, which has checks of its own."""

import json
from typing import Any

from agentkit.core import Json, Phrase
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.json_schema import allows_type, properties_of

# The keywords of a schema that describe the shape of a value, and not what it may say.
_SHAPE = ("type", "enum", "const", "required", "$ref", "title", "description")
_HOLD_SCHEMAS = ("items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties")
_HOLD_NAMED_SCHEMAS = ("properties", "$defs")


def as_instance(value: Any, pydantic_class: Any) -> Any:
    """Return the JSON value as an object of the class, or raise Unreadable to say what is wrong."""
    from pydantic import ValidationError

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


def without_defaults(schema: Json) -> Json:
    """Remove the defaults of a class's fields, since filling those in is not a repair."""
    properties = {
        name: {keyword: value for keyword, value in part.items() if keyword != "default"}
        for name, part in properties_of(schema).items()
    }
    return schema | {"properties": properties} if properties else schema


def lenient_schema(schema: Json) -> Json:
    """Return a schema that lets a model write what is true, even if the class will refuse it.

    A server that enforces a schema also forces the content: made to write a date, a small model
    turns "26 March" into "2603-07-27". So only the shape is kept, and any field may be null.
    """
    shape = _shape_of(schema)
    if properties := properties_of(shape):
        shape["properties"] = {
            name: part if allows_type(part, "null") else {"anyOf": [part, {"type": "null"}]}
            for name, part in properties.items()
        }
    return dict(shape)


def _shape_of(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_shape_of(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    shape = {keyword: value for keyword, value in schema.items() if keyword in _SHAPE}
    for keyword, value in schema.items():
        if keyword in _HOLD_SCHEMAS:
            shape[keyword] = _shape_of(value)
        elif keyword in _HOLD_NAMED_SCHEMAS:
            shape[keyword] = {name: _shape_of(part) for name, part in value.items()}
    return shape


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
