"""What the buttons do. The page and the notebook widget are two faces on this one class."""

import json
from collections.abc import Callable
from functools import partial
from threading import Event as Signal

from agentkit.core import Event, Json, Model
from agentkit.host.watchdog import BUSY_SECONDS
from agentkit.player.presses import Presses
from agentkit.player.progress import Progress
from agentkit.player.recovery import Offer, live_offer
from agentkit.player.run_list import RunList
from agentkit.run import Run
from agentkit.run.breakpoints import Breakpoint

PLAY_SECONDS = 1.0  # between events


class Player:
    """Each button returns at once. `on_change` says when there is something new to draw."""

    def __init__(
        self,
        run: Run,
        on_change: Callable[[], None] = lambda: None,
        offer: Callable[[Run], Offer | None] = live_offer,
        name: str = "First run",
    ) -> None:
        self.run_list, self.presses = RunList(run, name), Presses(on_change)
        self.progress = Progress(on_change)
        self._on_change, self._offer = on_change, offer
        self._pace: float | None = None  # seconds between events while it plays
        self._wake = Signal()
        self._stalled_at: object = None  # where the runs stood when a step last brought nothing
        self.breakpoint = ""  # where Play pauses by itself

    @property
    def run(self) -> Run:
        return self.run_list.run

    @property
    def offer(self) -> Offer | None:
        return self._offer(self.run_list.asking)

    @property
    def is_playing(self) -> bool:
        return self._pace is not None and self.presses.is_busy

    @property
    def is_stalled(self) -> bool:
        return self._stalled_at == self._position()

    def _position(self) -> object:
        return [(id(run), len(run.log.entries), run.status) for run in self.run_list.in_view]

    # Transport

    def step(self) -> None:
        self._interrupt(self._advance)

    def play(self, pace: float = PLAY_SECONDS) -> None:
        was_playing, self._pace = self.is_playing, pace
        self._wake.set()
        if not was_playing:
            self.presses.add(self._play_on)

    def finish(self) -> None:
        self.play(pace=0)

    def pause(self) -> None:
        """A reply that is being written is finished first."""
        self._pace = None
        self._wake.set()
        self.presses.drop_waiting()

    def stop(self) -> None:
        self.pause()
        for kept in self.run_list.kept:
            kept.run.stop()
        self.progress.stop()

    def back(self) -> None:
        self._interrupt(lambda: self.run_list.look_at(len(self.run.events) - 1))

    def reset(self) -> None:
        """Back to before the first event. Nothing is run again."""
        self.stop()
        self.presses.add(lambda: self.run_list.look_at(0))

    def start_again(self) -> None:
        """Like `reset`, but a person is asked again what they were asked before."""

        def fork_at_first_answer() -> None:
            run = self.run_list.main.run
            asked = (event for event in run.events if event.kind in ("approval", "prompt"))
            if (first := next(asked, None)) and first.seq < len(run.events):
                self.run_list.show(self.run_list.add(run.rewind(first.seq), "Again", first.seq))
            self.run_list.look_at(0)

        self.stop()
        self.presses.add(fork_at_first_answer)

    # Answers to a run's questions

    def approve(self, question: str, args: str | None = None) -> None:
        """`args` is the box on show. Whatever it says is what runs."""
        self._decide(question, lambda run, id: run.approve(id, _json_object(args)))

    def edit(self, question: str, args: str) -> None:
        self.approve(question, args)

    def reject(self, question: str, reason: str) -> None:
        self._decide(question, lambda run, id: run.reject(id, reason))

    def reply(self, text: str) -> None:
        self._answer(lambda run: run.reply(text))

    def be_the_model(self) -> None:
        """Go on as far as the next prompt. A run that is over starts again."""

        def take_over() -> None:
            if self.run_list.asking.status == "done":
                self.run_list.show(
                    self.run_list.add(self.run.fork(0, model="you"), "You as the model")
                )
            self._change(lambda run: run.resume("you"))
            while not self.run_list.asking.prompts and self._advance():
                pass

        self._interrupt(take_over)

    def take_offer(self, offers: Callable[[Run], Offer | None] | None = None) -> None:
        def resume(run: Run) -> None:
            if offer := (offers or self._offer)(run):
                if offer.fetch:
                    self.progress.download(offer.fetch)
                run.resume(offer.model)

        self._answer(resume)

    # More runs

    def fork(self, seq: int, text: str) -> None:
        def fork() -> None:
            run_list = self.run_list
            if (run_list.main.seq, run_list.main.detail) != (seq, text):  # not for a double click
                run_list.show(
                    run_list.add(self.run.fork(seq, text), "Fork", seq, text), run_list.main
                )

        self._interrupt(fork)

    def open(self, run: Run, name: str, seq: int = 0, detail: str = "") -> None:
        """At once, so that no Pause or Stop can leave the old run in view."""
        self.stop()
        self.run_list.show(kept := self.run_list.add(run, name, seq, detail))
        if not kept.has_own_work:
            self.run_list.drop_replays_of(kept)

    def race(self, rival: Run, name: str) -> None:
        """Put another run beside this one. Step and Play then move both."""

        def put() -> None:
            run_list, old = self.run_list, self.run_list.beside
            run_list.show(run_list.main, run_list.add(rival, name))
            if old and not old.run.events:  # a double click's first half
                run_list.remove(old)

        self._interrupt(put)

    def follow_up(self, task: str, after: int, model: Model | str | None = None) -> None:
        def ask() -> None:
            run = self.run_list.numbered(after).run.follow_up(task).resume(model)
            if (run.task, run.recipe.history) != (self.run.task, self.run.recipe.history):
                self.run_list.show(self.run_list.add(run, "Follow-up"))
                self._advance()

        self._interrupt(ask)

    def switch_to(self, number: int) -> None:
        def switch() -> None:
            chosen, run_list = self.run_list.numbered(number), self.run_list
            run_list.show(chosen, run_list.main if chosen is run_list.beside else None)

        self._interrupt(switch)

    def put_beside(self, number: int | None) -> None:
        def put() -> None:
            other = None if number is None else self.run_list.numbered(number)
            self.run_list.show(self.run_list.main, other)

        self._interrupt(put)

    def _interrupt(self, work: Callable[[], object]) -> None:
        self._pace = None
        self._wake.set()
        self.presses.add(work)

    def _decide(self, question: str, decide: Callable[[Run, str], None]) -> None:
        """A press that was meant for a question no longer on show does nothing."""

        def if_on_show() -> None:
            id, _, key = question.partition("@")
            if question in self.run_list.questions or not key:
                self._change(lambda run: decide(run, id))
                self._play_on()

        self.presses.add(if_on_show)

    def _answer(self, change: Callable[[Run], object]) -> None:
        """If it was playing when the question came, it plays on."""

        def answer() -> None:
            self._change(change)
            self._play_on()

        self.presses.add(answer)

    def _change(self, change: Callable[[Run], object]) -> None:
        change(self.run_list.asking)
        if self.run_list.is_looking_back:  # the past stays as it was, so this is a fork
            self.run_list.show(
                self.run_list.add(self.run, "Fork", len(self.run.events)), self.run_list.main
            )

    def _play_on(self) -> None:
        while self._advance() and self._can_move():
            self._wake.clear()
            if self._pace:
                self._wake.wait(self._pace)
            if self._pace is None:
                return

    def _pause_if_hit(self, event: Event) -> None:
        if Breakpoint(self.breakpoint).is_hit_by(event):
            self._pace = None

    def _can_move(self) -> bool:
        # One that waits may still have a branch that can go on.
        is_open = any(run.status in ("running", "waiting") for run in self.run_list.in_view)
        return is_open or self.run_list.is_looking_back

    def _advance(self) -> bool:
        """One event more in each run in view. False if there was none."""
        if self.run_list.is_looking_back:
            self.run_list.look_at(len(self.run.events) + 1)
            self._pause_if_hit(self.run.events[-1])
            self._on_change()
            return True
        runs = self.run_list.in_view
        for run in runs:  # first, so that a Stop during one run's turn holds for the other too
            if run.status != "failed" or run.stop_reason == "interrupted":
                run.resume().on_token = partial(self.progress.write, run)
                run.patience = BUSY_SECONDS
        moved = False
        for run in runs:
            if event := next(run, None):
                self.progress.finish_writing(run, event)
                moved = True
                self._pause_if_hit(event)
        self._stalled_at = None if moved else self._position()
        return moved


def _json_object(text: str | None) -> Json | None:
    if text is None:
        return None
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"The arguments are not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise ValueError('The arguments must be a JSON object, such as {"amount": 5}.')
    return value
