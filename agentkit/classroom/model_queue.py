"""The students share one live model. They take turns, and their calls are limited."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Condition
from weakref import WeakKeyDictionary

from agentkit.core import Ask, Model, ModelError, Phrase, Reply
from agentkit.core.model import OnToken
from agentkit.core.phrase import message_of
from agentkit.models import Local, Remote
from agentkit.settings import Settings, SettingsError

DEFAULT_CAP = 40  # live calls for each student
DEFAULT_TOTAL_CAP = 2000  # for all of them together, however many join
REMOTE_CALLS_AT_ONCE = 4  # the local model takes one call at a time
# These stay in a run's trace, so they say what happened. The page says how things stand now.
NO_CALLS_LEFT = Phrase("The model was not asked, because no live calls were left at the time.")
NO_MODEL = Phrase("The model was not asked, because there was no live model at the time.")
NO_REPLY = Phrase("The shared model gave no reply. You can try again.")


class QueuedModel:
    """The model of one student's runs. Each of its calls waits for a turn in the queue."""

    live = True

    def __init__(self, queue: "ModelQueue") -> None:
        self._queue = queue

    def __call__(self, request: Ask, on_token: OnToken) -> Reply | None:
        return self._queue.ask(self, request, on_token)

    @property
    def calls_used(self) -> int:
        return self._queue.calls_used.get(self, 0)

    @property
    def calls_left(self) -> int:
        return max(0, min(self._queue.cap - self.calls_used, self._queue.total_left))

    @property
    def calls_ahead(self) -> int | None:
        """The number of calls before this student's next one, or None if they are not waiting."""
        return self._queue.calls_ahead_of(self)


@dataclass(eq=False)
class Ticket:
    """One call's place in the queue. A run with parallel branches holds several."""

    caller: QueuedModel


class ModelQueue:
    def __init__(self, cap: int, total_cap: int = DEFAULT_TOTAL_CAP) -> None:
        """Allow each caller `cap` calls, and all the callers together `total_cap`."""
        self.cap = cap
        self.total_cap = total_cap
        self.on_change: Callable[[], None] = lambda: None
        self.on_count: Callable[[], None] = lambda: None  # called before a counted call is made
        # These count from the latest renewal. A caller who has gone still counts in the total.
        self.calls_used = WeakKeyDictionary[QueuedModel, int]()
        self.total_used = 0
        self.calls_before_renewal = 0
        self.has_model = True  # as `check_model` last found
        self.problem = ""  # the model's latest failure, which only the teacher sees
        self._model_settings: object = None
        self._waiting: list[Ticket] = []
        self._running: list[Ticket] = []
        self._turns_given = 0
        self._last_turn = WeakKeyDictionary[QueuedModel, int]()
        self._lock = Condition()

    @property
    def calls_waiting(self) -> int:
        return len(self._waiting)

    @property
    def calls_made(self) -> int:
        return self.calls_before_renewal + self.total_used

    @property
    def total_left(self) -> int:
        return max(0, self.total_cap - self.total_used)

    def renew(self) -> None:
        """Give every student, and the class as a whole, the full number of calls again."""
        with self._lock:
            self.calls_before_renewal = self.calls_made
            self.calls_used.clear()
            self.total_used = 0

    def check_model(self) -> Model | None:
        """Return the class's model. A failure is forgotten once the settings name another."""
        try:
            model = class_model()
        except (SettingsError, ModelError) as error:  # a student must not read the settings' fault
            self._model_settings = None
            self.problem = message_of(error)
            self.has_model = False
            return None
        settings = model.endpoint if isinstance(model, Remote) else type(model)
        if settings != self._model_settings:
            self._model_settings = settings
            self.problem = ""
        self.has_model = model is not None
        return model

    def calls_ahead_of(self, caller: QueuedModel) -> int | None:
        with self._lock:
            callers = [ticket.caller for ticket in self._waiting_in_order()]
            if caller not in callers:
                return None
            return len(self._running) + callers.index(caller)

    def ask(
        self,
        caller: QueuedModel,
        request: Ask,
        on_token: OnToken,
        while_waiting: OnToken | None = None,
    ) -> Reply | None:
        """Wait for a turn, and then pass the request to the class's model.

        Until the turn comes, `while_waiting` is called in place of `on_token`, if it is given.
        """
        model = self.check_model()
        if not model:
            raise ModelError(NO_MODEL, "no_recording")
        calls_at_once = REMOTE_CALLS_AT_ONCE if isinstance(model, Remote) else 1
        tokens = []

        def pass_on(token: str) -> None:
            tokens.append(token)
            on_token(token)

        with self._turn(caller, calls_at_once, while_waiting or on_token):
            try:
                reply = model(request, pass_on)
            except ModelError as error:
                if error.stop_reason == "interrupted":
                    raise
                # The error may name the teacher's address, settings or files.
                self.problem = message_of(error)
                if not any(tokens):  # a call that cost nothing does not count
                    self._refund(caller)
                raise ModelError(NO_REPLY) from None
            self.problem = ""
            return reply

    def _refund(self, caller: QueuedModel) -> None:
        with self._lock:
            if caller.calls_used:
                self.calls_used[caller] -= 1
                self.total_used -= 1
            else:  # the calls were renewed while this one was under way
                self.calls_before_renewal -= 1
        self.on_count()

    @contextmanager
    def _turn(self, caller: QueuedModel, calls_at_once: int, on_token: OnToken) -> Iterator[None]:
        ticket = Ticket(caller)
        with self._lock:
            self._waiting.append(ticket)
        try:
            self.on_change()
            while not self._try_to_admit(ticket, calls_at_once):
                on_token("")  # this raises if the student has pressed Stop
            self.on_count()
            self.on_change()
            yield
        finally:
            with self._lock:
                if ticket in self._running:
                    self._running.remove(ticket)
                else:
                    self._waiting.remove(ticket)
                self._lock.notify_all()
            self.on_change()

    def _try_to_admit(self, ticket: Ticket, calls_at_once: int) -> bool:
        """Start the ticket's turn if it is next. Otherwise wait a moment and return False."""
        with self._lock:
            if not ticket.caller.calls_left:
                raise ModelError(NO_CALLS_LEFT, "no_recording")
            if len(self._running) >= calls_at_once or self._waiting_in_order()[0] is not ticket:
                self._lock.wait(0.2)
                return False
            self._waiting.remove(ticket)
            self._running.append(ticket)
            self._turns_given += 1
            self._last_turn[ticket.caller] = self._turns_given
            self.calls_used[ticket.caller] = ticket.caller.calls_used + 1
            self.total_used += 1
            self._lock.notify_all()
            return True

    def _waiting_in_order(self) -> list[Ticket]:
        """Put first the student who was served longest ago, however many calls others have."""
        return sorted(self._waiting, key=lambda ticket: self._last_turn.get(ticket.caller, 0))


def class_model() -> Model | None:
    """Return the live model in the teacher's settings, if there is one that is ready for use."""
    settings = Settings()
    choice = settings.get("AGENTKIT_MODEL", "auto").lower()
    if choice in ("auto", "remote") and settings.endpoint:
        return Remote(settings=settings)
    if choice in ("auto", "local"):
        local = Local(settings=settings)
        if not local.weights.needs_download:  # a student must not start a download
            return local
    return None
