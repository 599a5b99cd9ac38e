"""The folder in which an evaluation keeps each finished run, under a name made from its inputs."""

import hashlib
import inspect
import json
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import agentkit
from agentkit.core import Model
from agentkit.models import Auto, Local, Remote
from agentkit.run import Run
from agentkit.storage.atomic import write_atomically


class Store:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "runs"

    def find(self, key: object) -> tuple[Run, float] | None:
        file = self._file(key)
        with suppress(OSError, ValueError):  # absent or damaged: it is run again
            seconds = float(file.with_suffix(".seconds").read_text("utf-8"))
            return Run.load(file, model="you"), seconds
        return None

    def keep(self, key: object, run: Run, seconds: float) -> None:
        run.save(self._file(key))
        write_atomically(self._file(key).with_suffix(".seconds"), f"{seconds:.3f}")

    def forget(self, keys: Iterable[object]) -> None:
        for key in keys:
            self._file(key).with_suffix(".seconds").unlink(missing_ok=True)

    def _file(self, key: object) -> Path:
        text = json.dumps([key, _own_source()], sort_keys=True, default=describe_code)
        return self._folder / f"{hashlib.sha256(text.encode()).hexdigest()[:20]}.json"


def describe_model(model: Model) -> object:
    """What tells one model from another. Never its key."""
    match model:
        case Remote():
            return [
                model.endpoint.base_url,
                model.endpoint.model,
                model.options,
                model.prompt_tools,
            ]
        case Local():
            return [model.name, model.temperature]
        case Auto():
            return describe_model(model.local)
    return type(model).__name__


def describe_code(thing: object) -> str:
    """A student who edits a pattern, a prompt beside it or a tool must not get the old results."""
    function = getattr(thing, "function", None) or getattr(thing, "func", thing)
    if not inspect.isfunction(function):
        return repr(thing) if type(thing).__repr__ is not object.__repr__ else type(thing).__name__
    names = function.__code__.co_names
    texts = [value for name in names if isinstance(value := function.__globals__.get(name), str)]
    with suppress(OSError, TypeError):
        texts.append(inspect.getsource(inspect.getmodule(function) or function))
    with suppress(OSError, TypeError):  # in a notebook, only the function has a source
        texts.append(inspect.getsource(function))
    return json.dumps([function.__qualname__, texts, getattr(thing, "keywords", 0)], default=repr)


@cache
def _own_source() -> str:
    """So that nothing measured with other prompts passes for a measurement of these."""
    package = Path(agentkit.__file__).parent
    files = sorted([*package.glob("patterns/*.py"), *package.glob("models/local/*.py")])
    return hashlib.sha256("".join(f.read_text("utf-8") for f in files).encode()).hexdigest()
