"""Store the templates and values of an event's phrases, so that a loaded run can be translated."""

from contextlib import suppress
from typing import Any

from agentkit.core import Json, Phrase
from agentkit.core.phrase import PLACEHOLDER


def pack_phrases(fields: Json) -> Json:
    """Return the template and the values of each field that is a Phrase."""
    return {name: _pack(value) for name, value in fields.items() if isinstance(value, Phrase)}


def unpack_phrases(fields: Json, packed: Json) -> Json:
    """Turn fields back into phrases. A field whose English text was edited stays plain text."""
    fields = dict(fields)
    for name in packed.keys() & fields.keys():
        with suppress(KeyError, TypeError, AttributeError, OverflowError):
            phrase = _unpack(packed[name], max_length=len(fields[name]))
            if phrase == fields[name]:
                fields[name] = phrase
    return fields


def _pack(text: str) -> Json | str:
    if not isinstance(text, Phrase):
        return text
    values = {name: _pack(value) for name, value in text.values.items()}
    return {"template": text.template, "values": values}


def _unpack(packed: Any, max_length: int) -> str:
    if isinstance(packed, str):
        return packed
    values = {name: _unpack(value, max_length) for name, value in packed["values"].items()}
    # Nested templates that repeat their values could make a small file fill the memory.
    names = PLACEHOLDER.findall(packed["template"])
    if sum(len(values.get(name, "")) for name in names) > max_length:
        raise OverflowError
    return Phrase(packed["template"], **values)
