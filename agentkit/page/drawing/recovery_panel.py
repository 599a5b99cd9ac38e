"""The panel for a run that has no model, or no budget, to go on with."""

import gradio as gr

from agentkit.core import Json, Phrase
from agentkit.host.language import gettext, translate
from agentkit.models.usage import OVER_BUDGET
from agentkit.page.drawing.panels import asking_run, panel, run_on_show
from agentkit.page.drawing.screen import Screen
from agentkit.page.state.visit import Visit
from agentkit.player.recovery import Offer
from agentkit.run import Run
from agentkit.views.advice import NEEDS_A_MODEL
from agentkit.views.markup import escape


def add(screen: Screen) -> None:
    with panel(screen, "ways-on", can_be_resumed):
        with screen.visible_when(_download_question, gr.Column(visible=False)):
            screen.html("download", lambda visit: escape(_download_question(visit)))
            with gr.Row():
                screen.button(Phrase("Yes, download it"), download, about=_what_is_offered)
                screen.button(Phrase("Not now"), cancel_download, variant="primary")
        with screen.visible_when(lambda visit: not _download_question(visit), gr.Row()):
            screen.button(
                Phrase("Try again"),
                take_offer,
                draw=_offer_button,
                about=_what_is_offered,
                variant="primary",
            )
            screen.button(
                Phrase("Write the reply myself"),
                write_the_reply,
                draw=lambda visit: {"visible": not _is_over_budget(visit)},
                about=run_on_show,
            )
            screen.button(Phrase("Give a key"), give_a_key, draw=_key_button)


def can_be_resumed(run: Run) -> bool:
    return run.stop_reason in (*NEEDS_A_MODEL, *OVER_BUDGET, "model_error")


def take_offer(visit: Visit) -> None:
    """Go on with the model on offer. If it must be downloaded, only ask whether to do that."""
    visit.close_forms()
    offer = _offer(visit)
    if offer and offer.fetch:
        visit.to_confirm = download.__name__
    elif offer and visit.player:
        visit.player.take_offer(offer)


def download(visit: Visit) -> None:
    offer = _offer(visit)
    if _download_question(visit) and offer and visit.player:
        visit.player.take_offer(offer)
    visit.to_confirm = ""


def cancel_download(visit: Visit) -> None:
    visit.to_confirm = ""


def write_the_reply(visit: Visit) -> None:
    visit.close_forms()
    if visit.player:
        visit.player.be_the_model()


def give_a_key(visit: Visit) -> None:
    visit.drawer = "settings"


def _offer(visit: Visit) -> Offer | None:
    run = asking_run(visit)
    is_downloading = visit.player and visit.player.progress.downloaded
    return visit.preferences.offer(run) if run and not is_downloading else None


def _what_is_offered(visit: Visit) -> object:
    """Identify the offer and the failure, so that one press cannot answer a later failure."""
    run, offer = asking_run(visit), _offer(visit)
    return run_on_show(visit), run and len(run.events), offer and offer.label


def _download_question(visit: Visit) -> str:
    offer = _offer(visit) if visit.to_confirm == download.__name__ else None
    return offer.question if offer else ""


def _offer_button(visit: Visit) -> Json:
    offer = _offer(visit)
    return {"value": translate(offer.label) if offer else "", "visible": bool(offer)}


def _key_button(visit: Visit) -> Json:
    has_endpoint = visit.preferences.own_model is not None
    label = gettext("Change the endpoint") if has_endpoint else gettext("Give a key")
    is_shown = visit.is_owner and not visit.is_watching and not _is_over_budget(visit)
    return {"value": label, "visible": is_shown}


def _is_over_budget(visit: Visit) -> bool:
    run = asking_run(visit)
    return bool(run and run.stop_reason in OVER_BUDGET)
