"""A Run whose pattern is somebody else's program."""

import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Self

from agentkit.core import Event, Json, Model
from agentkit.core.events import Place
from agentkit.core.messages import text_in
from agentkit.host.keys import hide_keys
from agentkit.host.language import gettext
from agentkit.models.tidy import Tidied
from agentkit.run import Run, log_edits
from agentkit.run.log import RunLog
from agentkit.run.pauses import Pauses
from agentkit.run.recipe import Recipe
from agentkit.settings import Settings
from agentkit.storage.run_files import NotSaved, RunFiles
from agentkit.storage.saved_run import SavedRun
from agentkit.views.source import Code, source
from agentkit.watch.follower import Follower
from agentkit.watch.program import Program, variables_for_endpoint

if TYPE_CHECKING:
    from agentkit.watch.endpoint import Endpoint

RERUN = "run_the_program_again"
RERUN_WARNING = (
    "To go on from here, the program must start again. It is fed the logged replies, but its own "
    "tools really run again, and agentkit cannot prevent that. Start it?"
)


@dataclass
class Watcher:
    """What a run and its forks share. It is never saved, so no file can start a command."""

    program: Program | None  # None for a block of code, which only its author can run again
    endpoints: list["Endpoint"] = field(default_factory=list)
    current: "WatchedRun | None" = None  # the run that the program's first start goes on in
    file: Path | None = None  # in which the current run is kept
    files: RunFiles = field(default_factory=RunFiles)
    _has_warned: bool = False

    def follow(self, run: "WatchedRun") -> None:
        """Make this the current run, and save it as it goes."""
        self.current, run.log.save = run, self._save_or_warn
        self._save_or_warn()

    def save(self) -> None:
        if self.file and self.current:
            self.files.keep(self.current.to_saved(), self.file)

    def _save_or_warn(self) -> None:
        """Let the program go on after a failure to save, since its tools cannot be held back."""
        try:
            self.save()
        except NotSaved as error:
            if not self._has_warned:
                logging.getLogger("agentkit").warning("%s", error)
            self._has_warned = True

    def close(self) -> None:
        if self.program:
            self.program.end_all()
        for endpoint in self.endpoints:
            endpoint.close()


