"""A runner whose requests come from another program, and not from a pattern.

Asking the model, logging its reply and replaying a fork are all inherited. What is added here is
to receive the program's requests, and to send each reply back once its cards have been shown.
"""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from inspect import GEN_CLOSED, getgeneratorstate
from queue import SimpleQueue
from typing import Any

from agentkit.core import Event, Model, Phrase, Reply
from agentkit.core.events import WHOLE_RUN, Place
from agentkit.core.log import Log
from agentkit.core.runner import Runner
from agentkit.core.threads import in_background
from agentkit.core.waiting import Wait, Work
from agentkit.tools import Executor, Registry
from agentkit.watch.arrivals import Arrival, PendingRequest, ProgramEnd, RefusedRequest, Remark
from agentkit.watch.conversations import Conversation, Conversations
from agentkit.watch.endings import final_event
from agentkit.watch.wire.common import ApiError


@dataclass(eq=False)
class Turn:
    """One request that the program is waiting to have answered."""

    pending: PendingRequest
    conversation: Conversation
    place: Place  # of its reply in the log
    work: Work[None] | None = None


class Follower(Runner):
    def __init__(
        self,
        log: Log,
        model: Model,
        on_token: Callable[[str, str], None],
        is_stopped: Callable[[], bool],
    ) -> None:
        super().__init__(log, model, Executor(Registry()), on_token)  # the program has the tools
        self.is_stopped = is_stopped
        self.arrivals = SimpleQueue[Arrival]()
        self.turns: list[Turn] = []
        self.ended: ProgramEnd | None = None
        self._conversations = Conversations(log)
        self._next_arrival = in_background(self.arrivals.get)
        self._work = self._follow()

    def answer(self, turn: Turn) -> Work[None]:
        """Get the model's reply, show its cards one by one, and then give it to the program."""
        reply = yield from self._ask(turn.pending.request, turn.place)
        for card in turn.conversation.cards_of(reply, turn.place):
            if not self.log.last(card.place, card.kind):  # after a fork, the log may have it
                yield self.log.add(card)
        self.turns.remove(turn)
        if not turn.pending.reply.done():
            turn.pending.reply.set_result(reply)

    def _follow(self) -> Work[None]:
        """Give each open request a turn, take in the next arrival, and repeat."""
        while not self.ended:
            io: list[Future[Any]] = []
            for turn in list(self.turns):
                while isinstance(signal := self._advance_turn(turn), Event):
                    yield signal
                if signal:
                    io += signal.io
            if self._next_arrival.done():
                for card in self._receive(self._next_arrival.result()):
                    yield self.log.add(card)
            elif self.is_stopped() or (self._waits_for_a_person() and not io):
                yield Wait()
            else:
                yield Wait([*io, self._next_arrival])

    def _waits_for_a_person(self) -> bool:
        return any(turn.place in self.log.questions for turn in self.turns)

    def _is_already_reported(self, errors_before: int) -> bool:
        return False  # each of the program's requests gets its own error, and is not asked again

    def _advance_turn(self, turn: Turn) -> Event | Wait | None:
        if turn not in self.turns:
            return None
        if turn.work is None or getgeneratorstate(turn.work) == GEN_CLOSED:
            turn.work = self.answer(turn)
        return next(turn.work, None)

    def _wait_for_io(self) -> None:
        # The program may stay silent for a long time, so return often enough to notice Stop.
        if self._io:
            wait(self._io, 0.2, FIRST_COMPLETED)
            self._io = []

    def _receive(self, arrival: Arrival) -> list[Event]:
        """Take in one arrival, and return the cards that it brings."""
        if isinstance(arrival, ProgramEnd):
            self.ended = arrival
            self.turns = []
            return [final_event(arrival, self.log)]
        self._next_arrival = in_background(self.arrivals.get)
        if isinstance(arrival, Remark):
            return [Event("warning", WHOLE_RUN, {"text": arrival.text, "by": "agentkit"})]
        if isinstance(arrival, RefusedRequest):
            text = Phrase("A request was refused: {reason}", reason=arrival.reason)
            return [Event("warning", WHOLE_RUN, {"text": text, "by": "agentkit"})]
        conversation, place, cards = self._conversations.place(arrival.request, self.log)
        arrival.request = conversation.request
        self.turns.append(Turn(arrival, conversation, place))
        return cards

    def recover(self) -> None:
        """Go on after an exception. The program is still running, so it cannot be replayed."""
        self._work = self._follow()

    def turn_holding(self, reply: Reply | None) -> Turn | None:
        """Return the turn whose reply this is, if the program has not been given it yet."""
        for turn in self.turns:
            logged = self.log.last(turn.place, "reply")
            if logged and logged.reply is reply:
                return turn
        return None

    def pass_on(self, failure: Event) -> None:
        """Give the model's error to the program, instead of asking the model again."""
        turn = next(turn for turn in self.turns if turn.place == failure.place)
        self.turns.remove(turn)
        status = 502 if failure.stop_reason == "model_error" else 400
        if not turn.pending.reply.done():
            turn.pending.reply.set_exception(ApiError(failure.text, status, failure.stop_reason))
