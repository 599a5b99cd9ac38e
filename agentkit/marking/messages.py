"""What a worker sends to the marker. A student's code can send anything, so it is validated."""

from pydantic import BaseModel, NonNegativeInt

from agentkit.core import Json, Phrase
from agentkit.marking.records import ExerciseScheme, PartResult, Words
from agentkit.views.markup import printable, shorten

MARKER = "agentkit: "  # Each message is a line that begins with this. Other lines are Deno's own.
AS_IN_A_BROWSER = Phrase("The sandbox has the limits of a browser. {cause}")


class Obstacle(BaseModel, frozen=True):
    """Something that the notebook needed, and did not get while it was marked."""

    cause: Words
    is_a_file: bool = False


class Message(BaseModel):
    statement: int = 0  # If it is set, that statement of a cell begins, and the reply follows.
    error: Words | None = None
    obstacles: list[Obstacle] = []
    scheme: list[ExerciseScheme] = []
    part: PartResult | None = None
    defined_in: list[int] = []  # the cell of each definition of an exercise
    used: NonNegativeInt = 0  # the position among those of the one that was checked


def as_words(message: str, max_length: int = 2000) -> Json:
    """Translate a message in the worker, since only it has loaded the course's catalogue."""
    texts = Words.of(message).model_dump()
    return {language: printable(shorten(text, max_length)) for language, text in texts.items()}