class WatchedRun(Run):
    """Made by `watch` or `watching`. It steps, saves, shows and forks as any run does."""

    follower: Follower | None = None
    endpoint: "Endpoint"
    _question: Place | None = None  # about starting the program again

    def __init__(self, watcher: Watcher, model: Model | str | None) -> None:
        Settings()  # which learns the keys that the command may hold
        title = str(watcher.program or "A watched program")
        head = SavedRun("watch", title, {}, [], [], "", {}, [])
        self.watcher, self._title = watcher, title
        self._set_up(Recipe(None, title, [], {}, {}, saved=head), RunLog(), model)

    def start(self) -> dict[str, str]:
        """Open an endpoint for this run, and start the program on it. Gives its variables."""
        from agentkit.watch.endpoint import Endpoint

        self.follower = Follower(self.log)
        self.endpoint = Endpoint(self.follower.arrivals.put)
        self.watcher.endpoints.append(self.endpoint)
        variables = variables_for_endpoint(self.endpoint.url, self.endpoint.key)
        if self.watcher.program:
            self.watcher.program.start(variables, self.follower.arrivals.put)
        return variables

    def _advance(self) -> Event | None:
        if not self.follower and (question := self._ask_to_start_again()):
            return question
        if not self.follower:
            return None
        event = self.follower.advance(Tidied(self.model), self._token, lambda: self._is_stopped)
        if event and event.request and self.recipe.task == self._title:
            said = [text_in(each) for each in event.request.messages if each["role"] == "user"]
            self.recipe.task = hide_keys(said[-1]) if said else self._title
        return event

    def _ask_to_start_again(self) -> Event | None:
        if not (program := self.watcher.program):
            raise ValueError(
                "To go on with this fork, run your code again under watching(fork=it)."
            )
        pending = self._question and self.log.last(self._question)
        if not pending:
            self._question = Place("main", -len(self.log.entries) - 1)
            fields = {
                "tool": RERUN,
                "args": {"command": str(program)},
                "reason": gettext(RERUN_WARNING),
            }
            return self.log.add(Event("approval", self._question, fields))
        if pending.kind == "decision" and pending.approved:
            self.start()
        elif pending.kind == "decision":
            self._question = None  # so that a resume asks again
            return self._fail("The program was not started again.", "rejected")
        return None

    def approve(self, id: str, args: Json | None = None, by: str = "person") -> None:
        if args not in (None, {"command": str(self.watcher.program)}):
            raise ValueError(
                "The command cannot be edited here. Approve it as it is, or reject it."
            )
        super().approve(id, None, by)

    def fork(self, seq: int, text: str | None = None, model: Model | str | None = None) -> Run:
        """A reply that is still held is simply replaced. Any other change needs a new start."""
        event = log_edits.event_at(self.log, seq) if text is not None else None
        if event and event.kind == "observation" and not event.fields.get("call_id"):
            raise ValueError(
                "This result came as plain text, so it cannot be changed. Fork a reply."
            )
        with self._lock:
            other = super().fork(seq, text, model)
            assert isinstance(other, WatchedRun)
            if event and self.follower and self.follower.holds(event.reply):
                other.follower, other.endpoint, self.follower = self.follower, self.endpoint, None
                other.follower.go_on_in(other.log)
                self._question = None
                if self.watcher.current is self:
                    self.watcher.follow(other)
                self._fail(
                    "Its reply was replaced, so the program went on in the fork.", "replaced"
                )
        return other

    def _with(self, log: RunLog, model: Model | str | None) -> Run:
        other = WatchedRun(self.watcher, model or self.model)
        other.recipe, other.log, other._title = self.recipe, log, self._title
        # An unanswered question may come along, but never its answer: each start is asked about.
        other._question = next((call.place for call in other.pending), None)
        return other

    def resume(self, model: Model | str | None = None) -> Self:
        return self if self.follower and self.follower.ended else super().resume(model)

    def follow_up(self, task: str) -> Run:
        raise ValueError("Only the watched program can ask its next question.")

    def unattended(self) -> Iterator[Event]:
        """Every event to the end. With nobody to ask, a model's failure goes to the program."""
        assert self.follower
        while not self.follower.ended:
            for event in self:
                yield event
                if event.kind == "error" and not self.follower.ended:
                    self.follower.pass_on(event)

    @property
    def exit_status(self) -> int | None:
        return self.follower.ended.status if self.follower and self.follower.ended else None

    @property
    def remark(self) -> str:
        if not (self.follower and (waiting := list(self.follower.waiting))):
            return ""
        pending = waiting[0].pending
        if not pending.is_client_waiting:
            return gettext(
                "The program's client has stopped waiting. If it tries again, it gets this reply."
            )
        if pending.timeout is None:
            return gettext("The program waits for a reply. Its client has not said for how long.")
        until = time.strftime("%H:%M:%S", time.localtime(pending.since + pending.timeout))
        words = (
            "The program waits for a reply. Its client gives up after {seconds:g} s, at {until}."
        )
        return gettext(words, seconds=pending.timeout, until=until)

    @property
    def pauses(self) -> Pauses:
        return Pauses()

    def code(self, seq: int | None = None) -> Code:
        """The program's own code is not ours to see. This is the loop that follows it."""
        return source(Follower.advance)


@contextmanager
def watch(
    command: Sequence[str],
    model: Model | str | None = None,
    *,
    save: str | Path | None = None,
    output_aside: bool = False,
) -> Iterator[WatchedRun]:
    """Start a command with its requests pointed at us. It is ended when the `with` is."""
    watcher = Watcher(Program(command, output_aside), file=Path(save).absolute() if save else None)
    watcher.follow(run := WatchedRun(watcher, model))
    try:
        run.start()
        yield run
    finally:
        watcher.close()
        watcher.save()
