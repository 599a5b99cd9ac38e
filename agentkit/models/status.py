"""Special tokens: a model's reasoning, and what it is busy with, such as reading the prompt."""

from typing import Self

from agentkit.core import Phrase


class Reasoning(str):
    """A token that the provider has marked as reasoning, which is no part of the reply's text."""


class Status(str):
    """An empty token that also says what the model is doing.

    A model calls `on_token("")` while it works, and it may pass one of these instead. As text it
    is still empty, so no code can take it for a part of the reply. Only a view reads its fields.
    """

    message: Phrase
    done: int
    total: int  # 0 if the amount of work is not known

    def __new__(cls, message: Phrase, done: int = 0, total: int = 0) -> Self:
        status = super().__new__(cls, "")
        status.message, status.done, status.total = message, done, total
        return status


LOADING = Status(Phrase("The local model is loading."))
BUSY = Status(Phrase("The local model is finishing another request."))
WRITING = Status(Phrase("The model is writing its reply."))
RETRYING = Status(Phrase("The request has failed, and is being sent again."))


def reading(done: int, total: int) -> Status:
    """Report how many of the prompt's tokens the model has read."""
    if done >= total:
        return WRITING
    message = Phrase(
        "The model is reading its prompt: {done} of {total} tokens.",
        done=f"{done:,}",
        total=f"{total:,}",
    )
    return Status(message, done, total)
