"""The stepper: a run with buttons. Its cell returns at once, since a busy cell gets no clicks."""

import math
import time
from collections.abc import Callable
from functools import partial
from threading import RLock
from typing import Any

import ipywidgets as ui

from agentkit.player import Player, forms, panes
from agentkit.run import Run
from agentkit.views.markup import muted

_WIDE = {"flex": "1 1 auto", "width": "auto"}
QUICK_SECONDS = 0.3
DOUBLE_CLICK_SECONDS = 0.5


class Stepper:
    """Show it as a cell's last line. `stepper.run` is the run that it is on."""

    def __init__(self, run: Run) -> None:
        self.player = Player(run, self._draw)
        self.buttons: dict[str, ui.Button] = {}
        self._drawing, self._is_drawing = RLock(), False
        self._suggested: dict[ui.Widget, object] = {}
        self.activity, self.meter = ui.HTML(), ui.HTML()
        self.trace = ui.HTML(layout={"flex": "4 1 280px", "min_width": "0"})
        self.code = ui.HTML(layout={"flex": "5 1 340px", "min_width": "0"})
        self.pictures = ui.HTML(layout={"flex": "2 1 160px"})
        self.approval = self._approval()
        self.your_turn = self._your_turn()
        self.ways_on = self._ways_on()
        # The buttons come first, so that they stay under the pointer as the trace grows.
        controls = [self._transport(), self.approval, self.your_turn, self.ways_on, self.activity]
        views = ui.HBox([self.trace, self.code, self.pictures], layout={"flex_flow": "row wrap"})
        self.widget = ui.VBox([*controls, views, self._what_if()])
        self._draw()

    @property
    def run(self) -> Run:
        return self.player.run

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        words = "A stepper with Step, Play and Back buttons. Run this cell in JupyterLab to use it."
        return {**self.widget._repr_mimebundle_(**options), "text/plain": words}

    def _transport(self) -> ui.Widget:
        player = self.player
        moves = {"Play": player.play, "Pause": player.pause, "Back": player.back}
        moves |= {"To the end": player.finish, "Stop": player.stop, "Reset": player.reset}
        buttons = [self._button("Step", player.step, style="primary")]
        buttons += [self._button(name, move) for name, move in moves.items()]
        self.runs = self._dropdown("Showing", lambda: player.switch_to(self.runs.value))
        self.breakpoint = ui.Text(description="Stop at", placeholder="tool:NAME, error, or text")
        self.breakpoint.observe(lambda box: setattr(player, "breakpoint", box.new), "value")
        return ui.HBox(
            [*buttons, self.breakpoint, self.runs, self.meter], layout={"flex_flow": "row wrap"}
        )

    def _approval(self) -> ui.Widget:
        self.call = self._dropdown("Waiting", self._draw, layout=_WIDE)
        self.args = ui.Text(description="Arguments", layout=_WIDE)
        self.reason = ui.Text(description="Reason", layout=_WIDE)
        self._edit_hint, self._yes, self._no = ui.HTML(), ui.HBox(), ui.HBox()
        self._question, self._decided_at = None, -math.inf
        self._new_decision_buttons()
        return ui.VBox([self.call, self._yes, self._edit_hint, self._no])

    def _new_decision_buttons(self) -> None:
        """A click does not say what was on show, so each question has buttons of its own."""
        approve = partial(self._decide, self.player.approve, self._question)
        reject = partial(self._decide, self.player.reject, self._question)
        self._yes.children = [
            self.args,
            self._button("Approve", approve, self.args, style="success"),
            self._button("Edit and run", approve, self.args),
        ]
        self._no.children = [
            self.reason,
            self._button("Reject", reject, self.reason, style="danger"),
        ]

    def _decide(self, press: Callable[[str, str], None], question: str | None, text: str) -> None:
        # The next question's button appears under the pointer, in time for a second click.
        if question and time.monotonic() - self._decided_at > DOUBLE_CLICK_SECONDS:
            press(question, text)
            self.player.presses.wait(QUICK_SECONDS)
            self._decided_at = time.monotonic()

    def _your_turn(self) -> ui.Widget:
        self.reply = ui.Textarea(description="Your reply", rows=5, layout=_WIDE)
        send = self._button("Send reply", self.player.reply, self.reply, style="primary")
        return ui.HBox([self.reply, send])

    def _ways_on(self) -> ui.Widget:
        go_on = self._button("Go on", self.player.take_offer, style="primary")
        return ui.HBox([go_on, self._button("Be the model", self.player.be_the_model)])

    def _what_if(self) -> ui.Widget:
        self.fork_point = self._dropdown("At event", self._draw)
        self.fork_text = ui.Textarea(description="Had it been", rows=3, layout=_WIDE)
        fork = self._button("Fork", self.player.fork, self.fork_point, self.fork_text)
        form = ui.VBox([self.fork_point, ui.HBox([self.fork_text, fork])])
        return ui.Accordion([form], titles=["What if…"])

    def _button(self, name: str, press: Callable[..., None], *inputs: Any, style: str = "") -> Any:
        def on_click(_: ui.Button) -> None:
            press(*(box.value for box in inputs))
            self.player.presses.wait(QUICK_SECONDS)
            self._draw()

        layout = {"width": "auto", "min_width": "80px", "flex": "0 0 auto"}
        self.buttons[name] = ui.Button(description=name, button_style=style, layout=layout)
        self.buttons[name].on_click(on_click)
        return self.buttons[name]

    def _dropdown(self, name: str, on_choice: Callable[[], None], **options: Any) -> Any:
        def on_change(_: object) -> None:
            with self._drawing:
                if not self._is_drawing:
                    on_choice()

        dropdown = ui.Dropdown(description=name, **options)
        dropdown.observe(on_change, "value")
        return dropdown

    def _draw(self) -> None:
        with self._drawing:
            self._is_drawing = True
            try:
                for name in ("trace", "code", "pictures", "activity"):
                    getattr(self, name).value = getattr(panes, name)(self.player)
                self.meter.value = panes.cost(self.player)
                self._draw_forms()
            finally:
                self._is_drawing = False

    def _draw_forms(self) -> None:
        player, shelf = self.player, self.player.shelf
        run, asking, offer = self.run, shelf.asking, player.offer
        self.buttons["Back"].disabled = not run.events
        self.buttons["Fork"].disabled = not forms.fork_points(run)
        self.buttons["Go on"].description = offer.label if offer else ""
        self._suggest(self.runs, shelf.kept.index(shelf.main), panes.run_names(player))
        self._suggest(self.call, next(iter(shelf.questions), None), forms.waiting_calls(shelf))
        self._suggest(self.fork_point, forms.suggested_fork_point(run), forms.fork_points(run))
        if self.call.value != self._question:
            self._question = self.call.value
            self.args.value = forms.arguments(shelf, self._question)
            self.reason.value = forms.suggested_rejection(asking)
            self._edit_hint.value = muted(forms.edit_hint(shelf, self._question))
            self._new_decision_buttons()
        self._suggest(self.fork_text, forms.suggested_fork(run, self.fork_point.value))
        self.reply.placeholder = forms.reply_hint(asking)
        self.reply.value = self.reply.value if asking.prompts else ""
        _show(self.runs, shelf.kept[1:])
        _show(self.approval, asking.pending)
        _show(self.your_turn, asking.prompts)
        _show(self.ways_on, offer)

    def _suggest(self, box: ui.Widget, value: object, options: list[Any] | None = None) -> None:
        """What the person has typed or chosen stays, until there is something else to suggest."""
        if self._suggested.get(box) != (value, options):
            self._suggested[box] = (value, options)
            if options is not None:
                box.options = options
            box.value = value


def _show(part: ui.Widget, is_needed: object) -> None:
    part.layout.display = None if is_needed else "none"
