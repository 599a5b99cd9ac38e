"""What to watch for in each of a pattern's examples, before a run of it has begun."""

from contextlib import suppress
from weakref import WeakKeyDictionary

from agentkit.page.state.visit import Visit
from agentkit.run.examples import examples_of, what_to_watch_for

_latest = WeakKeyDictionary[Visit, tuple[object, dict[str, str]]]()


def example_lines(visit: Visit) -> dict[str, str]:
    """Return the line of each example, by its task, as far as the visitor's settings leave it true.

    Finding out means making a run of each, which is too slow to repeat whenever the page is drawn.
    """
    preferences = visit.preferences
    typed = [visit.drafts[box] for box in ("system_prompt", *visit.entry.limits)]
    settings = (visit.entry.id, preferences.model, preferences.tools, typed)
    known_settings, lines = _latest.get(visit, (None, {}))
    if known_settings != settings:
        lines = {}
        for example in examples_of(visit.entry.id):
            with suppress(ValueError):  # the visitor is told why when they press Step
                run = preferences.start(visit.entry, example.task)
                lines[example.task] = what_to_watch_for(run)
        _latest[visit] = (settings, lines)
    return lines
