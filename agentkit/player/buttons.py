"""What the buttons do. The page and the notebook widget are two faces on this one class."""

import json
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from threading import Lock

from agentkit.core import ModelError, PatternError
from agentkit.core.background import in_background
from agentkit.keys import hide_keys
from agentkit.models import Local, Recorded
from agentkit.player.ways_on import live_offer
from agentkit.run import Run
from agentkit.views import cards
from agentkit.views.markup import alert, muted, verbatim

FRAME_SECONDS = 0.15
SLOW = " A local model's first reply is slow."
Frames = Iterator[None]  # each one means that there is something new to draw


class Player:
    """Each button is a method that yields frames. What goes wrong becomes `notice`."""

    def __init__(self, run: Run) -> None:
        self.runs = [run]  # the first run, then its forks
        self.showing = 0  # which of them
        self.run = run  # that run, or after Back a rewound copy of it
        self.notice = ""
        self._writing: dict[str, str] = {}  # for each scope, what a live model has written so far
        self._activity = ""
        self._to_the_end = False
        self._busy = Lock()

    # The buttons

    def step(self) -> Frames:
        self._to_the_end = False
        return self._go_on()

    def finish(self) -> Frames:
        self._to_the_end = True
        return self._go_on()

    def back(self) -> Frames:
        """Only looks back: stepping on shows the same events again, and runs nothing twice."""
        return self._go_on(lambda: self._look_at(len(self.run.events) - 1), advance=False)

    def approve(self, id: str) -> Frames:
        return self._change(lambda: self.run.approve(id))

    def edit(self, id: str, args: str) -> Frames:
        return self._change(lambda: self.run.approve(id, _json_object(args)))

    def reject(self, id: str, reason: str) -> Frames:
        return self._change(lambda: self.run.reject(id, reason))

    def reply(self, text: str) -> Frames:
        return self._change(lambda: self.run.reply(text))

    def be_the_model(self) -> Frames:
        return self._change(lambda: self.run.resume("you"))

    def take_offer(self) -> Frames:
        def resume() -> None:
            if offer := live_offer(self.run):
                if offer.model == "local":
                    Local().weights.fetch(self._show_download)
                self.run.resume(offer.model)

        return self._change(resume)

    def fork(self, seq: int, text: str) -> Frames:
        def fork() -> None:
            self.run = self.run.fork(seq, text)
            self._keep_as_fork()

        self._to_the_end = False
        return self._go_on(fork, advance=False)

    def switch_to(self, number: int) -> Frames:
        def switch() -> None:
            self.showing, self.run = number, self.runs[number]

        return self._go_on(switch, advance=False)

    def _change(self, change: Callable[[], object]) -> Frames:
        """After Back, deciding otherwise starts a fork."""

        def change_and_keep() -> None:
            change()
            if self.run is not self.runs[self.showing]:
                self._keep_as_fork()

        return self._go_on(change_and_keep)

    def _keep_as_fork(self) -> None:
        self.showing = len(self.runs)
        self.runs.append(self.run)

    def _look_at(self, seq: int) -> None:
        whole = self.runs[self.showing]
        self.run = whole if seq >= len(whole.events) else whole.rewind(max(0, seq))

    def _advance(self) -> None:
        if self.run is self.runs[self.showing]:
            self.run.on_token = self._show_token
            next(self.run, None)
        else:
            self._look_at(len(self.run.events) + 1)

    def _go_on(self, first: Callable[[], object] = lambda: None, advance: bool = True) -> Frames:
        # Quick presses queue up. Those made while a slow model writes are dropped.
        if not self._busy.acquire(timeout=2):
            return
        try:
            self.notice = ""
            yield from self._watch(first)
            while advance:
                before = len(self.run.events)
                yield from self._watch(self._advance)
                advance = self._to_the_end and len(self.run.events) > before
        except (ValueError, PatternError, ModelError) as error:
            self.notice = hide_keys(str(error))
        except Exception as error:  # in a student's own pattern
            self.notice = hide_keys(f"{type(error).__name__}: {error}")
        finally:
            self._activity = ""
            self._busy.release()

    def _watch(self, work: Callable[[], object]) -> Frames:
        future = in_background(work)
        while not wait([future], FRAME_SECONDS).done:
            self._activity = self._activity or muted(
                "Working…" + SLOW * (not isinstance(self.run.model, Recorded))
            )
            yield
        self._writing, self._activity = {}, ""
        future.result()

    def _show_token(self, scope: str, text: str) -> None:
        self._writing = self._writing | {scope: self._writing.get(scope, "") + text}

    def _show_download(self, stage: str, done: int, total: int) -> None:
        amount = muted(f"{stage}: {done // 10**6:,} of {total // 10**6:,} MB")
        self._activity = f'<progress value="{done}" max="{total}"></progress> {amount}'

    # What to show

    def trace(self) -> str:
        written = "".join(
            verbatim(f"{hide_keys(text)}▍") for text in self._writing.values() if text
        )
        tail = f"<div>{written or self._activity}</div>{alert(self.notice)}"
        return cards.trace(self.run.task, self.run.events, self.run.status, tail)

    def pictures(self) -> str:
        pictures = {"The plan": self.run.plan_graph(), "The pattern": self.run.flowchart()}
        return "".join(
            muted(name) + shown._repr_html_() for name, shown in pictures.items() if shown
        )

    def run_names(self) -> list[tuple[str, int]]:
        return [
            (f"Fork {number}" if number else "First run", number)
            for number in range(len(self.runs))
        ]


def _json_object(text: str) -> dict[str, object]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"The arguments are not valid JSON: {error}") from None
    if not isinstance(value, dict):
        raise ValueError('The arguments must be a JSON object, such as {"amount": 5}.')
    return value
