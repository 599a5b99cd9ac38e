"""A check of whether a choice plays from the recordings, so that the user knows beforehand.

The choice is tried on a copy of the run.
"""

from collections.abc import Callable, Hashable
from weakref import WeakKeyDictionary

from agentkit.core import Event, PatternError
from agentkit.host.language import gettext
from agentkit.models.recorded import RecordedWithNoReasons
from agentkit.patterns.about import about_of, is_built_in
from agentkit.run import Run
from agentkit.run.recipe import FLOW
from agentkit.toolsets import builtin_name

# These built-in tools reach outside the run, so a mere trial must not run them.
NOT_TRIED = ("read_file", "python", "script", "run_tests")
MAX_CACHED_CHOICES = 100  # for each run
_cache = WeakKeyDictionary[Run, dict[int, bool | None]]()


def plays(run: Run, choice: Hashable, make_choice: Callable[[Run], Run]) -> bool | None:
    """Say whether a choice plays to the end, or return None if only a real run could tell.

    Args:
        run: The run in which the user is about to choose. It is not changed.
        choice: Identifies the choice, so that the result can be cached.
        make_choice: Makes the choice on a copy of the run, and returns the run to try.
    """
    if not _is_built_in(run):
        return None
    results = _cache.setdefault(run, {})
    key = hash((len(run.log.entries), choice))  # the choice itself may be a long text
    if key not in results:
        if len(results) >= MAX_CACHED_CHOICES:
            results.clear()
        try:
            results[key] = _try_on_recordings(make_choice(run.rewind(len(run.events))))
        except (ValueError, TypeError):  # pressing the button will show what is wrong
            results[key] = None
    return results.get(key)


def can_begin(run: Run) -> bool:
    """Say whether a new run gets as far as asking a model or calling a tool.

    A pattern may lack the tools that it needs, and a flow may refuse the task.
    """
    names = {tool.name for tool in run.recipe.tools}
    if not names.issuperset(about_of(run.recipe.pattern).required_tools):
        return False
    if not _is_built_in(run):
        return True
    trial = run.fork(0, model="you")
    try:
        for event in trial:
            # A flow's own Python nodes stay in the sandbox, so they may run.
            if event.kind == "prompt" or (event.kind == "action" and event.tool != "script"):
                return True
    except PatternError:
        return False
    return trial.stop_reason in (None, "finished")


def describe_result(does_play: bool | None) -> str:
    """Put the result of `plays` into words."""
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
    run.resume(RecordedWithNoReasons())
    # A tool that is not built in might do anything, so it is not tried either.
    safe_tools = {
        tool.name
        for tool in run.recipe.tools
        if builtin_name(tool) and builtin_name(tool) not in NOT_TRIED
    }

    def would_run_unsafe_tool(action: Event) -> bool:
        return action.tool not in safe_tools and not run.log.last(action.place, "observation")

    while not any(map(would_run_unsafe_tool, run.log.of_kind("action"))):
        if not next(run, None):
            return run.stop_reason != "no_recording"
    return None
