"""Load a student's pattern or tool from `FILE.py:NAME`, as given on the command line."""

import importlib.util
import sys
import traceback
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from agentkit.host.textfiles import FileError


def names_a_file(spec: str) -> bool:
    return ".py:" in spec or spec.endswith(".py")


def load_function(spec: str, kind: type | None = None) -> Any:
    """A function; or, with `kind`, an object of that class."""
    file, _, name = spec.rpartition(":")  # the last colon, since Windows paths have one too
    if not file.endswith(".py"):
        raise FileError(f"Name the function too, as in {spec}:my_function.")
    function = getattr(load_module(Path(file).resolve()), name, None)
    if not (isinstance(function, kind) if kind else callable(function)):
        raise FileError(f"{file} has no {kind.__name__ if kind else 'function'} named {name!r}.")
    return function


@cache
def load_module(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"agentkit_user_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise FileError(f"There is no file {path}.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))  # it may import the files beside it
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise FileError(_describe_failure(error, path)) from None
    return module


def _describe_failure(error: Exception, file: Path) -> str:
    lines = [
        at.lineno for at in traceback.extract_tb(error.__traceback__) if at.filename == str(file)
    ]
    line = lines[-1] if lines else getattr(error, "lineno", None)  # a SyntaxError has its own
    return f"{file.name}{f', line {line}' if line else ''}: {type(error).__name__}: {error}"
