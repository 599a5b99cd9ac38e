"""A Run whose requests come from somebody else's program."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from agentkit.core import Event, Json, Model, Phrase
from agentkit.core.events import Place
from agentkit.core.messages import text_in
from agentkit.core.runner import Runner
from agentkit.host.keys import hide_keys
from agentkit.host.language import gettext
from agentkit.run import Run, log_edits
from agentkit.run.log import RunLog
from agentkit.run.pauses import Pauses
from agentkit.run.recipe import Recipe
from agentkit.settings import Settings
from agentkit.storage.saved_run import SavedRun
from agentkit.views.source import Code, source
from agentkit.watch.follower import Follower
from agentkit.watch.program import Program, variables_for_endpoint
from agentkit.watch.watcher import Watcher

if TYPE_CHECKING:
    from agentkit.watch.endpoint import Endpoint

RERUN = "run_the_program_again"
RERUN_WARNING = Phrase(
    "To go on from here, the program must start again. It is fed the logged replies, but its own "
    "tools really run again, and agentkit cannot prevent that. Start it?"
)


class WatchedRun(Run):
    """The run that `watch` or `watching` makes. It steps, saves and forks as any run does."""

    endpoint: "Endpoint"

    def __init__(self, watcher: Watcher["WatchedRun"], model: Model | str | None) -> None:
        Settings()  # this learns the keys that must be hidden in the command
        self._title = str(watcher.program or "A watched program")
        description = SavedRun("watch", self._title, {}, [], [], "", {}, [])
        super().__init__(Recipe(None, self._title, [], {}, {}, saved=description), model=model)
        self.watcher = watcher
        self.follower: Follower | None = None  # None until the program has started for this run
        self._restart_question: Place | None = None

    def start(self) -> dict[str, str]:
        """Open an endpoint and start the program. Return the variables that point to it."""
        from agentkit.watch.endpoint import Endpoint  # uvicorn is slow to import

        self.follower = Follower(
            self.log, self._model_for_runner(), self._on_token, lambda: self._is_stopped
        )
        self.endpoint = Endpoint(self.follower.arrivals.put)
        self.watcher.endpoints.append(self.endpoint)
        variables = variables_for_endpoint(self.endpoint.url, self.endpoint.key)
        if self.watcher.program:
            self.watcher.program.start(variables, self.follower.arrivals.put)
        return variables

    def _current_runner(self) -> Runner:
        assert self.follower
        if self.follower.has_crashed:
            self.follower.recover()
        self.follower.model = self._model_for_runner()
        return self.follower

    def _advance(self) -> Event | None:
        if not self.follower:
            event = self._ask_to_restart()
            if not self.follower:
                return event
        event = super()._advance()
        if event and event.request and self.recipe.task == self._title:
            questions = [text_in(each) for each in event.request.messages if each["role"] == "user"]
            if questions:
                self.recipe.task = hide_keys(questions[-1])
        return event

    def _ask_to_restart(self) -> Event | None:
        """Ask a person before the program is started for a fork, and start it if they approve."""
        if not self.watcher.program:
            raise ValueError(
                Phrase("To go on with this fork, run your code again under watching(fork=it).")
            )
        latest = self.log.last(self._restart_question) if self._restart_question else None
        if not latest:
            self._restart_question = Place("main", -len(self.log.entries) - 1)  # an unused place
            args = {"command": str(self.watcher.program)}
            fields = {"tool": RERUN, "args": args, "reason": RERUN_WARNING}
            return self.log.add(Event("approval", self._restart_question, fields))
        if latest.kind == "decision" and latest.approved:
            self.start()
        elif latest.kind == "decision":
            self._restart_question = None  # so that resuming asks again
            return self._fail(Phrase("The program was not started again."), "rejected")
        return None

    def approve(self, id: str, args: Json | None = None, by: str = "person") -> None:
        if args not in (None, {"command": str(self.watcher.program)}):
            raise ValueError(
                Phrase("The command cannot be edited here. Approve it as it is, or reject it.")
            )
        super().approve(id, None, by)

    def fork(self, seq: int, text: str | None = None, model: Model | str | None = None) -> Run:
        """Fork the run. The program must start again, unless it still waits for that reply."""
        event = log_edits.event_at(self.log, seq) if text is not None else None
        if event and event.kind == "observation" and not event.fields.get("call_id"):
            raise ValueError(
                Phrase("This result came as plain text, so it cannot be changed. Fork a reply.")
            )
        with self._lock:
            fork = super().fork(seq, text, model)
            assert isinstance(fork, WatchedRun)
            if event and self.follower and (turn := self.follower.turn_holding(event.reply)):
                turn.work = None  # it starts again, and finds the new reply in the fork's log
                self._hand_program_to(fork, self.follower)
            elif event and self.watcher.program:
                fork._ask_to_restart()
        return fork

    def _hand_program_to(self, fork: "WatchedRun", follower: Follower) -> None:
        follower.log = fork.log
        follower.on_token = fork._on_token
        follower.is_stopped = lambda: fork._is_stopped
        fork.follower = follower
        fork.endpoint = self.endpoint
        self.follower = None
        self._restart_question = None
        if self.watcher.current is self:
            self.watcher.follow(fork)
        self._fail(
            Phrase("Its reply was replaced, so the program went on in the fork."), "replaced"
        )

    def _copy_with(self, log: RunLog, model: Model | str | None) -> Run:
        copy = WatchedRun(self.watcher, model or self.model)
        copy.recipe = self.recipe
        copy.log = log
        # An open question may be copied, but never its answer: every start needs its own approval.
        copy._restart_question = next((call.place for call in copy.pending), None)
        return copy

    def resume(self, model: Model | str | None = None, **spending: Any) -> Self:
        if any(spending.values()):
            raise ValueError(Phrase("A watched program cannot be given a budget or prices."))
        if self.follower and self.follower.ended:
            return self
        return super().resume(model)

    def follow_up(self, task: str) -> Run:
        raise ValueError(Phrase("Only the watched program can ask its next question."))

    def unattended(self) -> Iterator[Event]:
        """Yield every event. With no person to ask, a model's error is passed to the program."""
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
        """Whether the program is waiting for a reply, and for how long it will wait."""
        turns = list(self.follower.turns) if self.follower else []
        if not turns:
            return ""
        pending = turns[0].pending
        if not pending.is_client_waiting:
            return gettext(
                "The program's client has stopped waiting. If it tries again, it gets this reply."
            )
        if pending.timeout is None:
            return gettext("The program waits for a reply. Its client has not said for how long.")
        return gettext(
            "The program waits for a reply. Its client gives up after {seconds} s, at {until}.",
            seconds=f"{pending.timeout:g}",
            until=time.strftime("%H:%M:%S", time.localtime(pending.since + pending.timeout)),
        )

    @property
    def pauses(self) -> Pauses:
        return Pauses()

    def code(self, seq: int | None = None) -> Code:
        """Show the code that answers the program, since the program's own code cannot be seen."""
        return source(Follower.answer)


@contextmanager
def watch(
    command: Sequence[str],
    model: Model | str | None = None,
    *,
    save: str | Path | None = None,
    output_aside: bool = False,
) -> Iterator[WatchedRun]:
    """Start a command, with its requests sent to us. It is ended when the `with` block ends."""
    file = Path(save).absolute() if save else None
    watcher = Watcher[WatchedRun](Program(command, output_aside), file=file)
    run = WatchedRun(watcher, model)
    watcher.follow(run)
    try:
        run.start()
        yield run
    finally:
        watcher.close()
        watcher.save()
