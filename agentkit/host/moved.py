"""Import paths of earlier releases lead to where their modules are now."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_HOST = ["keys", "textfiles", "network", "datafiles", "settings", "own_code"]
_PARTS = ["conversation", "critic", "passes_tests", "plan_state", "summarize"]
MOVED = {
    **{name: f"host.{name}" for name in _HOST},
    **{name: f"run.{name}" for name in ("examples", "log_edits", "pauses", "recipe")},
    **{f"patterns.{name}": f"patterns.parts.{name}" for name in _PARTS},
    "course": "lessons.course",
    "lessons.checks.expecting": "lessons.writing",
    "run_log": "run.log",
    "run_views": "run.showing",
    "storage.atomic": "host.atomic",
    "views.language": "host.language",
    "patterns.options": "patterns.about",
    "patterns.plan_execute_prompts": "patterns.plan_execute.prompts",
    "patterns.plan_execute_replan_prompts": "patterns.plan_execute_replan.prompts",
    "patterns.triage_policy": "patterns.triage.policy",
    "patterns.triage_prompts": "patterns.triage.prompts",
}


class _Forwarder:
    """Python asks it last, for a module that it has not found."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_moved = name.startswith("agentkit.") and name.removeprefix("agentkit.") in MOVED
        return ModuleSpec(name, self) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        sys.modules[old] = import_module(f"agentkit.{MOVED[old.removeprefix('agentkit.')]}")


def forward_old_paths() -> None:
    sys.meta_path.append(_Forwarder())
    # These share their names with functions, which importing them would otherwise replace.
    for name in ("patterns.passes_tests", "patterns.summarize"):
        sys.modules[f"agentkit.{name}"] = import_module(f"agentkit.{MOVED[name]}")
