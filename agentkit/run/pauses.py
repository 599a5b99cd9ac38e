"""Remember where a pattern was paused at each `yield`, so that a view can highlight that line."""

from collections.abc import Iterator
from types import FrameType
from typing import Any

from agentkit.core import Steps
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.views.source import Line, Pause
from agentkit.views.variables import summarise_variables

MAX_LINES = 12  # only the innermost are kept: a pattern that calls itself may be hundreds deep


class Pauses:
    def __init__(self) -> None:
        self.at: dict[Place, Pause] = {}
        self.latest: Pause | None = None
        self._frames: dict[str, list[FrameType]] = {}  # for each scope, with the outermost first

    def note(self, place: Place, generator: Steps[Any]) -> None:
        """Record the lines and the variables of a generator that has just yielded."""
        frames = list(_frames(generator))
        has_returned = False
        if place.scope != "main":
            parent_scope = place.scope.rpartition("/")[0]
            frames = self._frames[parent_scope] + frames
        elif len(frames) > 1:
            frames = frames[1:]  # the first frame is the runner's own
        else:  # the pattern has returned, but its old frames still know at which line
            frames = self._frames.get("main", [])
            has_returned = True
        frames = self._frames[place.scope] = frames[-MAX_LINES:]
        lines = tuple(Line(frame.f_code, frame.f_lineno) for frame in frames)
        # Python may clear the variables of a frame that has returned.
        variables = (
            self.latest.variables if has_returned and self.latest else summarise_variables(frames)
        )
        self.at[place] = self.latest = Pause(lines, has_returned, variables)

    def copy_for(self, log: Log) -> "Pauses":
        """Return the pauses that a fork with this log shares, so that it need not replay them."""
        copy = Pauses()
        copy.at = {place: pause for place, pause in list(self.at.items()) if log.first(place)}
        return copy


def _frames(generator: Any) -> Iterator[FrameType]:
    """Yield the generator's frame, and then those of the generators that it yields from."""
    while frame := getattr(generator, "gi_frame", None):
        yield frame
        generator = generator.gi_yieldfrom
