"""What each button does. The page and the notebook's stepper both drive this one class."""

import json
import time
from collections.abc import Callable

from agentkit.core import Event, Json, Model, Phrase
from agentkit.host.watchdog import BUSY_SECONDS
from agentkit.player.pacer import Pacer
from agentkit.player.presses import Presses
from agentkit.player.progress import Progress
from agentkit.player.recovery import Offer, live_offer
from agentkit.player.replying import check_filled_in
from agentkit.player.run_list import RunList
from agentkit.run import Run
from agentkit.run.breakpoints import Breakpoint

BURST_SECONDS = 1.0  # Without threads, "To the end" works this long before it takes clicks.
PLAY_SECONDS = 1.0  # between events
FIRST_RUN = Phrase("First run")


class Player:
    """The methods for the buttons put their work in a queue, and do not wait for it.

    Args:
        run: The first run to show.
        on_change: Called whenever there is something new to draw.
        name: The name of the first run in the list of runs.
    """

    def __init__(
        self,
        run: Run,
        on_change: Callable[[], None] = lambda: None,
        name: str = FIRST_RUN,
    ) -> None:
        self.run_list = RunList(run, name)
        self.presses = Presses(on_change)
        self.progress = Progress(on_change)
        self.breakpoint = ""  # where Play pauses by itself
        self._on_change = on_change
        self._pacer = Pacer()
        self._stalled_at: object = None  # the runs' position when a step last gave no event

    @property
    def run(self) -> Run:
        return self.run_list.run

    @property
    def offer(self) -> Offer | None:
        return live_offer(self.run_list.asking)

    @property
    def is_playing(self) -> bool:
        return self._pacer.seconds is not None and (self.presses.is_busy or self._pacer.has_timer)

    @property
    def is_stalled(self) -> bool:
        """True if the latest step gave no event, and nothing has changed since."""
        return self._stalled_at == self._position()

    # Playback

    def step(self) -> None:
        self._pause_and(self._advance)

    def play(self, pace: float = PLAY_SECONDS) -> None:
        is_already_playing = self.is_playing and self.presses.is_busy
        self._pacer.change_to(pace)
        if not is_already_playing:
            self.presses.add(self._play_on)

    def finish(self) -> None:
        self.play(pace=0)

    def pause(self) -> None:
        """Pause before the next event. A reply that is being written is finished first."""
        self._pacer.change_to(None)
        self.presses.drop_waiting()

    def stop(self) -> None:
        """Pause at once, even in the middle of a reply or a download."""
        self.pause()
        for listed in self.run_list.runs:
            listed.run.stop()
        self.progress.stop()

    def back(self) -> None:
        self._pause_and(lambda: self.run_list.look_at(len(self.run.events) - 1))

    def reset(self) -> None:
        """Go back to before the first event. Nothing is run again."""
        self.stop()
        self.presses.add(lambda: self.run_list.look_at(0))

    def start_again(self) -> None:
        """Reset, and let the user answer the run's questions afresh."""

        def fork_at_first_question() -> None:
            run = self.run_list.main.run
            questions = (event for event in run.events if event.kind in ("approval", "prompt"))
            first = next(questions, None)
            if first and first.seq < len(run.events) and not run.recipe.missing:
                fork = self.run_list.add(run.rewind(first.seq), Phrase("Again"), first.seq)
                self.run_list.show(fork)
            self.run_list.look_at(0)

        self.stop()
        self.presses.add(fork_at_first_question)

    # Answers to a run's questions

    def approve(self, question: str, args: str | None = None) -> None:
        """Approve a call. `args` is the JSON that the user sees, and exactly that is run."""
        self._decide(question, lambda run, id: run.approve(id, _parse_arguments(args)))

    def reject(self, question: str, reason: str) -> None:
        self._decide(question, lambda run, id: run.reject(id, reason))

    def reply(self, text: str) -> None:
        """Answer the prompt that is shown now. A second press must not answer the next one."""
        prompt = self.run_list.prompt

        def reply_if_still_shown() -> None:
            if prompt and prompt == self.run_list.prompt:
                check_filled_in(self.run_list.asking, text)
                self._answer_and_play_on(lambda run: run.reply(text))

        self.presses.add(reply_if_still_shown)

    def be_the_model(self) -> None:
        """Go on until the user is asked to reply as the model. A finished run starts again."""

        def take_over() -> None:
            if self.run_list.asking.status == "done":
                run = self.run.fork(0, model="you")
                self.run_list.show(self.run_list.add(run, Phrase("You as the model")))
            self._answer(lambda run: run.resume("you"))
            while not self.run_list.asking.prompts and self._advance():
                pass

        self._pause_and(take_over)

    def take_offer(self, offer: Offer) -> None:
        """Resume a failed run with the model that was offered. It may first be downloaded."""
        failed = self.run_list.asking

        def resume(run: Run) -> None:
            if offer.fetch:
                self.progress.download(offer.fetch)
            run.resume(offer.model, budget=offer.budget)

        def resume_if_still_shown() -> None:
            if self.run_list.asking is failed and failed.status == "failed":
                self._answer_and_play_on(resume)

        self.presses.add(resume_if_still_shown)

    # More runs

    def fork(self, seq: int, text: str) -> None:
        """Fork the run that is shown now, and put the two side by side."""
        parent, shown = self.run_list.main, self.run

        def fork_and_compare() -> None:
            main = self.run_list.main
            has_moved = any(event.kind != "approval" for event in main.run.events[seq:])
            if (main.seq, main.detail) == (seq, text) and not has_moved:  # a double click
                return
            fork = self.run_list.add(shown.fork(seq, text), Phrase("Fork"), seq, text)
            self.run_list.show(fork, beside=parent)
            if len(fork.run.events) < seq and not fork.run.pending:
                self._step_each([fork.run])  # a changed reply has no card until its first step

        self._pause_and(fork_and_compare)

    def open(self, run: Run, name: str, seq: int = 0, detail: str = "") -> None:
        """Show another run. This skips the queue, so that Pause or Stop cannot cancel it."""
        self.stop()
        listed = self.run_list.add(run, name, seq, detail)
        self.run_list.show(listed)
        if not listed.has_own_work:
            self.run_list.drop_replays_of(listed)

    def compare_with(self, rival: Run, name: str) -> None:
        """Put another run beside this one. Step and Play then move both."""

        def show_both() -> None:
            replaced = self.run_list.beside
            self.run_list.show(self.run_list.main, beside=self.run_list.add(rival, name))
            if replaced and not replaced.run.events:  # left by the first half of a double click
                self.run_list.remove(replaced)

        self._pause_and(show_both)

    def follow_up(self, task: str, after: int, model: Model | str | None = None) -> None:
        """Ask the next question of a conversation. `after` is the number of the run to follow."""
        run = self.run_list.numbered(after).run.follow_up(task).resume(model)
        is_repeated = run.task == self.run.task and run.recipe.history == self.run.recipe.history
        if is_repeated and self.run.status == "running":  # the second half of a double click
            return
        self.open(run, Phrase("Follow-up"))
        self.step()

    def switch_to(self, number: int) -> None:
        """Make another run the main one. If it is beside the main run, the two change places."""

        def switch() -> None:
            chosen = self.run_list.numbered(number)
            beside = self.run_list.main if chosen is self.run_list.beside else None
            self.run_list.show(chosen, beside)

        self._pause_and(switch)

    def put_beside(self, number: int | None) -> None:
        def show_both() -> None:
            other = None if number is None else self.run_list.numbered(number)
            self.run_list.show(self.run_list.main, beside=other)

        self._pause_and(show_both)

    # What the buttons share

    def _pause_and(self, work: Callable[[], object]) -> None:
        self._pacer.change_to(None)
        self.presses.add(work)

    def _decide(self, question: str, decide: Callable[[Run, str], None]) -> None:
        """Decide on a call. A press does nothing if its question is no longer on the screen.

        `question` is a key of `RunList.questions`, or just the id of a call.
        """

        def decide_if_still_shown() -> None:
            id, _, run_key = question.partition("@")
            if question in self.run_list.questions or not run_key:
                self._answer_and_play_on(lambda run: decide(run, id))

        self.presses.add(decide_if_still_shown)

    def _answer_and_play_on(self, answer: Callable[[Run], object]) -> None:
        """Answer, then take one step, or play on if the question came during Play."""
        self._answer(answer)
        self._play_on()

    def _answer(self, answer: Callable[[Run], object]) -> None:
        self.run_list.make_room(new_runs=1 if self.run_list.is_looking_back else 0)
        answer(self.run_list.asking)
        if self.run_list.is_looking_back:  # the past cannot change, so this answer makes a fork
            fork = self.run_list.add(self.run, Phrase("Fork"), len(self.run.events))
            self.run_list.show(fork, beside=self.run_list.main)

    def _play_on(self) -> None:
        """Take one step, and then more for as long as the player is not paused."""
        self._pacer.cancel_timer()
        burst_ends = time.monotonic() + BURST_SECONDS
        while self._advance() and self._can_move() and self._pacer.seconds is not None:
            if self._pacer.seconds == 0 and time.monotonic() < burst_ends:
                continue
            if self._pacer.set_timer(lambda: self.presses.add(self._play_on)):
                return
            self._pacer.sleep()
            if self._pacer.seconds is None:
                return

    def _can_move(self) -> bool:
        # A run that is waiting may still have another branch that can go on.
        is_unfinished = any(run.status in ("running", "waiting") for run in self.run_list.in_view)
        return is_unfinished or self.run_list.is_looking_back

    def _advance(self) -> bool:
        """Show one more event of each run in view. Return False if no run had one."""
        if self.run_list.is_looking_back:
            # "To the end" need not draw each event of a long run on its way.
            is_skipping = self._pacer.seconds == 0 and not self.breakpoint
            last = len(self.run_list.main.run.events)
            self.run_list.look_at(last if is_skipping else len(self.run.events) + 1)
            self._pause_at_breakpoint(self.run.events[-1])
            self._on_change()
            return True
        has_moved = self._step_each(self.run_list.in_view)
        self._stalled_at = None if has_moved else self._position()
        return has_moved

    def _step_each(self, runs: list[Run]) -> bool:
        # Resume both runs first, so that a Stop during one run's step holds for the other too.
        for run in runs:
            if run.status != "failed" or run.stop_reason == "interrupted":
                run.resume()
                self.progress.follow(run)
                run.patience = BUSY_SECONDS
        has_moved = False
        for run in runs:
            if event := next(run, None):
                self.progress.finish_writing(run, event)
                self._pause_at_breakpoint(event)
                has_moved = True
        return has_moved

    def _pause_at_breakpoint(self, event: Event) -> None:
        if Breakpoint(self.breakpoint).is_hit_by(event):
            self._pacer.change_to(None)

    def _position(self) -> object:
        return [(id(run), len(run.log.entries), run.status) for run in self.run_list.in_view]


def _parse_arguments(text: str | None) -> Json | None:
    if text is None:
        return None
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(Phrase("The arguments are not valid JSON: {cause}", cause=error)) from None
    if not isinstance(value, dict):
        raise ValueError(Phrase('The arguments must be a JSON object, such as {"amount": 5}.'))
    return value
