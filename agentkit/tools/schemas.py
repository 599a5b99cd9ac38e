"""JSON schemas for the tools that are not Python functions, and so have no type hints."""

from collections.abc import Callable
from functools import partial
from typing import Any

from agentkit.core import Json, Phrase, ToolError
from agentkit.parsing.json_schema import (
    HOLDS_NAMED_SCHEMAS,
    HOLDS_SCHEMAS,
    as_object,
    properties_of,
    validator_for,
)

_PYTHON_NAMES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}


def schema_of(parameters: Json | None) -> Json:
    """Return a checked JSON schema. `parameters` is a whole schema, or is in the short form.

    The short form looks like `{"city": "string", "days": {"type": "integer", "default": 1}}`.
    There, a parameter is required unless it has a default or `"required": false`.
    """
    from jsonschema import SchemaError

    parameters = parameters or {}
    if parameters.get("type") == "object" and isinstance(parameters.get("properties", {}), dict):
        schema: Json = {"properties": {}, "additionalProperties": False} | parameters
    else:
        schema = _from_the_short_form(parameters)
    try:
        validator_for(schema)
    except SchemaError as error:
        raise ValueError(
            Phrase("parameters, at {path}: {problem}", path=error.json_path, problem=error.message)
        ) from None
    return in_current_draft(schema)


def in_current_draft(schema: Json) -> Json:
    """Rewrite the older forms that providers and grammars refuse, without changing the meaning."""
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
    for key in result.keys() & HOLDS_SCHEMAS:
        result[key] = _rewrite(result[key])
    for key in result.keys() & HOLDS_NAMED_SCHEMAS:
        parts = as_object(result[key]).items()
        result[key] = {name: {} if part is True else _rewrite(part) for name, part in parts}
    return result


def argument_checker(schema: Json, fills_defaults: bool = True) -> Callable[[Json], Json]:
    """Make a Tool's `convert` function, which checks the arguments and fills in the defaults."""
    properties = properties_of(schema) if fills_defaults else {}
    defaults = {
        name: details["default"] for name, details in properties.items() if "default" in details
    }
    return partial(_check_arguments, validator_for(schema), defaults)


def _from_the_short_form(parameters: Json) -> Json:
    properties = {name: _property(name, details) for name, details in parameters.items()}
    required = []
    for name, details in properties.items():
        # "required" may also be a list, which is about the fields of an object and must stay.
        if isinstance(details.get("required"), bool):
            is_required = details.pop("required")
        else:
            is_required = "default" not in details
        if is_required:
            required.append(name)
    return {
        "type": "object",
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


def _property(name: str, details: Any) -> Json:
    if isinstance(details, str):
        return {"type": _PYTHON_NAMES.get(details, details)}
    if not isinstance(details, dict):
        raise ValueError(
            Phrase('parameters: give {name} a type, as in "{name}": "string".', name=name)
        )
    return dict(details)


def _check_arguments(validator: Any, defaults: Json, args: Json) -> Json:
    from referencing.exceptions import Unresolvable

    try:
        errors = list(validator.iter_errors(args))
    except (Unresolvable, RecursionError):
        raise ToolError(Phrase("the tool's schema has a $ref that leads nowhere")) from None
    if errors:
        problems = (": ".join([*map(str, error.path), error.message]) for error in errors)
        raise ToolError("; ".join(problems))
    return defaults | args
