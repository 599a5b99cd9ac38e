"""Keep keys out of everything that is shown or stored."""

import os
import re
from collections.abc import Mapping
from typing import Any, TypeVar, cast
from urllib.parse import quote_plus, unquote

from agentkit.core import Phrase

T = TypeVar("T")

# Shorter "keys" are placeholders such as "ollama"; hiding those would mangle ordinary text.
MIN_KEY_LENGTH = 8
PLACEHOLDERS = ("anything", "whatever", "placeholder", "lm-studio", "not-needed", "required")
HIDDEN = "[key hidden]"
_SECRET_NAME = re.compile(
    r"(KEY|TOKEN|SECRET|PASSWORD|PASSWD|CREDENTIAL|AUTHORIZATION|[_-](PAT|PASS|PWD|AUTH))S?"
    r"(?![A-Z]|[_-](ID|FILE|PATH|DIR|URL|URI|NAME|TYPE|SOCK)$)",
    re.IGNORECASE,
)
_PASSWORD_IN_AN_ADDRESS = re.compile(r"://[^/:@\s]*:([^/@\s]+)@")
_keys: set[str] = set()


def remember_key(key: str) -> None:
    """Make `hide_keys` hide this key from now on."""
    if len(key) >= MIN_KEY_LENGTH and key.lower() not in PLACEHOLDERS:
        _keys.update({key, quote_plus(key)})


def remember_secrets_in(variables: Mapping[str, str]) -> None:
    """Remember every key among these variables or headers, whichever service it is for."""
    for name, value in variables.items():
        candidates = [unquote(found) for found in _PASSWORD_IN_AN_ADDRESS.findall(value)]
        if _SECRET_NAME.search(name) and not os.path.exists(value):  # noqa: PTH110 (never raises)
            candidates += [value, *re.findall(r"[^\s,;\"']{16,}", value)]  # as in "Bearer KEY"
        for candidate in candidates:
            # Hiding a plain word or number, such as "password", would change ordinary text.
            if len(candidate) >= 16 or not (candidate.isalpha() or candidate.isdecimal()):
                remember_key(candidate)


def forget_key(key: str) -> None:
    _keys.difference_update({key, quote_plus(key)})


def hide_keys(value: T) -> T:
    """Return the text or JSON value with every known key blanked out."""
    if not _keys:
        return value
    longest_first = sorted(_keys.copy(), key=len, reverse=True)  # one key may contain another
    return cast(T, _hide(value, longest_first))


def _hide(value: Any, keys: list[str]) -> Any:
    if isinstance(value, Phrase):
        phrase = Phrase(value.template, **_hide(value.values, keys))
        text = _hide(str(value), keys)
        return phrase if phrase == text else text  # they differ if a key is not within one value
    if isinstance(value, str):
        for key in keys:
            value = value.replace(key, HIDDEN)
        return value
    if isinstance(value, dict):
        return {_hide(name, keys): _hide(item, keys) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_hide(item, keys) for item in value]
    return value
