"""A model that passes its requests on to another model."""

from dataclasses import dataclass

from agentkit.core import Ask, Model, Reply
from agentkit.core.model import OnToken


@dataclass(eq=False)
class ModelWrapper:
    """A subclass overrides `__call__`, to change a request or to send it somewhere else."""

    inner: Model

    @property
    def live(self) -> bool:
        return self.inner.live

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        return self.inner(request, on_token)


def unwrapped(model: Model) -> Model:
    """Return the model that is inside any wrappers."""
    while isinstance(model, ModelWrapper):
        model = model.inner
    return model
