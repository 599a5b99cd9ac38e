"""Grammars (llama.cpp's GBNF) that leave a small model no way to write a malformed reply.

The server's own schema support allows endless white space and endless strings, and a small
model does get lost in them. Here there is one spelling, and every string has a bound.
"""

import json
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from agentkit.core import Json
from agentkit.models.local.shorthand import ACTION, ANSWER, has_calculator

# A thought has no "=" or operator, and no line that begins with a label: those begin what it leads
# to. So a model that has written "1234 *" must finish the sum, and cannot guess its result.
_STEP_RULES = r"""
thought ::= plain{0,350} (newline newline? unlabelled plain{0,200}){0,2}
plain ::= [^=\n*×÷+] | "+" [^ 0-9]
unlabelled ::= [^AT=\n] | "A" [^c] | "T" [^h] | "Th" [^e] | "The " [^a] | "The a" [^n]
sentence ::= ([^\n.] | [0-9] "." [0-9] | [ .] [A-Z] "." " "? | [a-z] "." ("com" | "org")){1,250} "."
word ::= [A-Za-z0-9] [A-Za-z0-9_.@:/-]{0,80}
newline ::= "\n"
sum ::= operand (operator operand){1,12} | "sqrt(" operand ")"
operator ::= " "? ([-+*/×÷^] | "**") " "? | " x "
operand ::= "("{0,3} "-"? "sqrt("? "$"? (decimal | "pi") "%"? ")"{0,3}
decimal ::= [0-9]{1,20} ("," [0-9]{3}){0,6} ("." [0-9]{1,20})?
answer ::= [^ \n] .{0,1500}"""
_BASIC_RULES = r"""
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
# How a member's name is written, and what stands between members.
Style = tuple[Callable[[str], str], str]
_JSON: Style = (lambda name: f"{_compact(name)}:", ",")
_KEYWORDS: Style = (lambda name: f"{name}=", ", ")


class Way(NamedTuple):
    """One way for a step to go.

    The model fills the gaps in `thought`: … is the rest of a sentence, and * is any text.
    """

    thought: str
    tools: Sequence[Json] = ()  # that it may go on to call
    answer: str | None = None  # how its answer begins, if it may finish


def step_grammar(ways: Sequence[Way]) -> str:
    """A thought, then a sum, a call with fitting arguments, or the answer. See shorthand.py."""
    return f"root ::= {_either([_way(way) for way in ways])}{_STEP_RULES}{_BASIC_RULES}"


def _way(way: Way) -> str:
    gaps = {"…": "sentence", "*": "thought"}
    thought = " ".join(gaps.get(part, _literal(part)) for part in re.split("([…*])", way.thought))
    endings = [
        f'newline {_literal(f"{ACTION}{name}(")} {_members(schema, schema, 1, _KEYWORDS)} ")"'
        for name, schema in ((tool["name"], tool["parameters"]) for tool in way.tools)
    ]
    if has_calculator(way.tools) and way.thought.endswith("*"):
        endings.append('sum " ="')
    if way.answer is None:
        return f"{thought} {_either(endings)}"
    finish = f"{_literal(ANSWER + way.answer)} {'.{1,500}' if way.answer else 'answer'}"
    whole = f"{thought} {_either([*endings, f'newline newline? {finish}'])}"
    return f"{whole} | {finish}" if way.thought == "*" else whole


def choice_grammar(choices: Sequence[str]) -> str:
    return f"root ::= {_either([_literal(choice) for choice in choices])}"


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
        return f'"{{" {_members(schema, root, depth + 1, _JSON)} "}}"'
    if schema.get("type") == "array":
        item = _rule(schema.get("items", {}), root, depth + 1)
        most = max(
            min(schema.get("maxItems", MOST_ITEMS), MOST_ITEMS), schema.get("minItems", 1), 1
        )
        items = f'({item} ("," {item}){{0,{most - 1}}})'
        return f'"[" {items}{"" if schema.get("minItems") else "?"} "]"'
    return str(schema["type"]) if schema.get("type") in _BASIC_TYPES else "value"


def _members(schema: Json, root: Json, depth: int, style: Style) -> str:
    label, comma = style[0], _literal(style[1])
    members = {
        name: f"{_literal(label(name))} {_rule(part, root, depth)}"
        for name, part in schema.get("properties", {}).items()
    }
    for name in members.keys() & schema.get("required", []) if style is _KEYWORDS else []:
        # Having written `id=` it means to go on T102, and if made to quote that, writes nonsense.
        members[name] = re.sub(" string$", " (string | word)", members[name])
    required = [member for name, member in members.items() if name in schema.get("required", [])]
    optional = [
        member for name, member in members.items() if name not in schema.get("required", [])
    ]
    tails = [f"({comma} {member})?" for member in optional]
    if required:
        return " ".join([f" {comma} ".join(required), *tails])
    # Whichever comes first has no comma before it.
    firsts = [" ".join([member, *tails[number:]]) for number, member in enumerate(optional, 1)]
    return f"{_either(firsts)}?" if firsts else ""


def _either(options: list[str]) -> str:
    return f"({' | '.join(options)})"


def _compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
