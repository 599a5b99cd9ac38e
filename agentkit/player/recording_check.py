"""Will a choice play from recordings? It is tried on a copy, so that a person knows beforehand."""

from collections.abc import Callable, Hashable
from weakref import WeakKeyDictionary

from agentkit.core import Event
from agentkit.host.language import gettext
from agentkit.patterns.about import is_built_in
from agentkit.run import Run
from agentkit.run.recipe import FLOW
from agentkit.toolsets import builtin_name

# These built-in tools reach outside the run. So may any that is not built in.
NOT_TRIED = ("", "read_file", "python", "script", "run_tests")
MAX_CACHED_CHOICES = 100  # for each run
_cache = WeakKeyDictionary[Run, dict[Hashable, bool | None]]()


def plays(run: Run, choice: Hashable, branch: Callable[[Run], Run]) -> bool | None:
    """`branch` makes the choice on a copy of `run`. None if only running it for real could tell."""
    known, key = _cache.setdefault(run, {}), (len(run.log.entries), choice)
    if key not in known:
        if len(known) >= MAX_CACHED_CHOICES:
            known.clear()
        try:
            known[key] = (
                _try_on_recordings(branch(run.rewind(len(run.events))))
                if _is_built_in(run)
                else None
            )
        except (ValueError, TypeError):  # the press itself will say what is wrong
            known[key] = None
    return known.get(key)


def mark(does_play: bool | None) -> str:
    if does_play is None:
        return ""
    if does_play:
        return gettext("✓ Recorded: this plays with no model.")
    return gettext("Not recorded: this needs a live model, or you as the model.")


def _is_built_in(run: Run) -> bool:
    return is_built_in(run.recipe.pattern) or run.recipe.pattern_name.startswith(FLOW)


def _try_on_recordings(run: Run) -> bool | None:
    if not _is_built_in(run):
        return None
    run.resume("recorded")
    harmless = {tool.name for tool in run.recipe.tools if builtin_name(tool) not in NOT_TRIED}

    def is_about_to_run(action: Event) -> bool:
        return action.tool not in harmless and not run.log.last(action.place, "observation")

    while not any(map(is_about_to_run, run.log.of_kind("action"))):
        if not next(run, None):
            return run.stop_reason != "no_recording"
    return None
