"""Find the words that a person wants to read in a reply which the model is still writing.

These words are only for display. The pattern reads the whole reply later, with its own parser.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from agentkit.core import Ask
from agentkit.parsing.calls import resembles_a_call
from agentkit.parsing.errors import Unreadable
from agentkit.parsing.json_schema import as_object, properties_of
from agentkit.parsing.labels import find_labels, first_label, split_at_next_label
from agentkit.parsing.step import begins_as_a_step, parse_step

_START_OF_A_CALL = re.compile(
    r"<(?:code>|tool_call|function|[|｜])|\[TOOL_CALLS\]|^[ \[]{0,9}(?:```|\{)", re.MULTILINE
)
_FINISH_IN_BRACKETS = re.compile(r"\s*finish\[(.*?)\]?\s*\Z", re.IGNORECASE | re.DOTALL)
_SHORT_LAST_LINE = re.compile(r"(?:\A|\n)[^:：\n]{0,14}\Z")  # it may still become a label


def words_in(text: str, request: Ask, is_complete: bool) -> dict[str, str]:
    """Return the words so far by their kind, which is "thought", "answer" or "data"."""
    if request.schema:
        value = _json_so_far(text)
        field = properties_of(request.schema).get("answer", {})
        if field.get("type") == "string" and request.purpose != "formatter":
            return {"answer": str(as_object(value).get("answer") or "")}
        return {"data": "\n".join(_lines_of(value))}
    if request.actions is not None and is_complete:
        with suppress(Unreadable):
            step = parse_step(text, request.actions)
            return {"thought": step.thought, "answer": step.answer or ""}
    if request.actions is not None or _is_an_unasked_step(text, is_complete):
        return _words_in_a_step(text if is_complete else _SHORT_LAST_LINE.sub("", text))
    may_be_a_call = resembles_a_call(text, request.tools) or (request.tools and not is_complete)
    return {"answer": _before_any_call(text) if may_be_a_call else text}


def _is_an_unasked_step(text: str, is_complete: bool) -> bool:
    """Say whether a model writes in ReAct's form. Prose may also begin with a word like Action."""
    label = first_label(text)
    is_prose = is_complete and label and label.name in ("action", "observation")
    return begins_as_a_step(text) and not is_prose


def _words_in_a_step(text: str) -> dict[str, str]:
    start = 0
    for label in find_labels(text):
        if label.name != "thought":
            thought, rest = text[start : label.start], text[label.end :]
            is_the_answer = label.name == "answer"
            answer = split_at_next_label(rest)[0] if is_the_answer else _answer_in_an_action(rest)
            return {"thought": _before_any_call(thought), "answer": answer}
        start = start or label.end
    return {"thought": _before_any_call(text[start:])}


def _answer_in_an_action(text: str) -> str:
    if in_brackets := _FINISH_IN_BRACKETS.match(text):
        return in_brackets[1]
    match _json_so_far(text):
        case {"type": "finish", "answer": str(answer)}:
            return answer
    return ""


def _before_any_call(text: str) -> str:
    return _START_OF_A_CALL.split(text, maxsplit=1)[0]


def _json_so_far(text: str) -> Any:
    """Read the first JSON value in a text, even if it ends in the middle of a string."""
    from pydantic_core import from_json

    if opening := re.search(r'[{\[]|\A\s*"', text):
        with suppress(ValueError):
            return from_json(text[opening.start() :], allow_partial="trailing-strings")
    return None


def _lines_of(value: Any, label: str = "") -> Iterator[str]:
    """Write each plain value on a line of its own, after the name of its field."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from _lines_of(item, f"{name}: ")
    elif isinstance(value, list):
        for item in value:
            yield from _lines_of(item, label)
    elif value is not None:
        yield f"{label}{value}"
