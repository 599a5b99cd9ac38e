"""The stepper: a run with buttons. Its cell returns at once, since a busy cell gets no clicks."""

from collections.abc import Callable
from typing import Any

import ipywidgets as ui

from agentkit.player import Frames, Player, forms, live_offer
from agentkit.run import Run

_WIDE = {"flex": "1 1 auto", "width": "auto"}


class Stepper:
    """Show it as a cell's last line. `stepper.run` is the run that it is on."""

    def __init__(self, run: Run) -> None:
        self.player = Player(run)
        self.buttons: dict[str, ui.Button] = {}
        self._is_drawing = False
        self.trace = ui.HTML(layout={"flex": "3 1 320px"})
        self.pictures = ui.HTML(layout={"flex": "2 1 200px"})
        self.approval = self._approval()
        self.your_turn = self._your_turn()
        self.ways_on = self._ways_on()
        # The buttons come first, so that they stay under the pointer as the trace grows.
        controls = [self._transport(), self.approval, self.your_turn, self.ways_on]
        views = ui.HBox([self.trace, self.pictures], layout={"flex_flow": "row wrap"})
        self.widget = ui.VBox([*controls, views, self._what_if()])
        self._draw()

    @property
    def run(self) -> Run:
        return self.player.run

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        words = "A stepper with Step, Run and Back buttons. Run this cell in JupyterLab to use it."
        return {**self.widget._repr_mimebundle_(**options), "text/plain": words}

    def _transport(self) -> ui.Widget:
        step = self._button("Step", self.player.step, style="primary")
        finish, back = (
            self._button("Run", self.player.finish),
            self._button("Back", self.player.back),
        )
        self.runs = self._dropdown(
            "Showing", lambda: self._play(self.player.switch_to(self.runs.value))
        )
        return ui.HBox([step, finish, back, self.runs])

    def _approval(self) -> ui.Widget:
        self.call = self._dropdown("Waiting", self._suggest_edit, layout=_WIDE)
        self.args = ui.Text(description="Arguments", layout=_WIDE)
        self.reason = ui.Text(description="Reason", layout=_WIDE)
        approve = self._button("Approve", self.player.approve, self.call, style="success")
        edit = self._button("Edit and run", self.player.edit, self.call, self.args)
        reject = self._button("Reject", self.player.reject, self.call, self.reason, style="danger")
        rows = [[self.call, approve], [self.args, edit], [self.reason, reject]]
        return ui.VBox([ui.HBox(row) for row in rows])

    def _your_turn(self) -> ui.Widget:
        self.reply = ui.Textarea(description="Your reply", rows=5, layout=_WIDE)
        send = self._button("Send reply", self.player.reply, self.reply, style="primary")
        return ui.HBox([self.reply, send])

    def _ways_on(self) -> ui.Widget:
        go_on = self._button("Go on", self.player.take_offer, style="primary")
        return ui.HBox([go_on, self._button("Be the model", self.player.be_the_model)])

    def _what_if(self) -> ui.Widget:
        self.fork_point = self._dropdown("At event", self._suggest_fork)
        self.fork_text = ui.Textarea(description="Had it been", rows=3, layout=_WIDE)
        fork = self._button("Fork", self.player.fork, self.fork_point, self.fork_text)
        form = ui.VBox([self.fork_point, ui.HBox([self.fork_text, fork])])
        return ui.Accordion([form], titles=["What if…"])

    def _button(
        self, name: str, press: Callable[..., Frames], *inputs: Any, style: str = ""
    ) -> Any:
        layout = {"width": "auto", "min_width": "110px"}
        self.buttons[name] = ui.Button(description=name, button_style=style, layout=layout)
        self.buttons[name].on_click(lambda _: self._play(press(*(box.value for box in inputs))))
        return self.buttons[name]

    def _dropdown(self, name: str, on_choice: Callable[[], None], **options: Any) -> Any:
        dropdown = ui.Dropdown(description=name, **options)
        dropdown.observe(lambda _: None if self._is_drawing else on_choice(), "value")
        return dropdown

    def _play(self, frames: Frames) -> None:
        for _ in frames:
            self.trace.value, self.pictures.value = self.player.trace(), self.player.pictures()
        self._draw()

    def _draw(self) -> None:
        player, run, offer = self.player, self.run, live_offer(self.run)
        self.trace.value, self.pictures.value = player.trace(), player.pictures()
        if player.notice:  # leave what was typed, so that it can be corrected
            return
        self._is_drawing = True
        is_over = run.status in ("done", "failed")
        self.buttons["Step"].disabled = self.buttons["Run"].disabled = is_over
        self.buttons["Back"].disabled = not run.events
        self.buttons["Fork"].disabled = not forms.fork_points(run)
        self.buttons["Go on"].description = offer.label if offer else ""
        _fill(self.runs, player.run_names(), player.showing)
        _fill(self.call, forms.waiting_calls(run), run.pending[0].id if run.pending else None)
        _fill(self.fork_point, forms.fork_points(run), forms.suggested_fork_point(run))
        self.reason.value = forms.suggested_rejection(run)
        self.reply.value, self.reply.placeholder = "", forms.reply_hint(run)
        self._suggest_edit()
        self._suggest_fork()
        _show(self.runs, player.runs[1:])
        _show(self.approval, run.pending)
        _show(self.your_turn, run.prompts)
        _show(self.ways_on, offer)
        self._is_drawing = False

    def _suggest_edit(self) -> None:
        self.args.value = forms.suggested_edit(self.run, self.call.value)

    def _suggest_fork(self) -> None:
        self.fork_text.value = forms.suggested_fork(self.run, self.fork_point.value)


def _fill(dropdown: ui.Dropdown, options: list[Any], value: Any) -> None:
    dropdown.options = options
    dropdown.value = value


def _show(part: ui.Widget, is_needed: object) -> None:
    part.layout.display = None if is_needed else "none"
