"""The stepper's form for "You be the model". It composes a reply, which the user can then edit."""

from collections.abc import Callable

import ipywidgets as ui

from agentkit.core import Phrase
from agentkit.host.language import gettext
from agentkit.player import Player, reply_forms, replying
from agentkit.run import Run
from agentkit.widgets.controls import WIDE, WRAPPING_ROW, Controls, show_if


class YourTurn:
    def __init__(self, player: Player, controls: Controls, redraw: Callable[[], None]) -> None:
        self._player = player
        self._prompt = ""  # the one that the text in the box is for
        self._controls = controls
        self._redraw = redraw
        self.choice = controls.dropdown(gettext("As the model, you"), redraw, layout=WIDE)
        self.choice.style.description_width = "initial"
        self.blanks: dict[str, ui.Text] = {}  # a box for each argument of the chosen tool
        self._blanks_row = ui.HBox(layout=WRAPPING_ROW)
        self._blanks_made_for: object = None
        self.reply = ui.Textarea(description=gettext("Your reply"), rows=3, layout=WIDE)
        self._subject = ui.HTML()
        self._hint = ui.HTML()
        send = controls.button(Phrase("Send reply"), player.reply, self.reply, style="primary")
        reply_row = ui.HBox([self.reply, send])
        self.widget = ui.VBox([self._subject, self.choice, self._blanks_row, reply_row, self._hint])

    def draw(self, run: Run) -> None:
        choices = replying.choices(run)
        self._controls.suggest(self.choice, choices[0][1] if choices else None, choices)
        choice = self.choice.value or ""
        prompt = self._player.run_list.prompt
        if prompt and prompt != self._prompt:
            self._prompt = prompt
            self._controls.discard_text(self.reply)
        if (self._prompt, choice) != self._blanks_made_for:
            self._blanks_made_for = (self._prompt, choice)
            self._make_blanks(run, choice)
        typed = {name: box.value for name, box in self.blanks.items()}
        self._controls.suggest_text(self.reply, replying.compose_reply(run, choice, typed))
        self._subject.value = reply_forms.subject(run)
        self._hint.value = reply_forms.explanation(run)
        show_if(choices, self.choice)
        show_if(run.prompts, self.widget)

    def _make_blanks(self, run: Run, choice: str) -> None:
        self.blanks = {}
        for name, description in replying.blanks(run, choice).items():
            box = ui.Text(description=name, placeholder=description, layout=WIDE)
            self.blanks[name] = self._controls.watch(box, self._redraw)
        self._blanks_row.children = list(self.blanks.values())
