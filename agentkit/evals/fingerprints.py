"""Descriptions of models and code, which change whenever an evaluation's result might change.

A student who edits a pattern, a prompt beside it or a tool must not be given the old results.
"""

import hashlib
import inspect
from contextlib import suppress
from dataclasses import is_dataclass
from functools import cache, lru_cache, partial
from modulefinder import ModuleFinder
from pathlib import Path
from types import FunctionType, ModuleType
from uuid import uuid4
from weakref import WeakKeyDictionary

from agentkit.core import Model, Tool
from agentkit.host.user_files import version_of
from agentkit.host.watchdog import is_user_code
from agentkit.models import Auto, ByRole, Local, Recorded, Remote, Scripted
from agentkit.models.browser.class_model import ClassModel
from agentkit.models.cassette import CassetteModel
from agentkit.models.recorder import Recorder
from agentkit.models.recordings import Recordings
from agentkit.models.wrapper import ModelWrapper
from agentkit.storage.replies import digest
from agentkit.tools.builtin.index import Index
from agentkit.tools.builtin.meaning import MeaningIndex

MAX_DEPTH = 4  # how many levels of helpers and closures are followed
_ONE_OFF_IDS = WeakKeyDictionary[Model, str]()


def describe_model(model: Model) -> object:
    """Describe what makes this model different from another. This never includes its API key."""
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
            return [describe_model(Recorded()), describe_model(model.local)]
        case ByRole():
            roles = {role: describe_model(each) for role, each in model.roles.items()}
            return [roles, describe_model(model.others)]
        case ModelWrapper():  # its fields are its settings and the models that it passes on to
            fields = vars(model).values()
            return [describe_model(field) if callable(field) else field for field in fields]
        case Scripted() | ClassModel() | CassetteModel():  # each of these matches only itself
            return _ONE_OFF_IDS.setdefault(model, uuid4().hex)
        case Recorded():
            return [_describe_recordings(source) for source in model.sources]
    settings = [value for value in getattr(model, "__dict__", {}).values() if _is_a_setting(value)]
    return [describe_code(model), describe_code(type(model).__call__), settings]


@lru_cache(maxsize=8)
def _describe_recordings(source: Recordings | Recorder) -> str:
    if isinstance(source, Recorder):
        return source.notes_folder  # this differs each time, so that every request is recorded
    return digest({key: [reply.text, reply.raw] for key, reply in source.replies.items()})


def _is_a_setting(value: object) -> bool:
    """Say whether a value is text, a number, or a dict of those, such as a prompt or a limit."""
    if isinstance(value, dict):
        return all(isinstance(key, str) and _is_a_setting(item) for key, item in value.items())
    return isinstance(value, str | int | float)


def describe_code(thing: object, depth: int = 0) -> object:
    """Describe a function, a tool or a value as JSON, together with the code that it uses."""

    def describe_all(*parts: object) -> list[object]:
        return [describe_code(part, depth + 1) for part in parts] if depth < MAX_DEPTH else []

    match thing:
        case str() | int() | float() | None:
            return thing
        case Tool():
            return [thing.spec, thing.needs_approval, *describe_all(thing.function)]
        case partial():
            return describe_all(thing.func, *thing.args, *thing.keywords.items())
        case Index() | MeaningIndex():
            return _describe_documents(thing)
        case tuple():
            return describe_all(*thing)
        case FunctionType():
            used_globals = [thing.__globals__.get(name) for name in thing.__code__.co_names]
            closure = [cell.cell_contents for cell in thing.__closure__ or []]
            settings = list(filter(_is_a_setting, used_globals))
            helpers = [value for value in used_globals if _is_users_code(value)]
            parts = describe_all(thing.__defaults__, *closure, *helpers)
            return [thing.__qualname__, _source(thing), _imported_sources(thing), settings, parts]
        case ModuleType():
            return _imported_sources(thing)
        case type():  # such as an `output_type`, whose validators are in the user's file
            return [thing.__qualname__, _imported_sources(thing)]
    # Only the type of any other list or dict is described, since a function may fill it as it runs.
    return repr(thing) if is_dataclass(thing) else type(thing).__name__


@lru_cache(maxsize=4)  # otherwise a large corpus would be read again for every case
def _describe_documents(index: Index | MeaningIndex) -> str:
    return digest([type(index).__name__, repr(index.passages)])


def _is_users_code(value: object) -> bool:
    if isinstance(value, FunctionType):
        return is_user_code(value.__code__.co_filename)
    file = getattr(value, "__file__", None) if isinstance(value, ModuleType) else None
    return bool(file and is_user_code(file))


def _imported_sources(thing: FunctionType | ModuleType | type) -> list[str]:
    """Hash the user's file, and every file beside it that it imports, at any depth."""
    file = getattr(inspect.getmodule(thing), "__file__", None)
    if not (file and file.endswith(".py") and is_user_code(file) and Path(file).is_file()):
        return []
    finder = ModuleFinder([str(Path(file).parent)], excludes=["agentkit"])
    finder.run_script(file)
    paths = [getattr(module, "__file__", None) for module in finder.modules.values()]
    users_files = sorted(path for path in paths if path and is_user_code(path))
    return [version_of(Path(path).read_bytes()) for path in users_files]


def _source(function: FunctionType) -> str:
    """Return the source of the function's module or, in a notebook, of the function itself."""
    for owner in (inspect.getmodule(function), function):
        with suppress(OSError, TypeError):
            return inspect.getsource(owner or function)
    return function.__code__.co_code.hex()


@cache
def package_fingerprint() -> str:
    """Hash agentkit's own prompts and tools, so that runs of another version are not reused."""
    package = Path(__file__).parents[1]
    sources = [f"{folder}/**/*.py" for folder in ("patterns", "parsing", "tools", "models/local")]
    sources.append("models/local/templates/*.jinja")
    files = sorted(file for source in sources for file in package.glob(source))
    text = "".join(file.read_text("utf-8") for file in files)
    return hashlib.sha256(text.encode()).hexdigest()
