"""What makes the trials of one case differ.

At temperature 0 a model gives the same reply every time, and a recording is looked up by its
request. So each trial sends its requests with a temperature and with sample numbers of its own.
The messages are not changed, and each reply's `sent` holds the settings that the model got.
"""

from dataclasses import dataclass, replace

from agentkit.core import Ask, Model, Reply
from agentkit.core.model import OnToken
from agentkit.models import Auto, Local, Remote
from agentkit.models.wrapper import ModelWrapper, unwrapped
from agentkit.storage.replies import digest

DEFAULT_TEMPERATURE = 0.7
MAX_SEED = 2**31


@dataclass(eq=False)
class Sampled(ModelWrapper):
    """A model as one trial sees it."""

    trial: int
    temperature: float

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        # The local model takes `sample` as its seed. If the seed were only the trial's number,
        # all the requests of a trial would be answered with the same random numbers.
        sample = int(digest([self.trial, request.fingerprint]), 16) % MAX_SEED
        # A temperature that the pattern chose itself is a part of what is being measured.
        temperature = self.temperature if request.temperature is None else request.temperature
        return self.inner(replace(request, temperature=temperature, sample=sample), on_token)


def temperature_for_trials(model: Model) -> float:
    """Return the model's own temperature if it has one above 0, and otherwise the default."""
    match unwrapped(model):
        case Remote(options={"temperature": own}) | Local(temperature=own):
            return float(own or DEFAULT_TEMPERATURE)
        case Auto(local=local):
            return temperature_for_trials(local)
    return DEFAULT_TEMPERATURE
