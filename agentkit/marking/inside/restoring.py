"""Undo what a notebook has done to the checks, whether by accident or to gain a mark."""

import sys
from pathlib import Path
from types import ModuleType

from agentkit.lessons.writing import CHECKS

OUR_MODULES = ("agentkit.lessons", "agentkit.marking")
REGISTERING_NAMES = {"exercise", "Exercise", "debugging", "writing"}


class Snapshot:
    """The names in agentkit's own checking code, as they were before the first cell."""

    def __init__(self) -> None:
        modules = [module for name, module in sys.modules.items() if name.startswith(OUR_MODULES)]
        self._names = {module: dict(vars(module)) for module in modules}

    def restore(self, course: Path) -> None:
        """Put the names back, and forget every check, so that loading registers them afresh."""
        for module, names in self._names.items():
            vars(module).update(names)
        CHECKS.clear()
        # The course's other modules stay, since the answers may use their classes and their state.
        modules = dict(sys.modules)
        packages = {_package_of(name) for name in modules if _has_checks(modules[name], course)}
        for name in modules:
            if _package_of(name) in packages:
                del sys.modules[name]


def _has_checks(module: ModuleType, course: Path) -> bool:
    names = getattr(module, "__dict__", {})
    is_the_courses = Path(names.get("__file__") or "").is_relative_to(course)
    return is_the_courses and not REGISTERING_NAMES.isdisjoint(names)


def _package_of(name: str) -> str:
    return name.partition(".")[0]
