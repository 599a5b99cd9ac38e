"""The stepper's form for forking a run: what if this event had been different?"""

from collections.abc import Callable

import ipywidgets as ui

from agentkit.core import Phrase
from agentkit.host.language import gettext
from agentkit.player import Player, forms
from agentkit.player.recording_check import describe_result
from agentkit.run import Run
from agentkit.views.markup import muted
from agentkit.widgets.controls import WIDE, Controls, show_if


class WhatIf:
    def __init__(self, player: Player, controls: Controls, redraw: Callable[[], None]) -> None:
        self._controls = controls
        self.point = controls.dropdown(gettext("At event"), redraw)
        text = ui.Textarea(description=gettext("Had it been"), rows=3, layout=WIDE)
        self.text = controls.watch(text, redraw)
        self._hint = ui.HTML()
        self._button = controls.button(Phrase("Fork"), player.fork, self.point, self.text)
        form = ui.VBox([self.point, ui.HBox([self.text, self._button]), self._hint])
        self.widget = ui.Accordion([form], titles=[f"{gettext('What if')}…"])

    def draw(self, run: Run) -> None:
        points = forms.fork_points(run)
        point = forms.suggested_fork_point(run)
        if self._controls.is_typed_in(self.text) and self.point.value in dict(points).values():
            point = self.point.value  # typed text stays with its event while the run goes on
        self._controls.suggest(self.point, point, points)
        self._controls.suggest_text(self.text, forms.suggested_fork(run, self.point.value))
        self._hint.value = muted(
            describe_result(forms.fork_plays(run, self.point.value, self.text.value))
        )
        self._button.disabled = not self.point.value
        show_if(not run.recipe.missing, self.widget)  # a run for viewing only cannot be forked
