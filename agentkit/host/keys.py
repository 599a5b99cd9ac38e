"""Keep keys out of everything that is shown or stored."""

from typing import Any, TypeVar, cast
from urllib.parse import quote_plus

T = TypeVar("T")

# Shorter "keys" are placeholders such as "ollama"; hiding those would mangle ordinary text.
SHORTEST_KEY = 8
PLACEHOLDERS = ("anything", "whatever", "placeholder", "lm-studio", "not-needed", "required")
_keys: set[str] = set()


def remember_key(key: str) -> None:
    """Have `hide_keys` hide this key from now on."""
    if len(key) >= SHORTEST_KEY and key.lower() not in PLACEHOLDERS:
        _keys.update({key, quote_plus(key)})


def forget_key(key: str) -> None:
    _keys.difference_update({key, quote_plus(key)})


def hide_keys(value: T) -> T:
    """Return the text or JSON value with every known key blanked out."""
    return cast(T, _hide(value, sorted(_keys.copy(), key=len, reverse=True))) if _keys else value


def _hide(value: Any, keys: list[str]) -> Any:
    if isinstance(value, str):
        for key in keys:
            value = value.replace(key, "[key hidden]")
    elif isinstance(value, dict):
        return {_hide(name, keys): _hide(item, keys) for name, item in value.items()}
    elif isinstance(value, list | tuple):
        return [_hide(item, keys) for item in value]
    return value
