"""Describe tools in words, for a prompt that has no function calling."""

import json
from collections.abc import Iterable
from typing import Any

from agentkit.core import Json, Tool
from agentkit.parsing.json_schema import as_object, properties_of


def describe(tools: Iterable[Tool | Json]) -> str:
    """Return one line for each tool, which says how to call it and what it does."""
    specs = [tool.spec if isinstance(tool, Tool) else tool for tool in tools]
    return "\n".join(_describe_one(spec) for spec in specs) or "(none)"


def signature(spec: Json) -> str:
    """Return a text such as `search(query: string, limit?: integer)`, where ? means optional."""
    schema = spec["parameters"]
    parameters = [
        f"{name}{'' if name in schema.get('required', []) else '?'}: {_type_of(details)}"
        for name, details in properties_of(schema).items()
    ]
    return f"{spec['name']}({', '.join(parameters)})"


def _describe_one(spec: Json) -> str:
    schema = spec["parameters"]
    parts = [f"- {signature(spec)}: {spec['description']}"]
    for name, details in properties_of(schema).items():
        if details.get("description"):
            parts.append(f"{name}: {details['description']}")
    if types := schema.get("$defs") or schema.get("definitions"):
        parts.append(f"Types: {json.dumps(types, ensure_ascii=False)}")
    if rules := {key: schema[key] for key in ("$ref", "allOf", "anyOf", "oneOf") if key in schema}:
        parts.append(f"Arguments: {json.dumps(rules, ensure_ascii=False)}")
    return " ".join(parts)


def _type_of(schema: Any) -> str:
    schema = as_object(schema)
    if "enum" in schema or "const" in schema:
        choices = schema.get("enum") or [schema.get("const")]
        return " | ".join(json.dumps(choice, ensure_ascii=False) for choice in choices)
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return " | ".join(_type_of(option) for option in options)
    if "$ref" in schema:
        return str(schema["$ref"]).rpartition("/")[2]
    if isinstance(items := schema.get("prefixItems", schema.get("items")), list):  # a tuple
        return f"[{', '.join(map(_type_of, items))}]"
    if schema.get("items"):
        return f"array of {_type_of(schema['items'])}"
    if schema.get("properties") or "allOf" in schema:
        return json.dumps(schema, ensure_ascii=False)
    types = schema.get("type", "any")
    return " | ".join(types) if isinstance(types, list) else str(types)
