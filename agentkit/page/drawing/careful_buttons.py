"""Buttons that give something up: a run, a memory, or typed text."""

from collections.abc import Callable
from functools import wraps

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.page.drawing.screen import About, Screen
from agentkit.page.state.visit import Visit


def confirm_button(
    screen: Screen,
    label: Phrase,
    action: Callable[[Visit], None],
    about: About = lambda visit: None,
) -> None:
    """Add a button that takes two presses in a row, for an action that cannot be undone."""
    name = action.__name__

    @wraps(action)
    def act_on_second_press(visit: Visit) -> None:
        if visit.to_confirm == name:
            action(visit)
            visit.to_confirm = ""
        else:
            visit.to_confirm = name

    def draw(visit: Visit) -> Json:
        if visit.to_confirm == name:
            return {"value": gettext("This cannot be undone. Press again")}
        return {}

    def meaning(visit: Visit) -> object:
        return visit.to_confirm == name, about(visit)

    screen.button(label, act_on_second_press, draw=draw, about=meaning)


def discard_button(screen: Screen, box: str) -> None:
    """Add a button that gives up the text typed in a box, for the page's suggestion."""

    def discard(visit: Visit) -> None:
        visit.drafts.discard(box)

    def draw(visit: Visit) -> Json:
        if visit.drafts.is_entered(box):
            return {"visible": True}
        label = gettext("Bring back the suggestion")
        return {"visible": visit.drafts.hides_suggestion(box), "value": label}

    discard.__name__ = f"discard_{box}"
    screen.button(Phrase("Discard my text"), discard, draw=draw, size="sm")
