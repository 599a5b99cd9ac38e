"""A message that agentkit itself wrote, in a form that can be translated later."""

import re
from collections.abc import Iterable
from typing import Self

PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Phrase(str):
    """An English message that keeps its template and its values.

    `Phrase("There is no tool named {name}.", name="add")` is an ordinary English string for
    programs, logs and models. A view translates it by looking up the template, which is the
    message's id. The values may be a user's words, so they are put in unchanged.
    """

    template: str
    values: dict[str, str]

    def __new__(cls, template: str, /, **values: object) -> Self:
        texts = {name: message_of(value) for name, value in values.items()}
        phrase = super().__new__(cls, fill_in(template, texts))
        phrase.template, phrase.values = str(template), texts
        return phrase


def fill_in(template: str, values: dict[str, str]) -> str:
    """Replace each `{name}` that has a value. All other braces stay as they are."""
    return PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), template)


def message_of(value: object) -> str:
    """Return `str(value)`, but keep a Phrase, also when it is the message of an exception."""
    if isinstance(value, BaseException) and value.args == (str(value),):
        value = value.args[0]
    return value if isinstance(value, Phrase) else str(value)


def join_phrases(parts: Iterable[str], separator: str = " ") -> Phrase:
    """Join the parts that are not empty, so that each can still be translated."""
    values = {f"part{number}": part for number, part in enumerate(parts) if part}
    return Phrase(separator.join(f"{{{name}}}" for name in values), **values)
