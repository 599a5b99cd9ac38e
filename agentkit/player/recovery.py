"""What to offer a user whose run has stopped because no model replied, or for its budget."""

from collections.abc import Callable
from typing import NamedTuple

from agentkit.core import Model
from agentkit.host.browser import IN_BROWSER
from agentkit.host.language import gettext
from agentkit.models import Local
from agentkit.models.browser.class_model import is_in_class
from agentkit.models.local.progress import Progress
from agentkit.models.remote.failures import host_of
from agentkit.models.usage import OVER_BUDGET
from agentkit.run import Run
from agentkit.run.budget import Budget
from agentkit.settings import Endpoint, Settings
from agentkit.views.advice import NEEDS_A_MODEL


class Offer(NamedTuple):
    """A button that lets a failed run go on."""

    label: str
    model: Model | str | None  # to pass to `run.resume`
    fetch: Callable[[Progress], object] | None = None  # downloads the model first
    question: str = ""  # to ask the user before that download begins
    budget: Budget | None = None  # to pass to `run.resume`


def model_at(endpoint: Endpoint) -> str:
    return f"{endpoint.model or gettext('the model')} ({host_of(endpoint)})"


def live_offer(run: Run) -> Offer | None:
    """Offer a live model, or another try with the same one."""
    if run.recipe.missing:  # it is open for viewing only
        return None
    if run.stop_reason in ("model_error", "interrupted"):
        return Offer(gettext("Try again"), None)
    if run.stop_reason in OVER_BUDGET:
        larger = run.spending.budget.doubled(run.usage)
        return Offer(gettext("Go on with twice the budget"), None, budget=larger)
    if run.stop_reason not in NEEDS_A_MODEL:
        return None
    endpoint = Settings().endpoint
    if endpoint and run.stop_reason == "no_recording":
        return Offer(gettext("Go on live with {model}", model=model_at(endpoint)), "remote")
    if is_in_class():
        return Offer(gettext("Go on live with your teacher's model"), "local")
    if IN_BROWSER:  # until give_key has been run, pressing this explains how to run it
        return Offer(gettext("Go on live with your own key"), "remote")
    weights = Local().weights
    if not weights.needs_download:
        return Offer(gettext("Go on live with {model}", model=weights.label), "local")
    label = gettext(
        "Download {model} ({size}) and go on", model=weights.label, size=weights.download_size
    )
    question = gettext("The download is {size}. Download it now?", size=weights.download_size)
    return Offer(label, "local", weights.fetch, question)
