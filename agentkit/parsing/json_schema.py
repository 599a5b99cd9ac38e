"""Helpers for reading a JSON Schema that somebody else wrote.

The standard has several versions, called drafts, and any part of a schema may be just `true`
or `false` in place of an object.
"""

import json
from collections.abc import Container
from functools import lru_cache
from typing import Any

from agentkit.core import Json

# The keywords whose values are schemas in their turn.
HOLDS_SCHEMAS = {"items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf", "not"}
HOLDS_NAMED_SCHEMAS = {"properties", "patternProperties", "$defs", "definitions"}


def validator_for(schema: Json) -> Any:
    """Return a validator for the draft that the schema is written in, or raise SchemaError."""
    return _validator_for(json.dumps(schema, default=str))


@lru_cache(maxsize=128)  # checking a schema takes far longer than checking a reply against it
def _validator_for(text: str) -> Any:
    import jsonschema
    from referencing import Registry

    schema = json.loads(text)
    declared = jsonschema.validators.validator_for(schema, jsonschema.Draft202012Validator)
    errors = []
    # Many schemas use the forms of an older draft without saying so.
    for draft in (declared, jsonschema.Draft7Validator, jsonschema.Draft4Validator):
        try:
            draft.check_schema(schema)
        except jsonschema.SchemaError as error:
            errors.append(error)
        else:
            # With an empty registry, a $ref to the web is never fetched.
            return draft(schema, registry=Registry())
    raise errors[0]


def as_object(schema: Any) -> Json:
    """Return the keywords of a part of a schema. `true`, `false` and a list have none."""
    return schema if isinstance(schema, dict) else {}


def properties_of(schema: Any) -> dict[str, Json]:
    """Return the schema of each property of an object."""
    properties = as_object(as_object(schema).get("properties"))
    return {name: as_object(part) for name, part in properties.items()}


def without_keywords(schema: Any, unwanted: Container[str]) -> Any:
    """Return a copy of a schema without these keywords. A property of such a name stays."""
    if isinstance(schema, list):
        return [without_keywords(part, unwanted) for part in schema]
    if not isinstance(schema, dict):
        return schema
    copy = {keyword: value for keyword, value in schema.items() if keyword not in unwanted}
    for keyword in copy.keys() & HOLDS_SCHEMAS:
        copy[keyword] = without_keywords(copy[keyword], unwanted)
    for keyword in copy.keys() & HOLDS_NAMED_SCHEMAS:
        parts = as_object(copy[keyword]).items()
        copy[keyword] = {name: without_keywords(part, unwanted) for name, part in parts}
    return copy


def allows_type(schema: Json, name: str) -> bool:
    """Say whether the schema names a type, such as "string", as one of its types."""
    for option in map(as_object, [schema, *schema.get("anyOf", []), *schema.get("oneOf", [])]):
        types = option.get("type")
        if name in (types if isinstance(types, list) else [types]):
            return True
    return False


def apart_from_null(schema: Json) -> Json:
    """Return X for a schema that means "X or null". Return any other schema as it is."""
    match schema:
        case {"anyOf": [dict(option), {"type": "null"}]}:
            return option
    return schema
