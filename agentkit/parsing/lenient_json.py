"""A JSON parser that also accepts the nearly valid JSON that models write.

It never completes JSON that was cut off, because half of an argument could do the wrong thing.
"""

import json
import re
from collections import Counter
from contextlib import suppress
from typing import Any, NoReturn

from agentkit.core import Phrase
from agentkit.parsing.errors import Unreadable

MAX_NESTING = 32
MAX_REPAIR_CHARS = 50_000  # repairing takes far longer than reading

_CLOSING_QUOTE = {'"': '"', "'": "'", "“": "”"}
_STRING = r'"(?:[^"\\]|\\.)*"'
# This matches whole strings too, so that arithmetic inside a string is skipped.
_UNQUOTED_ARITHMETIC = re.compile(
    rf"({_STRING})|(?<=:)\s*([-\d.( ]+[-+*/^%×÷][-+*/^%×÷\d.() ]+)(?=\s*[,}}])"
)
_NUMBER_OR_OPERATOR = re.compile(r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?|[*+^%]|(?i:true|false)")


def _reject_constant(constant: str) -> NoReturn:
    raise ValueError(constant)  # Python accepts NaN and Infinity, but they are not JSON


_STRICT_DECODER = json.JSONDecoder(parse_constant=_reject_constant)


def parse_json(text: str, cut_off: bool = False) -> tuple[Any, str, list[str]]:
    """Read the object or array that `text` begins with.

    Return the value, the rest of the text, and the repairs that were made.
    """
    end = _end_of_value(text, cut_off)  # first, because it also limits the nesting
    with suppress(ValueError, RecursionError):
        value, strict_end = _STRICT_DECODER.raw_decode(text)
        return value, text[strict_end:], []
    if end is None:
        raise Unreadable(Phrase("The JSON is incomplete: it was cut off or is not closed."))
    return _repair(text[:end]), text[end:], [Phrase("Repaired JSON that was not quite valid.")]


def _end_of_value(text: str, cut_off: bool) -> int | None:
    """Return the position after the bracket that closes the first one, or None if none does."""
    depth = 0
    closing_quote = ""  # set while we are inside a string
    is_escaped = False
    previous = ""  # the last character that was not a space
    for index, character in enumerate(text):
        if closing_quote:
            if character == closing_quote and not is_escaped:
                closing_quote = ""
            is_escaped = character == "\\" and not is_escaped
        elif character in _CLOSING_QUOTE and previous in "{[,:，：":  # not the ' in "don't"
            closing_quote = _CLOSING_QUOTE[character]
        elif character in "{[":
            depth += 1
            if depth > MAX_NESTING:
                raise Unreadable(
                    Phrase("The JSON is nested more than {limit} levels deep.", limit=MAX_NESTING)
                )
        elif character in "}]":
            depth -= 1
            if depth == 0:
                return index + 1
        if not character.isspace():
            previous = character
    # Models often forget the outermost brace after a whole inner object. No value is lost then.
    lacks_last_brace = text.startswith("{") and depth == 1 and previous == "}" and not closing_quote
    return len(text) if lacks_last_brace and not cut_off else None


def _repair(text: str) -> Any:
    import json_repair

    if len(text) > MAX_REPAIR_CHARS:
        raise Unreadable(Phrase("The JSON is not valid, and too long to mend."))
    # Put arithmetic in quotes, because the library would read a bare 6*7 as 6.
    text = _UNQUOTED_ARITHMETIC.sub(lambda match: match[1] or json.dumps(match[2].strip()), text)
    try:
        value = json_repair.loads(text)
        repaired = json.dumps(value, ensure_ascii=False, allow_nan=False)
    except (ValueError, RecursionError):
        raise Unreadable(Phrase("The JSON is not valid.")) from None
    lost_tokens = _count_essential_tokens(text) - _count_essential_tokens(repaired)
    if lost_tokens or not isinstance(value, dict | list):
        raise Unreadable(Phrase("The JSON is not valid. Put text and sums in double quotes."))
    return value


def _count_essential_tokens(text: str) -> Counter[float | str]:
    """Count the numbers, operators and truth values, none of which a repair may lose."""
    tokens = _NUMBER_OR_OPERATOR.findall(re.sub(r"\\u[0-9a-fA-F]{4}", "", text))
    return Counter(float(token) if token[0].isdigit() else token.lower() for token in tokens)
