"""Turns one start of a program into events, one at a time, as the runner does for a pattern.

A reply is held for as long as its cards are being shown. The program gets it at the next step.
"""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue

from agentkit.core import Ask, Event, Model, ModelError, Reply
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.core.threads import in_background
from agentkit.watch.arrivals import Arrival, PendingRequest, ProgramEnd, RefusedRequest
from agentkit.watch.conversations import Conversation, Conversations
from agentkit.watch.endings import final_event
from agentkit.watch.refeeding import Refeeding
from agentkit.watch.wire.common import ApiError


@dataclass(eq=False)
class Turn:
    pending: PendingRequest
    conversation: Conversation
    place: Place  # of its reply
    outcome: Future[Reply | None] | None = None

    @property
    def request(self) -> Ask:
        return self.pending.request


class Follower:
    def __init__(self, log: Log) -> None:
        self.log, self.arrivals = log, SimpleQueue[Arrival | Turn]()
        self.held: Turn | None = None
        self.ended: ProgramEnd | None = None
        self.waiting: list[Turn] = []  # every request that the program has had no reply to
        self._conversations, self._refeeding = Conversations(log), Refeeding(log)
        self._cards: deque[Event] = deque()
        self._to_ask: deque[Turn] = deque()
        self._with_a_person: list[Turn] = []

    def advance(
        self, model: Model, on_token: Callable[[str, str], None], is_stopped: Callable[[], bool]
    ) -> Event | None:
        """Work until the next event. None: it is over or stopped, or it waits for a person."""
        while not self._cards:
            if self.held:
                self._release(self.held)
            elif self._to_ask:
                self._ask(self._to_ask.popleft(), model, on_token)
            elif turn := next(filter(self._reply_to, self._with_a_person), None):
                self._with_a_person.remove(turn)
                self._hold(turn)
            elif self.ended or is_stopped() or (self._with_a_person and self.arrivals.empty()):
                return None
            else:
                self._wait_for_news()
        return self.log.add(self._cards.popleft())

    def _wait_for_news(self) -> None:
        try:
            news = self.arrivals.get(timeout=0.2)  # briefly, so that Stop and Ctrl-C are heard
        except Empty:
            return
        match news:
            case PendingRequest():
                self._receive(news)
            case Turn():
                self._answered(news)
            case RefusedRequest():
                fields = {"text": f"A request was refused: {news.reason}", "by": "agentkit"}
                self._cards.append(Event("warning", Place("main", 0), fields))
            case ProgramEnd():
                self.ended, self.waiting = news, []
                self._cards.append(final_event(news, self.log))

    def _receive(self, pending: PendingRequest) -> None:
        conversation = self._conversations.continued_by(pending.request)
        request = self._conversations.with_edited_results(pending.request, conversation)
        logged = self._refeeding.take(request, conversation.scope if conversation else None)
        if logged:
            conversation = self._conversations.named(logged.scope)
        conversation = conversation or self._conversations.new(self.log)
        self._show(conversation.take(request))
        pending.request = conversation.request
        self.waiting.append(turn := Turn(pending, conversation, conversation.next_place()))
        if logged:
            turn.place = logged.place
            self._cards += self._refeeding.warnings(logged, request)
            self._hold(turn)
        else:
            self._to_ask.append(turn)

    def _ask(self, turn: Turn, model: Model, on_token: Callable[[str, str], None]) -> None:
        """Live models are asked side by side, as the program asked them."""
        turn.outcome = in_background(
            partial(model, turn.request, partial(on_token, turn.place.scope))
        )
        if model.live:
            turn.outcome.add_done_callback(lambda _: self.arrivals.put(turn))
        else:
            self._answered(turn)

    def _answered(self, turn: Turn) -> None:
        assert turn.outcome
        request, place = turn.request, turn.place
        try:
            reply = turn.outcome.result()
        except ModelError as error:
            self._to_ask.appendleft(turn)  # for when the run is resumed
            fields = {"text": str(error), "stop_reason": error.stop_reason}
            return self._cards.append(Event("error", place, fields))
        if reply:
            self.log.add(
                Event("reply", place, {}, request.fingerprint, reply.to(request, place.id))
            )
            return self._hold(turn)
        self._with_a_person.append(turn)
        blank = Reply(source="person").to(request, place.id)
        self._show([Event("prompt", place, {"id": place.id}, request.fingerprint, blank)])

    def _hold(self, turn: Turn) -> None:
        self.held, turn.conversation.position = turn, turn.place.position
        reply = self._reply_to(turn)
        assert reply
        self._show(turn.conversation.cards_of(reply))

    def _release(self, turn: Turn) -> None:
        self.held = None
        self.waiting.remove(turn)
        if (reply := self._reply_to(turn)) and not turn.pending.reply.done():
            turn.pending.reply.set_result(reply)

    def _reply_to(self, turn: Turn) -> Reply | None:
        logged = self.log.last(turn.place, "reply")
        return logged.reply if logged else None

    def _show(self, cards: list[Event]) -> None:
        """After a fork, the log has the earlier ones already."""
        self._cards += [card for card in cards if not self.log.last(card.place, card.kind)]

    # What a person may do meanwhile

    def holds(self, reply: Reply | None) -> bool:
        return bool(self.held and reply and self._reply_to(self.held) is reply)

    def go_on_in(self, log: Log) -> None:
        """This log has another reply in place of the held one, which the program never saw."""
        assert self.held
        self.log = log
        self._cards.clear()
        self._hold(self.held)

    def pass_on(self, failure: Event) -> None:
        """Give the model's failure to the program, and do not ask again."""
        turn = self._to_ask.popleft()
        self.waiting.remove(turn)
        status = 502 if failure.stop_reason == "model_error" else 400
        if not turn.pending.reply.done():
            turn.pending.reply.set_exception(ApiError(failure.text, status, failure.stop_reason))
