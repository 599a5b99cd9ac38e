"""Where a pattern's generator stood at each of its yields, so that a view can light that line."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from types import FrameType
from typing import Any

from agentkit.core import Ask, Json, Result, Steps, Tool
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.core.model import OnToken
from agentkit.core.runner import Runner
from agentkit.host.watchdog import watchdog
from agentkit.views.source import Line, Pause
from agentkit.views.variables import glance_at

MAX_LINES = 12  # the innermost: a pattern that calls itself may be hundreds deep


class Pauses:
    def __init__(self) -> None:
        self.at: dict[Place, Pause] = {}
        self.latest: Pause | None = None
        self._frames: dict[str, list[FrameType]] = {}  # for each scope, the outermost first

    def note(self, place: Place, generator: Steps[Any]) -> None:
        frames, has_returned = list(_frames(generator)), False
        if place.scope == "main":
            del frames[0]  # the runner's own
            # A frame that has returned still knows the line at which it did.
            has_returned = not frames
            frames = frames or self._frames.get("main", [])
        else:
            frames = self._frames[place.scope.rpartition("/")[0]] + frames
        self._frames[place.scope] = frames = frames[-MAX_LINES:]
        lines = tuple(Line(frame.f_code, frame.f_lineno) for frame in frames)
        # Python may clear the variables of a frame that has returned.
        variables = self.latest.variables if has_returned and self.latest else glance_at(frames)
        self.at[place] = self.latest = Pause(lines, has_returned, variables)

    def kept_in(self, log: Log) -> "Pauses":
        """For a fork, which has not run the pattern itself yet."""
        kept = Pauses()
        kept.at = {place: pause for place, pause in list(self.at.items()) if log.first(place)}
        return kept

    @classmethod
    def replayed(
        cls,
        pattern: Steps[Any],
        log: Log,
        max_requests: int,
        is_reworded: Callable[[Ask, Ask], bool],
    ) -> "Pauses":
        """For a loaded run. The pattern is fed a copy of its log; no model or tool is reached."""
        pauses, nobody = cls(), _Nobody()
        runner = Runner(
            pattern,
            Log(log.entries),
            nobody,
            nobody,
            lambda *_: None,
            max_requests,
            pauses.note,
            is_reworded,
        )
        # A mistake in the pattern shows when the run itself goes on.
        with suppress(Exception), watchdog(1, progress=lambda: pauses.latest):
            while (event := runner.advance()) and event.kind != "error":
                pass
        return pauses


class _Nobody:
    """A model that never replies, and tools that all wait for approval."""

    live = False

    def __call__(self, request: Ask, on_token: OnToken) -> None:
        return None

    def check(self, name: str, args: Any) -> Tool:
        return Tool(name, "", {}, str, needs_approval=True)

    def execute(self, tool: Tool, args: Json, changes: list[Json]) -> Result:
        return Result("")


def _frames(generator: Any) -> Iterator[FrameType]:
    while frame := getattr(generator, "gi_frame", None):
        yield frame
        generator = generator.gi_yieldfrom
