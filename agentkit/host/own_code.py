"""Load a student's pattern or tool from `FILE.py:NAME`, as given on the command line."""

import importlib.util
import sys
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from agentkit.core import Phrase
from agentkit.host.textfiles import FileError


def names_a_file(spec: str) -> bool:
    return ".py:" in spec or spec.endswith(".py")


def load_function(spec: str, kind: type | None = None) -> Any:
    """Return the function that `spec` names. With `kind`, return an object of that class."""
    file, _, name = spec.rpartition(":")  # the last colon, since Windows paths have one too
    if not file.endswith(".py"):
        raise FileError(Phrase("Name the function too, as in {file}:my_function.", file=spec))
    value = getattr(load_module(Path(file).resolve()), name, None)
    if kind is None and not callable(value):
        raise FileError(Phrase("{file} has no function named {name}.", file=file, name=repr(name)))
    if kind is not None and not isinstance(value, kind):
        raise FileError(
            Phrase(
                "{file} has no {kind} named {name}.", file=file, kind=kind.__name__, name=repr(name)
            )
        )
    return value


@cache
def load_module(path: Path) -> ModuleType:
    """Run a Python file as a module, once."""
    spec = importlib.util.spec_from_file_location(f"agentkit_user_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise FileError(Phrase("There is no file {path}.", path=path))
    module = importlib.util.module_from_spec(spec)
    sys.modules[spec.name] = module
    sys.path.append(str(path.parent))  # it may import the files beside it
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise FileError(_describe_failure(error, path)) from None
    return module


def _describe_failure(error: Exception, file: Path) -> str:
    """Name the error, and the last line of the student's file that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(file)]
    line = lines[-1] if lines else getattr(error, "lineno", None)  # a SyntaxError has its own
    cause = Phrase("{type}: {message}", type=type(error).__name__, message=error)
    if line:
        return Phrase("{file}, line {line}: {cause}", file=file.name, line=line, cause=cause)
    return Phrase("{file}: {cause}", file=file.name, cause=cause)
