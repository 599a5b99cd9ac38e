"""What makes the trials of one case differ.

At temperature 0 a model gives the same reply every time, and a recording is looked up by its
request. So each trial sends its requests with a temperature and with sample numbers of its own.
The messages are not changed, and each reply's `sent` holds the settings that the model got.
"""

from dataclasses import dataclass, replace

from agentkit.core import Ask, Model, Phrase, Reply
from agentkit.core.model import OnToken
from agentkit.models import Auto, Local, Remote
from agentkit.models.wrapper import ModelWrapper, unwrapped
from agentkit.storage.replies import digest

DEFAULT_TEMPERATURE = 0.7
MAX_TRIALS = 1000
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


def models_for_trials(model: Model, trials: int, temperature: float | None) -> list[Model]:
    """Return a model for each trial. A single trial with no temperature uses the model as it is."""
    if not (isinstance(trials, int) and 1 <= trials <= MAX_TRIALS):
        raise ValueError(
            Phrase(
                "trials must be a whole number from 1 to {limit}, not {value}.",
                limit=MAX_TRIALS,
                value=repr(trials),
            )
        )
    if temperature is None and trials == 1:
        return [model]
    if temperature is None:
        temperature = _usual_temperature(model)
    if not 0 <= temperature <= 2:
        raise ValueError(
            Phrase("The temperature must be from 0 to 2, not {value}.", value=temperature)
        )
    return [Sampled(model, number, float(temperature)) for number in range(1, trials + 1)]


def _usual_temperature(model: Model) -> float:
    """Return the model's own temperature if it has one above 0, and otherwise the default."""
    match unwrapped(model):
        case Remote(options={"temperature": own}) | Local(temperature=own):
            return float(own or DEFAULT_TEMPERATURE)
        case Auto(local=local):
            return _usual_temperature(local)
    return DEFAULT_TEMPERATURE
