"""The parameters of a tool that is no Python function, and so has no hints."""

from collections.abc import Callable
from functools import partial
from typing import Any

from agentkit.core import Json, ToolError
from agentkit.parsing.json_schema import as_object, properties_of, validator_for

_PYTHON_NAMES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
_HOLDS_SCHEMAS = {"items", "prefixItems", "additionalProperties", "allOf", "anyOf", "oneOf", "not"}
_HOLDS_NAMED_SCHEMAS = {"properties", "patternProperties", "$defs", "definitions"}


def schema_of(parameters: Json | None) -> Json:
    """From a JSON schema, or from `{"city": "string", "days": {"type": "integer", "default": 1}}`.

    In the short form, a parameter is required unless it has a default or `"required": false`.
    """
    from jsonschema import SchemaError

    given = parameters or {}
    if given.get("type") == "object" and isinstance(given.get("properties", {}), dict):
        schema: Json = {"properties": {}, "additionalProperties": False} | given
    else:
        listed = {name: _property(name, details) for name, details in given.items()}
        required = [name for name, p in listed.items() if _is_required(p)]
        schema = {"type": "object", "properties": listed, "required": required}
        schema["additionalProperties"] = False
    try:
        validator_for(schema)
    except SchemaError as error:
        raise ValueError(f"parameters, at {error.json_path}: {error.message}") from None
    return in_current_draft(schema)


def in_current_draft(schema: Json) -> Json:
    """Respell the forms that providers and grammars refuse. The meaning stays the same."""
    rewritten = _rewrite(schema)
    if rewritten == schema:
        return schema
    return {key: value for key, value in rewritten.items() if key != "$schema"}


def _rewrite(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_rewrite(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    result = dict(schema)
    if isinstance(result.get("items"), list):  # a tuple, as drafts before 2020 wrote it
        result["prefixItems"] = result.pop("items")
        if "additionalItems" in result:
            result["items"] = result.pop("additionalItems")
    for key in result.keys() & _HOLDS_SCHEMAS:
        result[key] = _rewrite(result[key])
    for key in result.keys() & _HOLDS_NAMED_SCHEMAS:
        parts = as_object(result[key]).items()
        result[key] = {name: {} if part is True else _rewrite(part) for name, part in parts}
    return result


def argument_checker(schema: Json, fills_defaults: bool = True) -> Callable[[Json], Json]:
    """A Tool's `convert`: it checks the arguments, and fills in the defaults."""
    validator = validator_for(schema)
    listed = properties_of(schema) if fills_defaults else {}
    return partial(
        _check_arguments, validator, {n: p["default"] for n, p in listed.items() if "default" in p}
    )


def _property(name: str, details: Any) -> Json:
    if isinstance(details, str):
        return {"type": _PYTHON_NAMES.get(details, details)}
    if not isinstance(details, dict):
        raise ValueError(f'parameters: give {name} a type, as in "{name}": "string".')
    return dict(details)


def _is_required(details: Json) -> bool:
    if isinstance(details.get("required"), bool):  # a list is about the fields of an object
        return bool(details.pop("required"))
    return "default" not in details


def _check_arguments(validator: Any, defaults: Json, args: Json) -> Json:
    from referencing.exceptions import Unresolvable

    try:
        errors = list(validator.iter_errors(args))
    except (Unresolvable, RecursionError):
        raise ToolError("the tool's schema has a $ref that leads nowhere") from None
    if errors:
        problems = (": ".join([*map(str, error.path), error.message]) for error in errors)
        raise ToolError("; ".join(problems))
    return defaults | args
