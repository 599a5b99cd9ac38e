"""The Memory drawer, where visitors read what is remembered about them, and delete it."""

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext
from agentkit.page.drawing.careful_buttons import confirm_button
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.views.markup import muted, verbatim


def add(screen: Screen) -> None:
    screen.html("about-memory", _about)
    screen.html("facts", _fact_list)
    with screen.visible_when(_facts, gr.Column()):
        fact = screen.dropdown(Phrase("A fact"), pick_fact, _fact_choices)
        screen.button(Phrase("Forget this fact"), forget_fact, fact)
        confirm_button(screen, Phrase("Forget everything"), forget_all_facts)


def pick_fact(visit: Visit, id: str) -> None:
    visit.drafts.set("fact", id)


def forget_fact(visit: Visit, id: str) -> None:
    if id in _facts(visit):  # a second press finds it gone
        visit.preferences.memory.stored.forget(id)


def forget_all_facts(visit: Visit) -> None:
    visit.preferences.memory.stored.forget_all()


def _about(visit: Visit) -> str:
    if visit.demo:
        return muted(gettext("What the tool remember has kept. It goes when you close this tab."))
    about = gettext(
        "What the tool remember has kept for this browser, on the computer that serves the page."
    )
    return muted(about)


def _facts(visit: Visit) -> dict[str, str]:
    """Return the text of each fact, by its id."""
    return {fact.id: fact.text for fact in visit.preferences.memory.stored.facts()}


def _fact_choices(visit: Visit) -> Json:
    facts = _facts(visit)
    chosen = visit.drafts["fact"]
    choices = [(text, id) for id, text in facts.items()]
    return {"choices": choices, "value": chosen if chosen in facts else None}


def _fact_list(visit: Visit) -> str:
    lines = [verbatim(f"• {text}") for text in _facts(visit).values()]
    return "".join(lines) or muted(gettext("Nothing is remembered yet."))
