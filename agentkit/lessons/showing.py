"""Small helpers with which a lesson shows one event or one diagram."""

from agentkit.core import Event
from agentkit.host.language import gettext
from agentkit.patterns.about import read_arrow
from agentkit.run import Run
from agentkit.views.graphs import Arrow, Box, Picture


def first(run: Run, kind: str) -> Event:
    """Step as far as the first event of this kind. If the run has none, return its last event."""
    number = 1
    while run.step(number).kind not in (kind, "end"):
        number += 1
    event = run.step(number)
    if event.kind == "end":
        print(gettext("This run has no {kind}, so here is its last event.", kind=kind))
        return run.events[-1]
    return event


def sketch(*lines: str) -> Picture:
    """Draw boxes and arrows from lines such as "Model > Tool: a call"."""
    arrows = [Arrow(*read_arrow(line)) for line in lines]
    names = dict.fromkeys(name for arrow in arrows for name in (arrow.start, arrow.end))
    text = "\n".join(lines).replace(" > ", " → ")
    return Picture(tuple(Box(name, name) for name in names), tuple(arrows), text)
