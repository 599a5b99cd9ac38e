"""You be the model, in the stepper: a form that writes the reply, and a box to change it in."""

from collections.abc import Callable

import ipywidgets as ui

from agentkit.host.language import gettext
from agentkit.player import Player, forms, replying
from agentkit.run import Run
from agentkit.views.markup import muted, verbatim
from agentkit.widgets.controls import WIDE, Controls, show


class YourTurn:
    def __init__(self, player: Player, controls: Controls, redraw: Callable[[], None]) -> None:
        self._controls, self._redraw = controls, redraw
        self.move = controls.dropdown("As the model, you", redraw, layout=WIDE)
        self.move.style.description_width = "initial"
        self.blanks: dict[str, ui.Text] = {}
        self.reply = ui.Textarea(description=gettext("Your reply"), rows=3, layout=WIDE)
        self._row, self._form = ui.HBox(layout={"flex_flow": "row wrap"}), ui.HTML()
        self._drawn_for: object = None
        send = controls.button("Send reply", player.reply, self.reply, style="primary")
        self.widget = ui.VBox([self.move, self._row, ui.HBox([self.reply, send]), self._form])

    def draw(self, run: Run) -> None:
        choices = replying.choices(run)
        self._controls.suggest(self.move, choices[0][1] if choices else None, choices)
        move = self.move.value or ""
        if self._drawn_for != (occasion := (id(run), [p.id for p in run.prompts], move)):
            self._drawn_for, self.reply.value = occasion, ""
            self.blanks = {
                name: ui.Text(description=name, placeholder=about, layout=WIDE)
                for name, about in replying.blanks(run, move).items()
            }
            self._row.children = [
                self._controls.watch(box, self._redraw) for box in self.blanks.values()
            ]
        typed = {name: box.value for name, box in self.blanks.items()}
        self._controls.suggest(self.reply, replying.composed(run, move, typed))
        hint = forms.reply_hint(run)
        self._form.value = (muted(gettext("The form of a reply")) + verbatim(hint, True)) * bool(
            hint
        )
        show(self.move, choices)
        show(self.widget, run.prompts)
