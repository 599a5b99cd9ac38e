"""Read a flow or a plugin from JSON or YAML, and say what is wrong with a name in it."""

import json
import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from agentkit.host.textfiles import FileError, read_text

SUFFIXES = (".yaml", ".yml", ".json")
MAX_BYTES = 1_000_000
MAX_VALUES, MAX_DEPTH = 100_000, 50
_YAML_MISTAKES = {
    r"^ *\t|[:-]\t|\t$": "It has a tab, which YAML does not allow. Use spaces.",
    r"(^ *|:)[\xa0\u3000]": "It has full-width or no-break spaces. Use plain ones.",
    r"^```": "Delete the ``` lines that came with it.",
    r"^[ -]*\w+：": "It has a full-width colon. Use a plain one, and a space after it.",
    r"^[ -]*\w+:[^ /]": "A colon needs a space after it.",
    r"[:,\[-] *[“”‘’]": "It has curly quotes. Use straight ones.",
    r"(?<![\"'])\{\{|[,\[:-] *(?:[<>!*&%@`]|==)|: [^\"'{\[]*: ": (
        'Put "quotes" round a {{reference}}, a comparator, or text with a colon in it.'
    ),
}


def read_data(path: Path) -> Any:
    import yaml

    text = read_text(path, MAX_BYTES)
    try:
        if path.suffix.lower() == ".json":
            return as_json(json.loads(text, object_pairs_hook=_dict_with_unique_keys))
        return as_json(yaml.load(text, _yaml_loader()))
    except json.JSONDecodeError as error:
        raise FileError(f"{path}, line {error.lineno}: {error.msg}.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        advice = _yaml_advice(text.split("\n")[max(line - 2, 0) : line])
        raise FileError(f"{path}, line {line}: {error.problem}. {advice}") from None
    except RecursionError:
        raise FileError(f"{path} is nested more than {MAX_DEPTH} deep.") from None
    except (ValueError, yaml.YAMLError) as error:
        raise FileError(f"{path}: {error}") from None


def as_json(value: Any) -> Any:
    """A copy that holds only JSON, of a bounded size: a few YAML aliases can stand for billions."""
    waiting, seen = [(value, 0)], 0
    while waiting:
        item, depth = waiting.pop()
        if (seen := seen + 1) > MAX_VALUES or depth > MAX_DEPTH:
            raise ValueError(f"The limits are {MAX_VALUES:,} values, nested {MAX_DEPTH} deep.")
        if isinstance(item, dict | list | tuple):
            waiting += [(x, depth + 1) for x in (item.values() if isinstance(item, dict) else item)]
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except TypeError as error:
        raise ValueError(f"{error}.") from None


def nearest(name: object, known: Iterable[str]) -> str:
    """The end of a complaint about an unknown name."""
    names = list(known)
    if close := get_close_matches(str(name), names, 1, 0.5):
        return f"Did you mean {close[0]!r}?"
    return f"The choices are: {', '.join(names[:20])}." if names else "There are none."


def _yaml_advice(lines: list[str]) -> str:
    """The slip is on the line that the parser stopped at, or on the one before."""
    found = (
        advice for sign, advice in _YAML_MISTAKES.items() if any(re.search(sign, x) for x in lines)
    )
    return next(found, "Check that it is indented like the lines beside it, and its quotes closed.")


def _dict_with_unique_keys(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, value in pairs:
        if key in found:
            raise ValueError(f"The key {key!r} appears twice in one object.")
        found[key] = value
    return found


@cache
def _yaml_loader() -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            _dict_with_unique_keys(
                [(k.value, v) for k, v in node.value if isinstance(k.value, str)]
            )
            return super().construct_mapping(node, deep)

    # Plain values mean what they do in JSON: `no`, `007`, `12:30` and `2027-01-31` stay text.
    Loader.yaml_implicit_resolvers = {}
    for tag, spelling in [
        ("bool", "true|True|TRUE|false|False|FALSE"),
        ("null", "null|~|"),
        ("int", "-?(0|[1-9][0-9]*)"),
        ("float", r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?"),
        ("merge", "<<"),
    ]:
        resolver = (f"tag:yaml.org,2002:{tag}", re.compile(f"(?:{spelling})$"), None)
        Loader.add_implicit_resolver(*resolver)
    return Loader
