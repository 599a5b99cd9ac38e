"""Read a flow or a plugin from JSON or YAML, with advice on the mistakes that people make."""

import json
import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

from agentkit.core import Phrase
from agentkit.core.phrase import join_phrases
from agentkit.host.textfiles import FileError, read_text

SUFFIXES = (".yaml", ".yml", ".json")
MAX_BYTES = 1_000_000
MAX_VALUES = 100_000
MAX_DEPTH = 50

# A regular expression that finds each common mistake, and the advice on it.
_YAML_MISTAKES = {
    r"^ *\t|[:-]\t|\t$": Phrase("It has a tab, which YAML does not allow. Use spaces."),
    r"(^ *|:)[\xa0\u3000]": Phrase("It has full-width or no-break spaces. Use plain ones."),
    r"^```": Phrase("Delete the ``` lines that came with it."),
    r"^[ -]*\w+：": Phrase("It has a full-width colon. Use a plain one, and a space after it."),
    r"^[ -]*\w+:[^ /]": Phrase("A colon needs a space after it."),
    r"[:,\[-] *[“”‘’]": Phrase("It has curly quotes. Use straight ones."),
    r"(?<![\"'])\{\{|[,\[:-] *(?:[<>!*&%@`]|==)|: [^\"'{\[]*: ": Phrase(
        'Put "quotes" round a {{reference}}, a comparator, or text with a colon in it.'
    ),
}
_AT_LINE = Phrase("{path}, line {line}: {problem}.")


def read_data(path: Path) -> Any:
    """Return the JSON value in a .json file, or in any other file read as YAML."""
    import yaml

    text = read_text(path, MAX_BYTES)
    try:
        if path.suffix.lower() == ".json":
            return as_json(json.loads(text, object_pairs_hook=_dict_with_unique_keys))
        return as_json(yaml.load(text, _yaml_loader()))
    except json.JSONDecodeError as error:
        raise FileError(Phrase(_AT_LINE, path=path, line=error.lineno, problem=error.msg)) from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        problem = Phrase(_AT_LINE, path=path, line=line, problem=error.problem)
        raise FileError(join_phrases([problem, _yaml_advice(text, line)])) from None
    except RecursionError:
        raise FileError(
            Phrase("{path} is nested more than {limit} deep.", path=path, limit=MAX_DEPTH)
        ) from None
    except (ValueError, yaml.YAMLError) as error:
        raise FileError(Phrase("{path}: {cause}", path=path, cause=error)) from None


def as_json(value: Any) -> Any:
    """Return a copy that holds only JSON values. Raise a ValueError if there can be none."""
    _check_size(value)
    try:
        return json.loads(json.dumps(value, allow_nan=False))
    except TypeError as error:
        raise ValueError(f"{error}.") from None


def suggest_name(name: object, known: Iterable[str]) -> Phrase:
    """Return a sentence that suggests the closest known name, or else lists the known names."""
    names = list(known)
    if matches := get_close_matches(str(name), names, n=1, cutoff=0.5):
        return Phrase("Did you mean {name}?", name=repr(matches[0]))
    if names:
        return Phrase("The choices are: {names}.", names=", ".join(names[:20]))
    return Phrase("There are none.")


def _check_size(value: Any) -> None:
    """Refuse a value that is too big. A few YAML aliases can stand for billions of values."""
    stack = [(value, 0)]
    count = 0
    while stack:
        item, depth = stack.pop()
        count += 1
        if count > MAX_VALUES or depth > MAX_DEPTH:
            raise ValueError(
                Phrase(
                    "The limits are {count} values, nested {depth} deep.",
                    count=f"{MAX_VALUES:,}",
                    depth=MAX_DEPTH,
                )
            )
        if isinstance(item, dict):
            stack += [(child, depth + 1) for child in item.values()]
        elif isinstance(item, list | tuple):
            stack += [(child, depth + 1) for child in item]


def _yaml_advice(text: str, line_number: int) -> Phrase:
    """Look for a common mistake on the line where the parser stopped, and on the line before."""
    lines = text.split("\n")[max(line_number - 2, 0) : line_number]
    for mistake, advice in _YAML_MISTAKES.items():
        if any(re.search(mistake, line) for line in lines):
            return advice
    return Phrase(
        "Check that it is indented like the lines beside it, and that its quotes are closed."
    )


def _dict_with_unique_keys(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    for key, value in pairs:
        if key in result:
            raise ValueError(Phrase("The key {key} appears twice in one object.", key=repr(key)))
        result[key] = value
    return result


@cache
def _yaml_loader() -> Any:
    import yaml

    class Loader(yaml.SafeLoader):
        def construct_mapping(self, node: Any, deep: bool = False) -> Any:
            pairs = [(key.value, value) for key, value in node.value if isinstance(key.value, str)]
            _dict_with_unique_keys(pairs)  # PyYAML would silently keep the last of two equal keys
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
