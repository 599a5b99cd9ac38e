"""The stepper's buttons for a run that has no model, or no budget, to go on with."""

import ipywidgets as ui

from agentkit.core import Phrase
from agentkit.host.language import gettext
from agentkit.player import Player
from agentkit.player.recovery import Offer
from agentkit.views.markup import escape, muted
from agentkit.widgets.controls import WRAPPING_ROW, Controls, show_if


class Recovery:
    def __init__(self, player: Player, controls: Controls) -> None:
        self._player = player
        self._offer: Offer | None = None  # the one that is drawn
        self._is_asking = False  # whether to download the model
        self._go_on = controls.button(Phrase("Go on"), self._take_offer, style="primary")
        be_the_model = controls.button(Phrase("Be the model"), player.be_the_model)
        hint = gettext("For a key of your own, see give_key in the lesson “Start here”.")
        self._question = ui.HTML()
        yes = controls.button(Phrase("Yes, download it"), self._download)
        no = controls.button(Phrase("Not now"), self._cancel)
        # The question has a row of its own, so a double click on the offer cannot answer it.
        self._confirmation = ui.HBox([self._question, yes, no], layout=WRAPPING_ROW)
        self._other_models = ui.HBox([be_the_model, ui.HTML(muted(hint))], layout=WRAPPING_ROW)
        choices = ui.HBox([self._go_on, self._other_models], layout=WRAPPING_ROW)
        self.widget = ui.VBox([choices, self._confirmation])

    def draw(self) -> None:
        offer = self._offer = self._player.offer
        if not (offer and offer.fetch):
            self._is_asking = False
        self._go_on.description = offer.label if offer else ""
        self._question.value = escape(offer.question) if offer else ""
        show_if(self._is_asking, self._confirmation)
        show_if(offer and not offer.budget, self._other_models)
        show_if(offer, self.widget)

    def _take_offer(self) -> None:
        if self._offer and self._offer.fetch:
            self._is_asking = True
        elif self._offer:
            self._player.take_offer(self._offer)

    def _download(self) -> None:
        if self._offer and self._is_asking:
            self._is_asking = False
            self._player.take_offer(self._offer)

    def _cancel(self) -> None:
        self._is_asking = False
