"""What a pattern can tell its viewer. Each note that it yields becomes an event of that kind."""

from dataclasses import dataclass, field

from agentkit.core.model import Reply
from agentkit.core.tool import Json


@dataclass
class Note:
    """Subclass this, with fields that JSON can hold, to show something new."""

    # The reply that it came from. By default, the latest one in its branch...
    reply: Reply | None = field(default=None, kw_only=True, repr=False)

    @property
    def from_model(self) -> bool:
        """...unless a `by` field says that somebody else wrote it."""
        return bool(getattr(self, "by", "model") == "model")

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    def fields(self) -> Json:
        return {name: value for name, value in vars(self).items() if name != "reply"}

    @property
    def is_empty(self) -> bool:
        """An empty note is not worth a pause, so a pattern may yield one without checking."""
        return self.fields() == {"text": ""}


@dataclass
class Thought(Note):
    """Why the model does what it does next."""

    text: str


@dataclass
class Text(Note):
    """What a model says beside its tool calls."""

    text: str


@dataclass
class Repair(Note):
    """What had to be mended or discarded before a reply could be used."""

    text: str


@dataclass
class Observation(Note):
    """Feedback for the model that comes from the pattern, where no tool was run."""

    text: str
    tool: str = ""
    error: bool = True
    seconds: float = 0.0
    by: str = "agentkit"


@dataclass
class Plan(Note):
    """The plan as it stands. Each step has `text`, `order` and `status`."""

    steps: list[Json]
    text: str = ""  # what has just changed
    replans: int = 0
    is_progress: bool = False  # the steps are the same, and only a status is new


@dataclass
class Critique(Note):
    """A critic's verdict, and its feedback."""

    passed: bool
    text: str
    by: str = "model"


@dataclass
class Retry(Note):
    """This branch starts its work again, so a tool that it has used may be used twice."""

    text: str
    by: str = "agentkit"


@dataclass
class Answer(Note):
    """A pattern returns this, or plain text when it simply finished."""

    text: str
    stop_reason: str = "finished"

    def __str__(self) -> str:
        return self.text


@dataclass
class Notice(Answer):
    """An answer in the pattern's own words, which must not be shown as the model's."""

    by: str = "agentkit"

    @property
    def kind(self) -> str:
        return "answer"
