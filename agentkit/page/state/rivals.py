"""Which patterns can run beside a run, and which of those can play from recordings."""

from hashlib import sha256
from weakref import WeakKeyDictionary

from agentkit.core import PatternError
from agentkit.models.recorded import is_in_own_recordings
from agentkit.page.state.menu import Menu
from agentkit.page.state.preferences import Preferences
from agentkit.player import recording_check
from agentkit.run import Run

MAX_CACHED_RESULTS = 200
_results = WeakKeyDictionary[Menu, dict[str, dict[str, bool | None]]]()


def possible_rivals(run: Run, preferences: Preferences) -> dict[str, bool | None]:
    """Return the id of each pattern that can take this run's task and tools, and whether it plays.

    Finding out means playing every pattern on the menu. So the result is cached, and serves for
    every later step of the run and for every visitor who tries the same thing.
    """
    results = _results.setdefault(preferences.menu, {})
    key = _cache_key(run, preferences)
    rivals = results.get(key)
    if rivals is None:
        rivals = {}
        for entry in preferences.menu.entries.values():
            try:
                rival = preferences.rival(entry, run)
            except (ValueError, TypeError, PatternError):
                continue
            if recording_check.can_begin(rival):
                rivals[entry.id] = recording_check.plays(rival, "as it is", lambda copy: copy)
        if len(results) >= MAX_CACHED_RESULTS:
            results.clear()
        results[key] = rivals
    return rivals


def _cache_key(run: Run, preferences: Preferences) -> str:
    """Hash all that a rival depends on. A hash keeps none of a visitor's words after they leave."""
    recipe = run.recipe
    boxes = ["system_prompt", *preferences.menu.limits]
    inputs = [
        (recipe.pattern_name, run.task, recipe.history, recipe.state),
        (bool(preferences.guest), preferences.model, preferences.tools),
        [preferences.drafts[box] for box in boxes],
        is_in_own_recordings(run.task),
    ]
    return sha256(ascii(inputs).encode()).hexdigest()
