"""The settings: model, tools, limits, system prompt, and for the page's owner an endpoint."""

from functools import partial

import gradio as gr

from agentkit.core import Json
from agentkit.host.language import gettext
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.preferences import MODELS
from agentkit.page.state.visit import Visit
from agentkit.page.state.visits import Visits
from agentkit.views.markup import muted


def add(screen: Screen, visits: Visits) -> None:
    with screen.visible_when(
        lambda visit: not (visit.student or visit.is_watching), gr.Column(elem_id="endpoint")
    ):
        _add_endpoint(screen, visits)
    screen.textbox("breakpoint", "Stop at", _breakpoint, max_lines=1)
    with screen.visible_when(lambda visit: not visit.is_watching, gr.Column()):
        screen.hint("These are yours alone. They hold from the next run on: press Reset.")
        screen.dropdown("Model", pick_model, _models)
        screen.html("automatic", lambda visit: muted(visit.preferences.describe_automatic()))
        tools = screen.show(gr.CheckboxGroup([], interactive=True, elem_id="tools"), _tools)
        screen.on(tools.input, pick_tools, tools)
        with gr.Row():
            for name in visits.menu.limits:
                screen.textbox(name, name, partial(_limit, name), min_width=130, max_lines=1)
        screen.textbox("system_prompt", "System prompt, added to the pattern's own", lines=2)


def pick_model(visit: Visit, name: str) -> None:
    if name not in visit.preferences.models:
        raise ValueError(gettext("That model is not on offer here."))
    visit.preferences.model = name


def pick_tools(visit: Visit, names: list[str]) -> None:
    visit.preferences.tools = [name for name in visit.preferences.offered_tools if name in names]


def _add_endpoint(screen: Screen, visits: Visits) -> None:
    def use_endpoint(visit: Visit, address: str, name: str, key: str) -> None:
        if visit.student:
            raise ValueError(gettext("Only the teacher can choose an endpoint."))
        old_key = visit.preferences.key
        visit.preferences.use_endpoint(address, name, key)
        visit.drafts.fill("key", "")
        visits.release_key(old_key)

    def forget_endpoint(visit: Visit) -> None:
        key, preferences = visit.preferences.key, visit.preferences
        visit.workspace.forget(preferences.own_models)
        preferences.own_model, preferences.own_models, preferences.model = None, [], "auto"
        visit.drafts.fill("key", "")
        visits.release_key(key)

    def key_box(visit: Visit) -> Json:
        hint = (
            gettext("A key is set")
            if visit.preferences.key
            else gettext("Kept in memory, for this tab")
        )
        return {"label": gettext("API key"), "value": visit.drafts.of("key"), "placeholder": hint}

    example = "https://api.deepseek.com"
    with gr.Row():
        address = screen.textbox("address", "Endpoint's address", placeholder=example, max_lines=1)
        name = screen.textbox("model_name", "Model's name", max_lines=1)
    # Not one of the screen's boxes, so it is sent only with the button and never sent back.
    key = gr.Textbox(
        type="password",
        interactive=True,
        html_attributes=gr.InputHTMLAttributes(autocomplete="off"),
    )
    screen.show(key, key_box)
    with gr.Row():
        screen.button("Use this endpoint", use_endpoint, address, name, key, variant="primary")
        screen.button(
            "Forget it",
            forget_endpoint,
            draw=lambda visit: {"visible": bool(visit.preferences.own_model)},
        )


def _breakpoint(visit: Visit) -> Json:
    return {"placeholder": gettext("Stop at: tool:NAME, error, or text")}


def _models(visit: Visit) -> Json:
    choices = [(gettext(MODELS[name]), name) for name in visit.preferences.models]
    return {"choices": choices, "value": visit.preferences.model}


def _tools(visit: Visit) -> Json:
    choices = [(name, name) for name in visit.preferences.offered_tools]
    chosen = visit.preferences.tool_names(visit.entry, visit.task)
    return {"label": gettext("Tools"), "choices": choices, "value": chosen}


def _limit(name: str, visit: Visit) -> Json:
    limits = visit.entry.limits
    return {"visible": name in limits, "placeholder": str(limits.get(name, ""))}
