"""Grammars (llama.cpp's GBNF) that leave a small model no way to write a malformed reply.

The server's own schema support allows endless white space and endless strings, and a small
model does get lost in them. Here there is one spelling, and every string has a bound.
"""

import json
from collections.abc import Sequence

from agentkit.core import Json
from agentkit.models.local.wording import Wording

_BASIC_RULES = r"""
sentence ::= " " ([^\n.{] | "." [^\n .{]){1,300} "."
char ::= [^"\\\x00-\x1F] | "\\" ["\\nt]
string ::= "\"" char{0,700} "\""
integer ::= "-"? ("0" | [1-9] [0-9]{0,15})
number ::= integer ("." [0-9]{1,10})?
boolean ::= "true" | "false"
null ::= "null"
object ::= "{" (string ":" value ("," string ":" value){0,15})? "}"
array ::= "[" (value ("," value){0,15})? "]"
value ::= string | number | boolean | null | object | array
"""
_BASIC_TYPES = ("string", "integer", "number", "boolean", "null", "object", "array")
MOST_ITEMS = 6
DEEPEST = 6


def step_grammar(tools: Sequence[Json], wording: Wording) -> str:
    """A Thought, then a call to one of these tools with fitting arguments, or a finish."""
    calls = [
        _literal(f'{{"type":"tool","name":{_compact(tool["name"])},"args":')
        + f" {_rule(tool['parameters'], tool['parameters'])}"
        for tool in tools
    ]
    finish = (
        _literal(f'{wording.done}\nAction: {{"type":"finish","answer":"') + r' char{1,700} "\""'
    )
    endings = [finish] if wording.may_finish or not calls else []
    if calls:
        endings.append(f'{_literal(wording.need)} sentence "\\nAction: " {_either(calls)}')
    sentences = " ".join(f'{_literal(opening)} sentence " "' for opening in wording.openings)
    return f'root ::= "Thought: " {sentences} {_either(endings)} "}}"{_BASIC_RULES}'


def json_grammar(schema: Json) -> str:
    return f"root ::= {_rule(schema, schema)}{_BASIC_RULES}"


def _rule(schema: Json, root: Json, depth: int = 0) -> str:
    """What is not understood here may be any JSON. The executor still checks it."""
    if not isinstance(schema, dict) or depth > DEEPEST:
        return "value"
    if "$ref" in schema:
        return _rule(root.get("$defs", {}).get(schema["$ref"].rpartition("/")[2]), root, depth + 1)
    if "enum" in schema or "const" in schema:
        return _either(
            [_literal(_compact(item)) for item in schema.get("enum") or [schema["const"]]]
        )
    if "anyOf" in schema:
        return _either([_rule(option, root, depth + 1) for option in schema["anyOf"]])
    if "properties" in schema:
        return _object(schema, root, depth + 1)
    if schema.get("type") == "array":
        item = _rule(schema.get("items", {}), root, depth + 1)
        most = max(
            min(schema.get("maxItems", MOST_ITEMS), MOST_ITEMS), schema.get("minItems", 1), 1
        )
        items = f'({item} ("," {item}){{0,{most - 1}}})'
        return f'"[" {items}{"" if schema.get("minItems") else "?"} "]"'
    return str(schema["type"]) if schema.get("type") in _BASIC_TYPES else "value"


def _object(schema: Json, root: Json, depth: int) -> str:
    members = {
        name: f"{_literal(_compact(name) + ':')} {_rule(part, root, depth)}"
        for name, part in schema["properties"].items()
    }
    required = [member for name, member in members.items() if name in schema.get("required", [])]
    optional = [
        member for name, member in members.items() if name not in schema.get("required", [])
    ]
    tails = [f'("," {member})?' for member in optional]
    if required:
        inside = " ".join([' "," '.join(required), *tails])
    else:  # whichever comes first has no comma before it
        firsts = [" ".join([member, *tails[number:]]) for number, member in enumerate(optional, 1)]
        inside = f"{_either(firsts)}?" if firsts else ""
    return f'"{{" {inside} "}}"'


def _either(options: list[str]) -> str:
    return f"({' | '.join(options)})"


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
