"""The language of agentkit's own words. What a person, a tool or a model wrote is left alone."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

LANGUAGES = ("en", "zh")
_usual = "en"
_language = ContextVar("language", default="")  # a visitor's, while their page is drawn


def gettext(english: str, /, **values: object) -> str:
    """These words in the current language, with `{name}` filled in."""
    words = chinese().get(english, english) if current_language() == "zh" else english
    return words.format(**values) if values else words


def current_language() -> str:
    return _language.get() or _usual


def set_language(language: str) -> None:
    """For cards, the stepper and `check`, from now on: "en" or "zh"."""
    global _usual
    if language not in LANGUAGES:
        raise ValueError(f'The language must be "en" or "zh", not {language!r}.')
    _usual = language


@contextmanager
def in_language(language: str) -> Iterator[None]:
    token = _language.set(language)
    try:
        yield
    finally:
        _language.reset(token)


def add_chinese(words: Mapping[str, str] | Path) -> None:
    """A pattern brings those for its own words. What has been translated already stays so."""
    given = json.loads(words.read_bytes()) if isinstance(words, Path) else words
    for english, translated in given.items():
        chinese().setdefault(english, translated)


@cache
def chinese() -> dict[str, str]:
    return dict(json.loads(Path(__file__).with_name("chinese.json").read_bytes()))
