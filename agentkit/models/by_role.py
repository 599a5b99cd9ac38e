"""A model for each agent of a team, or for each role in a pattern."""

from collections.abc import Mapping

from agentkit.core import Ask, Model, Reply
from agentkit.core.model import OnToken
from agentkit.models.choose import choose_model
from agentkit.models.recorded import Recorded
from agentkit.models.wrapper import unwrapped
from agentkit.settings import Settings


class ByRole:
    """A model that passes each request on to another model, according to the request's purpose.

    `roles` maps an agent's name, or a purpose such as "planner", to a model or a model's name.
    It is not an option of a pattern, because options are saved with a run, and a saved run must
    never decide which provider is paid.
    """

    def __init__(self, roles: Mapping[str, Model | str], others: Model | str | None = None) -> None:
        settings = Settings()
        self.roles = {role: choose_model(model, settings) for role, model in roles.items()}
        self.others = choose_model(others, settings)

    @property
    def live(self) -> bool:
        return any(model.live for model in [self.others, *self.roles.values()])

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        return self.roles.get(request.purpose, self.others)(request, on_token)


def plays_recordings(model: Model) -> bool:
    """Say whether any replies are recorded ones, so that tools must give the same results."""
    model = unwrapped(model)
    if isinstance(model, ByRole):
        return any(map(plays_recordings, [model.others, *model.roles.values()]))
    return isinstance(model, Recorded)
