"""The stepper: a run with buttons. Its cell returns at once, since a busy cell gets no clicks."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as ui
from IPython.display import display

from agentkit.host.language import current_language, gettext, in_language
from agentkit.player import Player, forms, moments, panes
from agentkit.player.recording_check import mark
from agentkit.run import Run
from agentkit.views.advice import read_in
from agentkit.views.markup import muted
from agentkit.widgets.controls import WIDE, Controls, show
from agentkit.widgets.your_turn import YourTurn

QUICK_SECONDS = 0.3
DOUBLE_CLICK_SECONDS = 0.5
LINES_AROUND = 5  # the lit one
# A reversed column keeps its end in view, with no script: so the newest card is by the buttons.
_NEWEST_IN_VIEW = "display:flex;flex-direction:column-reverse;max-height:400px;overflow:auto"


class Stepper:
    """Show it as a cell's last line. `stepper.run` is the run that it is on."""

    def __init__(self, run: Run) -> None:
        self.player, self._language = Player(run, self._draw), current_language()
        self._controls = Controls(self._after_press)
        self.buttons = self._controls.buttons
        self.activity, self.meter = ui.HTML(), ui.HTML()
        self.trace = ui.HTML(layout={"flex": "4 1 280px", "min_width": "0"})
        self.code, self.pictures = (ui.HTML(layout={"min_width": "0"}) for _ in range(2))
        self._tabs, self._moment = self._side_panel(), ""
        self.approval, self.recovery = self._approval(), self._recovery_panel()
        self._your_turn = YourTurn(self.player, self._controls, self._draw)
        self.your_turn, self.reply = self._your_turn.widget, self._your_turn.reply
        # The buttons come first, so that they stay under the pointer as the trace grows.
        controls = [
            self._playback_buttons(),
            self.approval,
            self.your_turn,
            self.recovery,
            self.activity,
        ]
        views = ui.HBox([self.trace, self._tabs], layout={"flex_flow": "row wrap"})
        self.widget = ui.VBox([*controls, views, self.meter, self._what_if()])
        self._draw()

    @property
    def run(self) -> Run:
        return self.player.run

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        words = gettext("A stepper with Step, Play and Back buttons.")
        return {**self.widget._repr_mimebundle_(**options), "text/plain": words}

    def _ipython_display_(self) -> None:
        """The remark is an output of its own, so it outlasts the kernel, as a widget does not."""
        remark = gettext("If the buttons are missing or do nothing, run this cell again.")
        for data in ({"text/html": muted(remark), "text/plain": remark}, self._repr_mimebundle_()):
            display(data, raw=True)  # type: ignore[no-untyped-call]

    def _side_panel(self) -> ui.Tab:
        layout = {"flex": "5 1 340px", "min_width": "0", "max_height": "440px"}
        return ui.Tab(
            [self.code, self.pictures], titles=[gettext("Code"), gettext("Graph")], layout=layout
        )

    def _playback_buttons(self) -> ui.Widget:
        player, button = self.player, self._controls.button
        moves = {"Play": player.play, "Pause": player.pause, "To the end": player.finish}
        moves |= {"Back": player.back, "Reset": player.start_again, "Stop": player.stop}
        buttons = [button("Step", player.step, style="primary")]
        buttons += [button(name, move) for name, move in moves.items()]
        self.runs = self._controls.dropdown("Showing", lambda: player.switch_to(self.runs.value))
        hint = gettext("tool:NAME, error, or text")
        self.breakpoint = ui.Text(description=gettext("Stop at"), placeholder=hint)
        self.breakpoint.observe(lambda box: setattr(player, "breakpoint", box.new), "value")
        return ui.HBox([*buttons, self.breakpoint, self.runs], layout={"flex_flow": "row wrap"})

    def _approval(self) -> ui.Widget:
        self.call = self._controls.dropdown("Waiting", self._draw, layout=WIDE)
        self.args, self.reason = (
            self._controls.watch(ui.Text(description=name, layout=WIDE), self._draw)
            for name in (gettext("Arguments"), gettext("Reason"))
        )
        self._hint, self._yes, self._no = ui.HTML(), ui.HBox(), ui.HBox()
        self._question, self._decided_at = None, -math.inf
        self._new_decision_buttons()
        return ui.VBox([self.call, self._yes, self._no, self._hint])

    def _new_decision_buttons(self) -> None:
        """A click does not say what was on show, so each question has buttons of its own."""
        approve = partial(self._decide, self.player.approve, self._question)
        reject = partial(self._decide, self.player.reject, self._question)
        button = self._controls.button
        self._yes.children = [
            self.args,
            button("Approve", approve, self.args, style="success"),
            button("Edit and run", approve, self.args, style="success"),
        ]
        self._no.children = [self.reason, button("Reject", reject, self.reason, style="danger")]

    def _decide(self, press: Callable[[str, str], None], question: str | None, text: str) -> None:
        # The next question's button appears under the pointer, in time for a second click.
        if question and time.monotonic() - self._decided_at > DOUBLE_CLICK_SECONDS:
            press(question, text)
            self.player.presses.wait(QUICK_SECONDS)
            self._decided_at = time.monotonic()

    def _recovery_panel(self) -> ui.Widget:
        go_on = self._controls.button("Go on", self.player.take_offer, style="primary")
        yourself = self._controls.button("Be the model", self.player.be_the_model)
        key = gettext("For a key of your own, see give_key in the lesson “Start here”.")
        return ui.HBox([go_on, yourself, ui.HTML(muted(key))], layout={"flex_flow": "row wrap"})

    def _what_if(self) -> ui.Widget:
        self.fork_point = self._controls.dropdown("At event", self._draw)
        box = ui.Textarea(description=gettext("Had it been"), rows=3, layout=WIDE)
        self.fork_text, self._fork_mark = self._controls.watch(box, self._draw), ui.HTML()
        fork = self._controls.button("Fork", self.player.fork, self.fork_point, self.fork_text)
        form = ui.VBox([self.fork_point, ui.HBox([self.fork_text, fork]), self._fork_mark])
        return ui.Accordion([form], titles=[f"{gettext('What if')}…"])

    def _after_press(self) -> None:
        self.player.presses.wait(QUICK_SECONDS)
        self._draw()

    def _draw(self) -> None:
        with self._controls.drawing(), in_language(self._language), read_in("stepper"):
            self._draw_views()
            self._draw_playback_buttons()
            self._draw_approval()
            self._draw_what_if()
            self._your_turn.draw(self.player.run_list.asking)

    def _draw_views(self) -> None:
        player, code = self.player, panes.paused_at(self.player)
        self.trace.value = f'<div style="{_NEWEST_IN_VIEW}">{panes.trace(player)}</div>'
        self.code.value = code.listing(LINES_AROUND) + code.variables()
        self.pictures.value = panes.pictures(player)
        self.activity.value, self.meter.value = panes.activity(player), panes.cost(player)
        if (moment := moments.moment(player)) != self._moment:
            self._moment, self._tabs.selected_index = moment, int(moment == "graph")
            self.trace.layout.flex = "1 1 100%" if moment == "branches" else "4 1 280px"

    def _draw_playback_buttons(self) -> None:
        player, run_list, offer = self.player, self.player.run_list, self.player.offer
        can_act: dict[str, object] = dict.fromkeys(
            ["Step", "Play", "To the end"], moments.can_step(player)
        )
        can_act |= {"Back": self.run.events, "Reset": self.run.events}
        for name, can in (can_act | {"Stop": player.presses.is_busy}).items():
            self.buttons[name].layout.visibility = None if can else "hidden"  # it keeps its place
        show(self.buttons["Play"], not player.is_playing)
        show(self.buttons["Pause"], player.is_playing)
        self._controls.suggest(self.runs, run_list.main.number, panes.run_names(player))
        self.buttons["Go on"].description = offer.label if offer else ""
        show(self.runs, run_list.kept[1:])
        show(self.recovery, offer)

    def _draw_approval(self) -> None:
        run_list = self.player.run_list
        self._controls.suggest(
            self.call, next(iter(run_list.questions), None), forms.waiting_calls(run_list)
        )
        if self.call.value != self._question:
            self._question = self.call.value
            self.args.value = forms.arguments(run_list, self._question)
            self.reason.value = forms.suggested_rejection(run_list.asking)
            self._new_decision_buttons()
        is_edited = self.args.value != forms.arguments(run_list, self._question)
        hints = [
            forms.approval_hint(run_list, self._question, self.args.value),
            forms.rejection_hint(run_list, self._question, self.reason.value),
        ]
        self._hint.value = muted(" ".join(hints))
        show(self.buttons["Approve"], not is_edited)
        show(self.buttons["Edit and run"], is_edited)
        show(self.approval, run_list.asking.pending)

    def _draw_what_if(self) -> None:
        run, suggest = self.run, self._controls.suggest
        suggest(self.fork_point, forms.suggested_fork_point(run), forms.fork_points(run))
        suggest(self.fork_text, forms.suggested_fork(run, self.fork_point.value))
        does_play = forms.fork_plays(run, self.fork_point.value, self.fork_text.value)
        self._fork_mark.value = muted(mark(does_play))
        self.buttons["Fork"].disabled = not self.fork_point.value
