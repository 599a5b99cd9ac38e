"""Read JSON, and what models write in its place. Never guess at something that was cut off."""

import json
import re
from collections import Counter
from typing import Any, NoReturn

MAX_NESTING = 32
MAX_REPAIR_CHARS = 50_000  # repairing takes far longer than reading

_CLOSING_QUOTE = {'"': '"', "'": "'", "“": "”"}
_STRING = r'"(?:[^"\\]|\\.)*"'
_UNQUOTED_ARITHMETIC = re.compile(
    rf"({_STRING})|(?<=:)\s*([-\d.( ]+[-+*/^%×÷][-+*/^%×÷\d.() ]+)(?=\s*[,}}])"
)
_NUMBER_OR_OPERATOR = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|[*+^%]|(?i:true|false)")


class Unreadable(ValueError):
    """A reply cannot be used. The message is written for the model that gave it."""


def parse_json(text: str, cut_off: bool = False) -> tuple[Any, str, list[str]]:
    """Read the object or array that `text` begins with. Return it, the rest, and the repairs."""
    end = _end_of_value(text, cut_off)
    try:
        value, strict_end = _STRICT_DECODER.raw_decode(text)
        return value, text[strict_end:], []
    except (ValueError, RecursionError):
        if end is None:
            raise Unreadable("The JSON is incomplete: it was cut off or is not closed.") from None
    return _repair(text[:end]), text[end:], ["Mended JSON that was not quite valid."]


def _reject_constant(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


_STRICT_DECODER = json.JSONDecoder(parse_constant=_reject_constant)


def _end_of_value(text: str, cut_off: bool) -> int | None:
    """Where the opening bracket is closed, if it is."""
    depth, quote, previous, escaped = 0, "", "", False
    for index, char in enumerate(text):
        if quote:
            quote = "" if char == quote and not escaped else quote
            escaped = char == "\\" and not escaped
        elif char in _CLOSING_QUOTE and previous in "{[,:，：":  # not the ' in "don't"
            quote = _CLOSING_QUOTE[char]
        elif char in "{[":
            depth += 1
            if depth > MAX_NESTING:
                raise Unreadable(f"The JSON is nested more than {MAX_NESTING} levels deep.")
        elif char in "}]":
            depth -= 1
            if depth == 0:
                return index + 1
        previous = previous if char.isspace() else char
    # Models do forget the outermost brace after a whole inner object. No value is lost then.
    forgot_last_brace = depth == 1 and not quote and previous == "}" and text.startswith("{")
    return len(text) if forgot_last_brace and not cut_off else None


def _repair(text: str) -> Any:
    import json_repair

    if len(text) > MAX_REPAIR_CHARS:
        raise Unreadable("The JSON is not valid, and too long to mend.")
    # The library would read the bare value 6*7 as 6.
    text = _UNQUOTED_ARITHMETIC.sub(lambda match: match[1] or json.dumps(match[2].strip()), text)
    try:
        value = json_repair.loads(text)
        repaired = json.dumps(value, ensure_ascii=False, allow_nan=False)
    except (ValueError, RecursionError):
        raise Unreadable("The JSON is not valid.") from None
    if not isinstance(value, dict | list) or _count_essential_tokens(
        text
    ) - _count_essential_tokens(repaired):
        raise Unreadable("The JSON is not valid. Put text and sums in double quotes.")
    return value


def _count_essential_tokens(text: str) -> Counter[float | str]:
    """What a repair must not lose."""
    tokens = _NUMBER_OR_OPERATOR.findall(re.sub(r"\\u[0-9a-fA-F]{4}", "", text))
    return Counter(float(token) if token[0].isdigit() else token.lower() for token in tokens)
