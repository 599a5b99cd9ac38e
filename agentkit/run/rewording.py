"""Tell a change in agentkit's own wording from a student's edit.

Our prompts change between releases, but a run that was saved earlier must still be able to go on.
So wordings.json lists, for each edition of the prompts, every piece of text that we put in a
request. If two requests are equal once those pieces are removed, only our wording has changed.
"""

import json
import pkgutil
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from agentkit import patterns
from agentkit.core import Ask, Event, Phrase
from agentkit.core.events import WHOLE_RUN
from agentkit.host.atomic import write_atomically
from agentkit.toolsets import builtin_tools

WORDINGS = Path(__file__).with_name("wordings.json")
_WARNING = Phrase(
    "agentkit's wording has changed since this run was saved. "
    "Its logged replies are kept, and new requests use the new wording."
)
REWORDED = Event("warning", WHOLE_RUN, {"text": _WARNING, "by": "agentkit"})
_PLACEHOLDER = re.compile(r"(?<!\{)\{[\w.]+\}(?!\})")


def only_our_wording_differs(logged: Ask, request: Ask, task: str) -> bool:
    editions = _editions()
    *earlier, latest = editions
    before, now = ("\n".join(_texts_in(each.content())) for each in (logged, request))
    # Some piece must really differ between editions. Otherwise a student has added or deleted it.
    is_reworded = any(
        any(piece in before and piece not in now for piece in edition - latest)
        or any(piece in now and piece not in before for piece in latest - edition)
        for edition in earlier
    )
    # The task is removed too, because our prompts decide where it is repeated.
    ours = sorted({task}.union(*editions), key=lambda piece: (-len(piece), piece))
    return is_reworded and _without(ours, logged.content()) == _without(ours, request.content())


def todays_wording() -> set[str]:
    """Return the text of each constant in `patterns/`, and the built-in tools' descriptions."""
    modules = pkgutil.walk_packages(patterns.__path__, f"{patterns.__name__}.")
    constants = [
        value
        for module in modules
        # No model reads a pattern's rules, or how it is shown.
        if not (module.ispkg or module.name.endswith((".policy", ".about", ".tasks")))
        for name, value in vars(import_module(module.name)).items()
        if name.isupper()
    ]
    pieces = set()
    for text in _texts_in([constants, [tool.spec for tool in builtin_tools().values()]]):
        parts = _PLACEHOLDER.split(text)
        if len(parts) > 1:  # a template, whose braces are doubled
            parts = [part.format() for part in parts]
        pieces |= {part.strip() for part in parts if re.search(r"\w( \w|[:。])", part)}
    return pieces


def note_todays_wording() -> None:
    """Add a new edition to wordings.json if a prompt has changed. Earlier editions are kept."""
    if (latest := todays_wording()) != _editions()[-1]:
        listed = [sorted(edition) for edition in [*_editions(), latest]]
        write_atomically(WORDINGS, json.dumps(listed, ensure_ascii=False, indent=1) + "\n")
        _editions.cache_clear()


@cache
def _editions() -> list[set[str]]:
    return [set(edition) for edition in json.loads(WORDINGS.read_bytes())]


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)


def _without(pieces: list[str], value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without(pieces, item) for name, item in value.items()}
    if isinstance(value, list):
        return [_without(pieces, item) for item in value]
    if not isinstance(value, str):
        return value
    for piece in pieces:
        value = value.replace(piece, " ")
    return value.split()
