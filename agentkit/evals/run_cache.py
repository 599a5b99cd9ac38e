"""The folder in which an evaluation keeps each finished run, under a name made from its inputs."""

import hashlib
import inspect
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache, lru_cache, partial
from modulefinder import ModuleFinder
from pathlib import Path
from types import FunctionType, ModuleType
from uuid import uuid4
from weakref import WeakKeyDictionary

from agentkit.core import Model, Tool
from agentkit.host.atomic import write_atomically
from agentkit.host.user_files import version_of
from agentkit.host.watchdog import is_the_students
from agentkit.models import Auto, Local, Remote, Scripted
from agentkit.run import Run
from agentkit.storage.replies import digest
from agentkit.tools.builtin.index import Index
from agentkit.tools.builtin.meaning import MeaningIndex

_SCRIPT_IDS = WeakKeyDictionary[Model, str]()


class RunCache:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "runs"

    def find(self, key: object) -> tuple[Run, float] | None:
        file = self._file(key)
        with suppress(OSError, ValueError):  # absent or damaged: it is run again
            seconds = float(file.with_suffix(".seconds").read_text("utf-8"))
            return Run.load(file, model="you"), seconds
        return None

    def save(self, key: object, run: Run, seconds: float) -> None:
        write_atomically(self._file(key), run.to_saved().to_text())
        write_atomically(self._file(key).with_suffix(".seconds"), f"{seconds:.3f}")

    def forget(self, keys: Iterable[object]) -> None:
        for key in keys:
            self._file(key).with_suffix(".seconds").unlink(missing_ok=True)

    def _file(self, key: object) -> Path:
        text = json.dumps([key, _package_fingerprint()], sort_keys=True, default=describe_code)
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
        case Scripted():  # nothing says what it will reply, so only this very one is the same
            return _SCRIPT_IDS.setdefault(model, uuid4().hex)
    return [describe_code(model), describe_code(type(model).__call__)]


def describe_code(thing: object, depth: int = 0) -> object:
    """A student who edits a pattern, a prompt beside it or a tool must not get the old results."""

    def each(*things: object) -> list[object]:
        return [describe_code(part, depth + 1) for part in things] if depth < 4 else []

    match thing:
        case str() | int() | float() | None:
            return thing
        case Tool():
            return [thing.spec, thing.needs_approval, *each(thing.function)]
        case partial():
            return each(thing.func, *thing.args, *thing.keywords.items())
        case Index() | MeaningIndex():
            return _describe_documents(thing)
        case tuple():
            return each(*thing)
        case FunctionType():
            named = [thing.__globals__.get(name) for name in thing.__code__.co_names]
            held = [cell.cell_contents for cell in thing.__closure__ or []]
            texts = [value for value in named if isinstance(value, str)]
            helpers = [value for value in named if _is_users_code(value)]
            parts = each(thing.__defaults__, *held, *helpers)
            return [thing.__qualname__, _source(thing), _imported_sources(thing), texts, parts]
        case ModuleType():
            return _imported_sources(thing)
    # A list or the like may be one that the function fills as it runs.
    return repr(thing) if is_dataclass(thing) else type(thing).__name__


@lru_cache(maxsize=4)  # or a large corpus is read again for every case
def _describe_documents(index: Index | MeaningIndex) -> str:
    return digest([type(index).__name__, repr(index.passages)])


def _is_users_code(value: object) -> bool:
    if isinstance(value, FunctionType):
        return is_the_students(value.__code__.co_filename)
    file = getattr(value, "__file__", None) if isinstance(value, ModuleType) else None
    return bool(file and is_the_students(file))


def _imported_sources(thing: FunctionType | ModuleType) -> list[str]:
    """Read the user's file, and every file beside it that it imports, at any depth."""
    file = getattr(inspect.getmodule(thing), "__file__", None)
    if not (file and file.endswith(".py") and is_the_students(file) and Path(file).is_file()):
        return []
    finder = ModuleFinder([str(Path(file).parent)], excludes=["agentkit"])
    finder.run_script(file)
    files = sorted(filter(None, (vars(each)["__file__"] for each in finder.modules.values())))
    return [version_of(Path(each).read_bytes()) for each in files if is_the_students(each)]


def _source(function: FunctionType) -> str:
    for owner in (inspect.getmodule(function), function):  # in a notebook, only the second has any
        with suppress(OSError, TypeError):
            return inspect.getsource(owner or function)
    return function.__code__.co_code.hex()


@cache
def _package_fingerprint() -> str:
    """So that nothing measured with other prompts passes for a measurement of these."""
    package = Path(__file__).parents[1]
    sources = [f"{folder}/**/*.py" for folder in ("patterns", "parsing", "tools", "models/local")]
    sources.append("models/local/templates/*.jinja")
    files = sorted(file for source in sources for file in package.glob(source))
    return hashlib.sha256("".join(f.read_text("utf-8") for f in files).encode()).hexdigest()
