"""The stepper's form for approving, editing or rejecting a call."""

import math
import time
from collections.abc import Callable
from functools import partial

import ipywidgets as ui

from agentkit.core import Phrase
from agentkit.host.language import gettext
from agentkit.player import Player, forms
from agentkit.views.markup import muted
from agentkit.widgets.controls import PRESS_SECONDS, WIDE, Controls, show_if

DOUBLE_CLICK_SECONDS = 0.5


class Approval:
    def __init__(self, player: Player, controls: Controls, redraw: Callable[[], None]) -> None:
        self._player = player
        self._controls = controls
        self._question: str | None = None  # the question that the form shows
        self._decided_at = -math.inf
        self.call = controls.dropdown(gettext("Waiting"), redraw, layout=WIDE)
        self.args = controls.watch(ui.Text(description=gettext("Arguments"), layout=WIDE), redraw)
        self.reason = controls.watch(ui.Text(description=gettext("Reason"), layout=WIDE), redraw)
        self._approve_row = ui.HBox()
        self._reject_row = ui.HBox()
        self._hint = ui.HTML()
        self._make_buttons()
        self.widget = ui.VBox([self.call, self._approve_row, self._reject_row, self._hint])

    def draw(self) -> None:
        run_list = self._player.run_list
        first_question = next(iter(run_list.questions), None)
        self._controls.suggest(self.call, first_question, forms.waiting_calls(run_list))
        original_args = forms.arguments(run_list, self.call.value)
        if self.call.value != self._question:
            self._question = self.call.value
            self.args.value = original_args
            self.reason.value = forms.suggested_rejection(run_list.asking)
            self._make_buttons()
        hints = [
            forms.approval_hint(run_list, self._question, self.args.value),
            forms.rejection_hint(run_list, self._question, self.reason.value),
        ]
        self._hint.value = "<br>".join(muted(hint) for hint in hints if hint)
        is_edited = self.args.value != original_args
        show_if(not is_edited, self._controls.buttons["Approve"])
        show_if(is_edited, self._controls.buttons["Edit and run"])
        show_if(run_list.asking.pending, self.widget)

    def _make_buttons(self) -> None:
        """Give the question its own buttons, because a click does not say what the user saw."""
        approve = partial(self._decide, self._player.approve, self._question)
        reject = partial(self._decide, self._player.reject, self._question)
        button = self._controls.button
        self._approve_row.children = [
            self.args,
            button(Phrase("Approve"), approve, self.args, style="success"),
            button(Phrase("Edit and run"), approve, self.args, style="success"),
        ]
        self._reject_row.children = [
            self.reason,
            button(Phrase("Reject"), reject, self.reason, style="danger"),
        ]

    def _decide(self, decide: Callable[[str, str], None], question: str | None, text: str) -> None:
        # The next question's button appears under the pointer, in time to catch a double click.
        if question and time.monotonic() - self._decided_at > DOUBLE_CLICK_SECONDS:
            decide(question, text)
            self._player.presses.wait(PRESS_SECONDS)
            self._decided_at = time.monotonic()
