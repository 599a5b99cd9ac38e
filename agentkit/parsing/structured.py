"""Find, in a reply, the JSON value that a schema asks for."""

import re
from typing import Any

from agentkit.core import Json, PatternError
from agentkit.core.result import value_in
from agentkit.parsing.json_schema import as_object, properties_of, validator_for
from agentkit.parsing.lenient_json import Unreadable, parse_json
from agentkit.parsing.reasoning import split_reasoning

MAX_CANDIDATES = 20
# Where a JSON value begins. The brackets of [draft 1] do not count.
_OPENING = re.compile(r"""\{|\[\s*[{"'“]|\A\[(?=[^][]*\]\Z)|\A\[\s*\[|(?<=```json\n)\[""")
_LIST_ITEM = re.compile(r"^[ \t]{0,8}(?:\d{1,3}[.)、]|[-*•] ) ?(.*\S)", re.MULTILINE)


def schema_error(text: str, schema: Json, cut_off: bool = False) -> str:
    """Say how the JSON in a reply breaks the schema, just as the model wrote it."""
    try:
        validator = _validator(schema)
        if _is_a_container(schema):
            value, _ = parse_structured(text, {}, cut_off)
        else:
            value = value_in(text.strip())
        _validate(value, validator)
    except (Unreadable, PatternError) as problem:
        return str(problem)
    return ""


def parse_structured(text: str, schema: Json, cut_off: bool = False) -> tuple[Any, list[str]]:
    """Return the value that fits the schema and the repairs made, or raise Unreadable."""
    text = rest = split_reasoning(text)[1].strip()
    if schema and not _is_a_container(schema):
        return _coerce_and_validate(value_in(text), schema, [])
    problems: list[Unreadable] = []
    found: list[tuple[Any, list[str]]] = []
    while len(problems) + len(found) < MAX_CANDIDATES and (opening := _OPENING.search(rest)):
        source = rest[opening.start() :]
        try:
            value, rest, repairs = parse_json(source, cut_off)
            if source != text or rest.strip():
                repairs.append("Took the JSON out of the text around it.")
            found.append(_coerce_and_validate(value, schema, repairs))
        except Unreadable as problem:
            problems.append(problem)
            if rest.endswith(source):  # unclosed: a part of it must not pass for the whole
                break
    if any(value != found[0][0] for value, _ in found):
        raise Unreadable("Your reply has several JSON values that differ. Give only one.")
    if found:
        return found[0]
    if (
        (items := _LIST_ITEM.findall(text))
        and "{" not in text
        and _single_list_key(schema)
        and not cut_off
    ):
        return _coerce_and_validate(items, schema, ["Read a plain list in place of JSON."])
    raise problems[0] if problems else Unreadable("Your reply has no JSON in it.")


def _is_a_container(schema: Json) -> bool:
    """Say whether the reply should be an object or an array, and not one plain value."""
    is_a_choice = "enum" in schema and "type" not in schema
    return not is_a_choice and schema.get("type") not in ("string", "number", "integer", "boolean")


def _coerce_and_validate(value: Any, schema: Json, repairs: list[str]) -> tuple[Any, list[str]]:
    coerced = _coerce(value, schema)
    _validate(coerced, _validator(schema))
    return coerced, repairs + (
        [] if coerced == value else ["Fitted the JSON to the form asked for."]
    )


def _validator(schema: Json) -> Any:
    from jsonschema import SchemaError

    try:
        validator = validator_for(schema)
    except SchemaError as error:
        raise PatternError(f"The schema is not a valid JSON Schema: {error.message}.") from None
    if schema and not schema.keys() & validator.VALIDATORS.keys():
        raise PatternError(
            'The schema checks nothing. Write {"type": "object", "properties": ...}.'
        )
    return validator


def _validate(value: Any, validator: Any) -> None:
    from jsonschema.exceptions import best_match
    from referencing.exceptions import Unresolvable

    try:
        error = best_match(validator.iter_errors(value))
    except Unresolvable:
        raise PatternError("The schema has a $ref that leads nowhere.") from None
    if error:
        raise Unreadable(f"The JSON does not fit, at {error.json_path}: {error.message[-200:]}.")


def _single_list_key(schema: Json) -> str:
    """The key of an object that holds one list and nothing else."""
    properties = properties_of(schema)
    key = next(iter(properties), "")
    return key if len(properties) == 1 and properties[key].get("type") == "array" else ""


def _coerce(value: Any, schema: Json) -> Any:
    """Make the changes that cannot alter the meaning: "true" to true, "2" to 2, and the like."""
    kind = schema.get("type")
    if kind == "object" and isinstance(value, list) and _single_list_key(schema):
        value = {_single_list_key(schema): value}
    if kind == "object" and not isinstance(value, dict | list) and "properties" in schema:
        value = {next(iter(schema["properties"]), ""): value if isinstance(value, str) else None}
    if kind == "object" and isinstance(value, dict) and "properties" in schema:
        by_lower_key = {key.lower(): item for key, item in value.items() if item is not None}
        coerced = {} if schema.get("additionalProperties") is False else dict(value)
        for key, part in properties_of(schema).items():
            if key.lower() in by_lower_key:
                coerced[key] = _coerce(by_lower_key[key.lower()], part)
            elif "default" in part:
                coerced[key] = part["default"]
        return coerced
    if kind == "array" and isinstance(value, list):
        return [_coerce(item, as_object(schema.get("items"))) for item in value]
    if kind == "string" and isinstance(value, dict):
        texts = [item for item in value.values() if isinstance(item, str)]
        return texts[0] if len(texts) == 1 else value
    if kind == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.strip().lower(), value)
    if kind == "integer" and isinstance(value, str) and re.fullmatch(r"-?\d{1,18}", value.strip()):
        return int(value)
    return value
