"""One visitor's state: what they chose, and the run that came of it."""

from dataclasses import dataclass

from agentkit.core import Model, Tool
from agentkit.examples import examples_of, find_example
from agentkit.models import Local
from agentkit.models.remote.failures import host_of
from agentkit.player import Player
from agentkit.run import Run
from agentkit.settings import Settings
from agentkit.toolsets import LESSON_TOOLS, tools_named

MODELS = [
    ("Automatic", "auto"),
    ("Recordings only", "recorded"),
    ("Local model", "local"),
    ("Endpoint in .env", "remote"),
    ("You be the model", "you"),
]


@dataclass
class Visit:
    player: Player | None = None
    choices: tuple[str, str, str] = ("", "", "")
    problem: str = ""  # why no run could be started

    def start(self, pattern: str, task: str, model: str, tools: list[Tool]) -> Player | None:
        """The run for these choices: the one under way, unless they have changed."""
        if not self.player or self.choices != (pattern, task.strip(), model):
            self.player, self.choices, self.problem = None, (pattern, task.strip(), model), ""
            try:
                self.player = Player(_new_run(pattern, task.strip(), model, tools))
            except ValueError as error:
                self.problem = str(error)
        return self.player


def _new_run(pattern: str, task: str, model: str, tools: list[Tool]) -> Run:
    # On the page, consent to a download is a button that names its size.
    chosen: Model | str = Local() if model == "local" else model
    if example := find_example(pattern, task):  # a key costs nothing until the person goes live
        return example.start("recorded" if model == "auto" else chosen)
    # A question of one's own can use the same special tools as the pattern's examples.
    special = [name for e in examples_of(pattern) for name in e.tools if name not in LESSON_TOOLS]
    return Run(pattern, task, tools_named(special) if special else tools, chosen)


def default_model() -> str:
    name = Settings().get("AGENTKIT_MODEL", "auto").lower()
    return name if name in dict(MODELS).values() else "auto"


def automatic_means() -> str:
    endpoint = Settings().endpoint
    own = f"{endpoint.model} at {host_of(endpoint)}" if endpoint else "the local model"
    return f"Automatic: recordings for the examples, {own} for your own questions."
