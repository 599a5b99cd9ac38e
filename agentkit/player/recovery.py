"""What to offer a person whose run has failed for want of a reply."""

from collections.abc import Callable
from typing import NamedTuple

from agentkit.core import Model
from agentkit.host.language import gettext, translate
from agentkit.models import Local
from agentkit.models.local.progress import Progress
from agentkit.models.remote.failures import host_of
from agentkit.run import Run
from agentkit.settings import Endpoint, Settings
from agentkit.views.advice import NEEDS_A_MODEL


class Offer(NamedTuple):
    label: str
    model: Model | str | None  # to pass to `run.resume`
    fetch: Callable[[Progress], object] | None = None  # to call first


def model_at(endpoint: Endpoint) -> str:
    return f"{endpoint.model or gettext('the model')} ({host_of(endpoint)})"


def live_offer(run: Run) -> Offer | None:
    """The label says what it costs, so that taking the offer is consent."""
    if run.stop_reason in ("model_error", "interrupted"):
        return Offer(gettext("Try again"), None)
    if run.stop_reason not in NEEDS_A_MODEL:
        return None
    if (endpoint := Settings().endpoint) and run.stop_reason == "no_recording":
        return Offer(gettext("Go on live with {model}", model=model_at(endpoint)), "remote")
    weights = Local().weights
    if (size := weights.download_size) == "nothing":
        return Offer(gettext("Go on live with {model}", model=weights.label), "local")
    label = gettext(
        "Download {model} ({size}) and go on", model=weights.label, size=translate(gettext(size))
    )
    return Offer(label, "local", weights.fetch)
