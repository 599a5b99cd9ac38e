"""Which patterns can play from recordings beside a run, so that the Compare drawer can say so."""

from functools import partial
from hashlib import sha256
from weakref import WeakKeyDictionary

from agentkit.models.recorded import is_in_own_recordings
from agentkit.page.state.menu import Menu
from agentkit.page.state.preferences import Preferences
from agentkit.player import recording_check
from agentkit.run import Run

MAX_CACHED_RESULTS = 200
_results = WeakKeyDictionary[Menu, dict[str, set[str]]]()


def rivals_needing_a_model(run: Run, preferences: Preferences) -> set[str]:
    """Return the ids of the patterns that have no recordings for this run's task.

    Finding out means playing every pattern on the menu. So the result is cached, and serves for
    every later step of the run and for every visitor who tries the same thing.
    """
    results = _results.setdefault(preferences.menu, {})
    key = _cache_key(run, preferences)
    ids = results.get(key)
    if ids is None:
        ids = set()
        for entry in preferences.menu.entries.values():
            start_rival = partial(preferences.rival, entry)
            if recording_check.plays(run, ("rival", entry.id, key), start_rival) is False:
                ids.add(entry.id)
        if len(results) >= MAX_CACHED_RESULTS:
            results.clear()
        results[key] = ids
    return ids


def _cache_key(run: Run, preferences: Preferences) -> str:
    """Hash all that a rival depends on. A hash keeps none of a visitor's words after they leave."""
    recipe = run.recipe
    boxes = ["system_prompt", *preferences.menu.limits]
    inputs = [
        (recipe.pattern_name, run.task, recipe.history, recipe.state),
        (bool(preferences.student), preferences.model, preferences.tools),
        [preferences.drafts[box] for box in boxes],
        is_in_own_recordings(run.task),
    ]
    return sha256(ascii(inputs).encode()).hexdigest()
