"""What to offer a person whose run has failed for want of a reply."""

from typing import NamedTuple

from agentkit.models import Local
from agentkit.models.remote.failures import host_of
from agentkit.run import Run
from agentkit.settings import Settings


class Offer(NamedTuple):
    label: str
    model: str | None  # to pass to `run.resume`


def live_offer(run: Run) -> Offer | None:
    """The label says what it costs, so that taking the offer is consent."""
    if run.stop_reason in ("model_error", "interrupted"):
        return Offer("Try again", None)
    if run.stop_reason not in ("no_recording", "needs_download"):
        return None
    if (endpoint := Settings().endpoint) and run.stop_reason == "no_recording":
        return Offer(
            f"Go on live with {endpoint.model or 'the model'} at {host_of(endpoint)}", "remote"
        )
    weights = Local().weights
    if weights.download_size == "nothing":
        return Offer(f"Go on live with {weights.label}", "local")
    return Offer(f"Download {weights.label} ({weights.download_size}) and go on", "local")
