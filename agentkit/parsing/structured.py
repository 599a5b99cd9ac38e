"""The parser for structured output, which finds the JSON value that a schema asks for."""

import re
from typing import Any

from agentkit.core import Json, PatternError, Phrase, message_of
from agentkit.core.result import value_in
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.json_schema import (
    allows_type,
    apart_from_null,
    as_object,
    properties_of,
    validator_for,
)
from agentkit.parsing.lenient_json import parse_json
from agentkit.parsing.reasoning import split_reasoning

Parsed = tuple[Any, list[str]]  # a value, and the repairs that were made to it

MAX_CANDIDATES = 20  # the number of JSON values in one reply that we look at
# The start of a JSON value. Brackets in prose, such as [draft 1], do not match.
_OPENING = re.compile(r"""\{|\[\s*[{"'“]|\A\[(?=[^][]*\]\Z)|\A\[\s*\[|(?<=```json\n)\[""")
_LIST_ITEM = re.compile(r"^[ \t]{0,8}(?:\d{1,3}[.)、]|[-*•] ) ?(.*\S)", re.MULTILINE)


def schema_error(text: str, schema: Json, cut_off: bool = False) -> str:
    """Say how a reply's JSON breaks the schema before it is coerced. Return "" if it fits."""
    try:
        validator = _validator(schema)
        if _is_a_container(schema):
            value, _ = parse_structured(text, {}, cut_off)
        else:
            value = value_in(text.strip())
        _validate(value, validator)
    except (Unreadable, PatternError) as error:
        return message_of(error)
    return ""


def parse_structured(text: str, schema: Json, cut_off: bool = False) -> Parsed:
    """Return the value that fits the schema and the repairs made, or raise Unreadable."""
    _, text = split_reasoning(text)
    text = text.strip()
    if schema and not _is_a_container(schema):
        return _coerce_and_validate(value_in(text), schema, [])

    found, errors = _find_values(text, schema, cut_off)
    if found:
        first_value, repairs = found[0]
        if any(value != first_value for value, _ in found):
            raise Unreadable(
                Phrase("Your reply has several JSON values that differ. Give only one.")
            )
        return first_value, repairs

    items = _LIST_ITEM.findall(text)
    if items and _single_list_key(schema) and "{" not in text and not cut_off:
        return _coerce_and_validate(items, schema, [Phrase("Read a plain list in place of JSON.")])
    if errors:
        raise errors[0]
    raise Unreadable(Phrase("Your reply has no JSON in it."))


def _find_values(text: str, schema: Json, cut_off: bool) -> tuple[list[Parsed], list[Unreadable]]:
    """Return the JSON values in a text that fit the schema, and an error for each that does not."""
    found: list[Parsed] = []
    errors: list[Unreadable] = []
    rest = text
    for _ in range(MAX_CANDIDATES):
        opening = _OPENING.search(rest)
        if not opening:
            break
        source = rest[opening.start() :]
        try:
            value, rest, repairs = parse_json(source, cut_off)
        except Unreadable as error:
            errors.append(error)
            break  # looking further might take a part of the broken value for the whole
        if source != text or rest.strip():
            repairs.append(Phrase("Took the JSON out of the text around it."))
        try:
            found.append(_coerce_and_validate(value, schema, repairs))
        except Unreadable as error:
            errors.append(error)
    return found, errors


def _is_a_container(schema: Json) -> bool:
    """Say whether the reply should be an object or an array, and not one plain value."""
    is_a_choice = "enum" in schema and "type" not in schema
    return not is_a_choice and schema.get("type") not in ("string", "number", "integer", "boolean")


def _coerce_and_validate(value: Any, schema: Json, repairs: list[str]) -> Parsed:
    coerced = _coerce(value, schema)
    _validate(coerced, _validator(schema))
    if coerced != value:
        repairs = [*repairs, Phrase("Adjusted the JSON to fit the schema.")]
    return coerced, repairs


def _validator(schema: Json) -> Any:
    """Return the schema's validator. A faulty schema is the programmer's mistake, so it raises."""
    from jsonschema import SchemaError

    try:
        validator = validator_for(schema)
    except SchemaError as error:
        raise PatternError(
            Phrase("The schema is not a valid JSON Schema: {cause}.", cause=error.message)
        ) from None
    if schema and not any(keyword in validator.VALIDATORS for keyword in schema):
        raise PatternError(
            Phrase('The schema checks nothing. Write {"type": "object", "properties": ...}.')
        )
    return validator


def _validate(value: Any, validator: Any) -> None:
    from jsonschema.exceptions import best_match
    from referencing.exceptions import Unresolvable

    try:
        error = best_match(validator.iter_errors(value))
    except Unresolvable:
        raise PatternError(Phrase("The schema has a $ref that leads nowhere.")) from None
    if error and error.context and apart_from_null(error.schema) is not error.schema:
        error = error.context[0]  # "is not of type 'integer'" says more than "fits no option"
    if error:
        raise Unreadable(
            Phrase(
                "The JSON does not fit, at {path}: {cause}.",
                path=error.json_path,
                cause=error.message[-200:],  # the message begins with the value, which may be long
            )
        )


def _single_list_key(schema: Json) -> str:
    """Return the key of an object that holds one list and nothing else, or an empty string."""
    properties = properties_of(schema)
    key = next(iter(properties), "")
    return key if len(properties) == 1 and properties[key].get("type") == "array" else ""


def _coerce(value: Any, schema: Json) -> Any:
    """Make the changes that cannot alter the meaning, such as "true" to true and "2" to 2."""
    if value is not None:
        schema = apart_from_null(schema)
    kind = schema.get("type")
    if kind == "object" and "properties" in schema:
        return _coerce_object(value, schema)
    if kind == "array" and isinstance(value, list):
        return [_coerce(item, as_object(schema.get("items"))) for item in value]
    if kind == "string" and isinstance(value, dict):  # such as {"step": 1, "text": "Search."}
        texts = [item for item in value.values() if isinstance(item, str)]
        return texts[0] if len(texts) == 1 else value
    if kind == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.strip().lower(), value)
    if kind == "integer" and isinstance(value, str) and re.fullmatch(r"-?\d{1,18}", value.strip()):
        return int(value)
    return value


def _coerce_object(value: Any, schema: Json) -> Any:
    """Wrap a bare value in its object, correct the case of the keys, and fill in the defaults."""
    if isinstance(value, list):
        list_key = _single_list_key(schema)
        if not list_key:
            return value
        value = {list_key: value}
    elif not isinstance(value, dict):
        first_key = next(iter(schema["properties"]), "")
        value = {first_key: value if isinstance(value, str) else None}

    by_lower_key = {
        key.lower(): item
        for key, item in value.items()
        if item is not None and key not in schema["properties"]
    }
    coerced = {} if schema.get("additionalProperties") is False else dict(value)
    for key, part in properties_of(schema).items():
        if key in value and (value[key] is not None or allows_type(part, "null")):
            coerced[key] = _coerce(value[key], part)
        elif key.lower() in by_lower_key:
            coerced[key] = _coerce(by_lower_key[key.lower()], part)
        elif "default" in part:
            coerced[key] = part["default"]
        elif key not in schema.get("required", []):
            coerced.pop(key, None)  # a null here only says that the field was left out
    return coerced
