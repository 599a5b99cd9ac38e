"""Students share one live model. They take turns at it, and each has only so many calls."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Condition

from agentkit.core import Ask, Model, ModelError, Reply
from agentkit.core.model import OnToken
from agentkit.models import Local, Remote
from agentkit.settings import Settings

USUAL_CAP = 40
REMOTE_CALLS_AT_ONCE = 4  # the local model takes one call at a time
USED_UP = "You have used all your live calls. The examples still play, and you can be the model."
NO_REPLY = "The class's model gave no reply. Try again, or tell your teacher."
NO_MODEL = "This class has no live model. The examples still play, and you can be the model."


class ModelQueue:
    def __init__(self, cap: int, on_change: Callable[[], None]) -> None:
        self.cap, self._on_change = cap, on_change
        self.calls_used = Counter["Student"]()
        self.calls_before_renewal = 0  # calls, up to the latest renewal
        self.problem = ""  # the model's latest failure, for the teacher alone
        self._waiting: list[Ticket] = []
        self._running: list[Ticket] = []
        self._served_at: dict[Student, int] = {}
        self._clock = 0
        self._lock = Condition()

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def calls_made(self) -> int:
        return self.calls_before_renewal + sum(list(self.calls_used.values()))

    def renew(self) -> None:
        with self._lock:
            self.calls_before_renewal, self.problem = self.calls_made, ""
            self.calls_used.clear()

    def calls_left(self, student: "Student") -> int:
        return max(0, self.cap - self.calls_used[student])

    def ahead_of(self, student: "Student") -> int | None:
        """How many calls come before this student's next. None if they are not waiting."""
        with self._lock:
            students = [ticket.student for ticket in self._in_order()]
            return len(self._running) + students.index(student) if student in students else None

    def ask(self, student: "Student", request: Ask, on_token: OnToken) -> Reply | None:
        model, at_once = class_model()
        if not model:
            raise ModelError(NO_MODEL, "no_recording")
        written = []

        def note(text: str) -> None:
            written.append(text)
            on_token(text)

        with self._turn(student, at_once, on_token):
            try:
                return model(request, note)
            except ModelError as error:
                if error.stop_reason == "interrupted":
                    raise
                self.problem = str(error)  # it may name the teacher's address, settings or files
                self.calls_used[student] -= not any(
                    written
                )  # a call that cost nothing does not count
                raise ModelError(NO_REPLY) from None

    @contextmanager
    def _turn(self, student: "Student", at_once: int, on_token: OnToken) -> Iterator[None]:
        ticket = Ticket(student)
        with self._lock:
            self._waiting.append(ticket)
        try:
            self._on_change()
            while not self._admit(ticket, at_once):
                on_token("")  # which raises if they have pressed Stop
            self._on_change()
            yield
        finally:
            with self._lock:
                (self._running if ticket in self._running else self._waiting).remove(ticket)
                self._lock.notify_all()
            self._on_change()

    def _admit(self, ticket: "Ticket", at_once: int) -> bool:
        with self._lock:
            if not self.calls_left(ticket.student):
                raise ModelError(USED_UP, "no_recording")
            if len(self._running) >= at_once or self._in_order()[0] is not ticket:
                self._lock.wait(0.2)
                return False
            self._waiting.remove(ticket)
            self._running.append(ticket)
            self._clock += 1
            self._served_at[ticket.student] = self._clock
            self.calls_used[ticket.student] += 1
            self._lock.notify_all()
            return True

    def _in_order(self) -> list["Ticket"]:
        """Whoever was served longest ago goes first, however many branches their run has."""
        return sorted(self._waiting, key=lambda ticket: self._served_at.get(ticket.student, 0))


@dataclass(eq=False)
class Student:
    """A student's place in the class. To their runs, it is the live model."""

    model_queue: ModelQueue = field(repr=False)
    live: bool = True
    number: int = 0
    name: str = ""  # as the student typed it
    is_alone: bool = False  # on a run of their own, and not following
    is_stuck: bool = False  # by their own word

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        return self.model_queue.ask(self, request, on_token)


@dataclass(eq=False)
class Ticket:
    student: Student


def class_model() -> tuple[Model | None, int]:
    """The model in the teacher's settings, and how many calls it takes at once."""
    settings = Settings()
    choice = settings.get("AGENTKIT_MODEL", "auto").lower()
    if choice in ("auto", "remote") and settings.endpoint:
        return Remote(settings=settings), REMOTE_CALLS_AT_ONCE
    local = Local(settings=settings)  # a student must not start a download
    is_there = choice in ("auto", "local") and local.weights.download_size == "nothing"
    return (local if is_there else None), 1
