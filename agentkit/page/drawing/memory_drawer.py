"""Where a visitor reads what is remembered of them, and deletes it."""

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.views.markup import muted, verbatim


def add(screen: Screen) -> None:
    def pick_fact(visit: Visit, id: str) -> None:
        visit.drafts.set("fact", id)

    def forget_fact(visit: Visit, id: str) -> None:
        if id in [known for _, known in _facts(visit)]:  # a second press finds it gone
            visit.preferences.memory.stored.forget(id)

    def forget_all_facts(visit: Visit) -> None:
        visit.preferences.memory.stored.forget_all()

    def choices(visit: Visit) -> Json:
        facts = _facts(visit)
        chosen = next((id for _, id in facts if id == visit.drafts["fact"]), None)
        return {"choices": facts, "value": chosen}

    screen.hint(
        "What the tool remember has kept for this browser, on the computer that serves the page."
    )
    screen.html("facts", _listed)
    with screen.visible_when(_facts, gr.Column()):
        fact = screen.dropdown("A fact", pick_fact, choices)
        screen.button("Forget this fact", forget_fact, fact)
        screen.confirm_button("Forget everything", forget_all_facts)


def _facts(visit: Visit) -> list[tuple[str, str]]:
    facts = visit.preferences.memory.stored.facts()
    return [(fact.text, fact.id) for fact in facts]


def _listed(visit: Visit) -> str:
    lines = [verbatim(f"• {text}") for text, _ in _facts(visit)]
    return "".join(lines) or muted(gettext("Nothing is remembered yet."))
