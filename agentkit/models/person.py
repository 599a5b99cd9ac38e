"""A person plays the model: the run shows each prompt, and waits for `run.reply(text)`."""

from agentkit.core import Ask
from agentkit.core.model import OnToken


class Person:
    live = False

    def __call__(self, request: Ask, on_token: OnToken) -> None:
        return None
