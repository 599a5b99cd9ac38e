"""The Settings drawer: the model, tools, limits and system prompt, and the owner's endpoint."""

from functools import partial

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext, translate
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.preferences import MODEL_LABELS
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.views.markup import muted

EXAMPLE_ADDRESS = "https://api.deepseek.com"


def add(screen: Screen, visits: Visits) -> None:
    endpoint = gr.Column(elem_id="endpoint")
    with screen.visible_when(lambda visit: visit.is_owner and not visit.is_watching, endpoint):
        _add_endpoint(screen, visits)
    screen.textbox("breakpoint", Phrase("Stop at"), _breakpoint_hint, max_lines=1)
    with screen.visible_when(lambda visit: not visit.is_watching, gr.Column()):
        screen.hint(Phrase("These are yours alone. They hold from the next run on: press Reset."))
        screen.dropdown(Phrase("Model"), pick_model, _models)
        screen.html("automatic", lambda visit: muted(visit.preferences.describe_automatic()))
        tools = screen.show(gr.CheckboxGroup([], interactive=True, elem_id="tools"), _tools)
        screen.on(tools.input, pick_tools, tools)
        screen.html("tools-hint", _own_tools_hint)
        with gr.Row():
            for name in visits.menu.limits:
                label = Phrase("{name}", name=name)  # a parameter's name is not translated
                screen.textbox(name, label, partial(_limit, name), min_width=130, max_lines=1)
        screen.textbox(
            "system_prompt", Phrase("System prompt, added to the pattern's own"), lines=2
        )


def pick_model(visit: Visit, name: str) -> None:
    if name not in visit.preferences.models:
        raise ValueError(Phrase("That model is not on offer here."))
    visit.preferences.model = name


def pick_tools(visit: Visit, names: list[str]) -> None:
    visit.preferences.tools = [name for name in visit.preferences.offered_tools if name in names]


def _add_endpoint(screen: Screen, visits: Visits) -> None:
    def use_endpoint(visit: Visit, address: str, name: str, key: str) -> None:
        if not visit.is_owner:
            raise ValueError(Phrase("Only the page's owner can choose an endpoint."))
        old_key = visit.preferences.key
        visit.preferences.use_endpoint(address, name, key)
        visit.drafts.fill("key", "")
        visits.release_key(old_key)

    def forget_endpoint(visit: Visit) -> None:
        old_key = visit.preferences.key
        visit.workspace.forget(visit.preferences.own_models)
        visit.preferences.forget_endpoint()
        visit.drafts.fill("key", "")
        visits.release_key(old_key)

    def key_box(visit: Visit) -> Json:
        if visit.preferences.key:
            hint = gettext("A key is set")
        else:
            hint = gettext("Kept in memory, for this tab")
        return {"label": gettext("API key"), "value": visit.drafts.of("key"), "placeholder": hint}

    def forget_button(visit: Visit) -> Json:
        return {"visible": bool(visit.preferences.own_model)}

    with gr.Row():
        address = screen.textbox(
            "address", Phrase("Endpoint's address"), placeholder=EXAMPLE_ADDRESS, max_lines=1
        )
        name = screen.textbox("model_name", Phrase("Model's name"), max_lines=1)
    # This is no `screen.textbox`, so the key is sent only with the button and is never sent back.
    key = gr.Textbox(
        type="password",
        interactive=True,
        html_attributes=gr.InputHTMLAttributes(autocomplete="off"),
    )
    screen.show(key, key_box)
    with gr.Row():
        screen.button(
            Phrase("Use this endpoint"), use_endpoint, address, name, key, variant="primary"
        )
        screen.button(Phrase("Forget it"), forget_endpoint, draw=forget_button)


def _breakpoint_hint(visit: Visit) -> Json:
    return {"placeholder": gettext("Stop at: tool:NAME, error, or text")}


def _models(visit: Visit) -> Json:
    choices = [(translate(MODEL_LABELS[name]), name) for name in visit.preferences.models]
    return {"choices": choices, "value": visit.preferences.model}


def _tools(visit: Visit) -> Json:
    choices = [(name, name) for name in visit.preferences.offered_tools]
    chosen = visit.preferences.tool_names(visit.entry, visit.task)
    return {"label": gettext("Tools"), "choices": choices, "value": chosen}


def _own_tools_hint(visit: Visit) -> str:
    """Explain why the owner's tools are not ticked while an example is chosen."""
    preferences = visit.preferences
    ticked = preferences.tool_names(visit.entry, visit.task)
    on_offer = [name for name in visit.menu.own_tools if name in preferences.offered_tools]
    unticked = [name for name in on_offer if name not in ticked]
    if not unticked or preferences.tools is not None:
        return ""
    hint = gettext(
        "An example keeps its own tools. A task that you type also gets: {tools}",
        tools=", ".join(unticked),
    )
    return muted(hint)


def _limit(name: str, visit: Visit) -> Json:
    limits = visit.entry.limits
    return {"visible": name in limits, "placeholder": str(limits.get(name, ""))}
