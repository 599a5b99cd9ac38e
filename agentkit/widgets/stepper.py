"""The stepper, which shows a run with buttons in a notebook.

Its cell returns at once, because a notebook delivers no clicks while a cell is running.
"""

import time
from typing import Any

import ipywidgets as ui
from IPython.display import display

from agentkit.core import Phrase
from agentkit.host.browser import IN_BROWSER
from agentkit.host.language import current_language, gettext, in_language
from agentkit.player import Player, availability, panes
from agentkit.run import Run
from agentkit.views.advice import advice_for
from agentkit.views.markup import muted
from agentkit.widgets.approval import Approval
from agentkit.widgets.controls import PRESS_SECONDS, WRAPPING_ROW, Controls, show_if
from agentkit.widgets.recovery import Recovery
from agentkit.widgets.what_if import WhatIf
from agentkit.widgets.your_turn import YourTurn

LINES_AROUND = 5  # lines of code on each side of the highlighted one
MIN_SECONDS_BETWEEN_DRAWINGS = 1.0  # in a browser, while a press is being carried out
# A reversed column stays scrolled to its end without a script, so the newest card is in view.
_NEWEST_IN_VIEW = "display:flex;flex-direction:column-reverse;max-height:400px;overflow:auto"


class Stepper:
    """A run with buttons. Put it on the last line of a cell. `stepper.run` is the run in view."""

    def __init__(self, run: Run) -> None:
        self.player = Player(run, self._draw_unless_too_soon)
        self._drawn_at = 0.0
        self._language = current_language()
        self._controls = Controls(self._after_press)
        self.buttons = self._controls.buttons

        self.approval = Approval(self.player, self._controls, self._draw)
        self.what_if = WhatIf(self.player, self._controls, self._draw)
        self._your_turn = YourTurn(self.player, self._controls, self._draw)
        self.your_turn = self._your_turn.widget
        self.reply = self._your_turn.reply
        self._recovery = Recovery(self.player, self._controls)
        self.recovery = self._recovery.widget

        self.activity = ui.HTML()
        self.trace = ui.HTML(layout={"flex": "4 1 280px", "min_width": "0"})
        self.code = ui.HTML(layout={"min_width": "0"})
        self.pictures = ui.HTML(layout={"min_width": "0"})
        self.meter = ui.HTML()
        self._tabs = ui.Tab(
            [self.code, self.pictures],
            titles=[gettext("Code"), gettext("Graph")],
            layout={"flex": "5 1 340px", "min_width": "0", "max_height": "440px"},
        )
        self._side_view = ""  # what was last put beside the trace

        # The buttons come first, so that they stay under the pointer as the trace grows.
        self.widget = ui.VBox(
            [
                self._playback_buttons(),
                self.approval.widget,
                self.your_turn,
                self.recovery,
                self.activity,
                ui.HBox([self.trace, self._tabs], layout=WRAPPING_ROW),
                self.meter,
                self.what_if.widget,
            ]
        )
        self._draw()

    @property
    def run(self) -> Run:
        return self.player.run

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        description = gettext("A stepper with Step, Play and Back buttons.")
        return {**self.widget._repr_mimebundle_(**options), "text/plain": description}

    def _ipython_display_(self) -> None:
        # The remark is a separate output, so it stays when the kernel stops and the widget dies.
        remark = gettext("If the buttons are missing or do nothing, run this cell again.")
        for data in ({"text/html": muted(remark), "text/plain": remark}, self._repr_mimebundle_()):
            display(data, raw=True)  # type: ignore[no-untyped-call]

    def _playback_buttons(self) -> ui.Widget:
        player, controls = self.player, self._controls
        buttons = [
            controls.button(Phrase("Step"), player.step, style="primary"),
            controls.button(Phrase("Play"), player.play),
            controls.button(Phrase("Pause"), player.pause),
            controls.button(Phrase("To the end"), player.finish),
            controls.button(Phrase("Back"), player.back),
            controls.button(Phrase("Reset"), player.start_again),
            controls.button(Phrase("Stop"), player.stop),
        ]
        hint = gettext("tool:NAME, error, or text")
        self.breakpoint = ui.Text(description=gettext("Stop at"), placeholder=hint)
        controls.watch(self.breakpoint, self._set_breakpoint)
        self.runs = controls.dropdown(gettext("Showing"), lambda: player.switch_to(self.runs.value))
        return ui.HBox([*buttons, self.breakpoint, self.runs], layout=WRAPPING_ROW)

    def _set_breakpoint(self) -> None:
        self.player.breakpoint = self.breakpoint.value

    def _after_press(self) -> None:
        self.player.presses.wait(PRESS_SECONDS)
        self._draw()

    def _draw_unless_too_soon(self) -> None:
        """Skip some drawings of a fast run, or Stop would wait behind hundreds of them."""
        is_too_soon = time.monotonic() - self._drawn_at < MIN_SECONDS_BETWEEN_DRAWINGS
        if not (IN_BROWSER and is_too_soon and self.player.presses.is_busy):
            self._draw()

    def _draw(self) -> None:
        with self._controls.drawing(), in_language(self._language), advice_for("stepper"):
            self._draw_panes()
            self._draw_buttons()
            self.approval.draw()
            self._recovery.draw()
            self.what_if.draw(self.run)
            self._your_turn.draw(self.player.run_list.asking)
        self._drawn_at = time.monotonic()

    def _draw_panes(self) -> None:
        player = self.player
        code = panes.paused_at(player)
        self.trace.value = f'<div style="{_NEWEST_IN_VIEW}">{panes.trace(player)}</div>'
        self.code.value = code.listing(LINES_AROUND) + code.variables()
        self.pictures.value = panes.pictures(player)
        self.activity.value = panes.activity(player)
        self.meter.value = panes.cost(player)
        side_view = availability.side_view(player)
        if side_view != self._side_view:  # until it changes, the user's choice of tab stays
            self._side_view = side_view
            self._tabs.selected_index = 1 if side_view == "graph" else 0
            self.trace.layout.flex = "1 1 100%" if side_view == "branches" else "4 1 280px"

    def _draw_buttons(self) -> None:
        player, run_list = self.player, self.player.run_list
        can_step = availability.can_step(player)
        has_events = bool(self.run.events)
        is_usable = {
            "Step": can_step,
            "Play": can_step,
            "To the end": can_step,
            "Back": has_events,
            "Reset": has_events,
            "Stop": player.presses.is_busy or player.is_playing,
        }
        for name, usable in is_usable.items():  # a hidden button keeps its place in the row
            self.buttons[name].layout.visibility = "visible" if usable else "hidden"
        show_if(not player.is_playing, self.buttons["Play"])
        show_if(player.is_playing, self.buttons["Pause"])

        self._controls.suggest(self.runs, run_list.main.number, panes.run_names(player))
        show_if(len(run_list.runs) > 1, self.runs)
