"""The runner: carries out a pattern's requests, one event at a time, and logs everything.

Where the log already holds a request's result, that is used and nothing is done again.
Resuming and forking need no more than this.
"""

import json
from collections.abc import Callable, Generator
from concurrent.futures import ALL_COMPLETED, FIRST_COMPLETED, Future, wait
from dataclasses import replace
from functools import partial
from inspect import GEN_CLOSED, getgeneratorstate
from itertools import count
from typing import Any

from agentkit.core.calls import Calls
from agentkit.core.errors import ModelError, PatternError, RunError
from agentkit.core.events import Event, Place
from agentkit.core.gate import reply_that_must_not_be_used
from agentkit.core.log import Log
from agentkit.core.mismatch import REWORDED, describe_mismatch
from agentkit.core.model import Model, Reply
from agentkit.core.notes import Answer, Note
from agentkit.core.phrase import Phrase, join_phrases, message_of
from agentkit.core.requests import Ask, Call, Parallel, Request, Steps
from agentkit.core.threads import in_background
from agentkit.core.tool import Toolbox
from agentkit.core.waiting import Wait, Work, result_of, side_by_side


class Runner:
    def __init__(
        self,
        pattern: Steps[Any],
        log: Log,
        model: Model,
        toolbox: Toolbox,
        on_token: Callable[[str, str], None],
        max_requests: int,
        on_yield: Callable[[Place, Steps[Any]], None] = lambda place, pattern: None,
        is_reworded: Callable[[Ask, Ask], bool] = lambda logged, request: False,
    ) -> None:
        self.log, self.model, self.on_token = log, model, on_token
        self._on_yield, self._is_reworded = on_yield, is_reworded
        self._calls = Calls(log, toolbox)
        self._requests_left = max_requests
        self._latest_reply: dict[str, Reply | None] = {}  # for each scope
        self._failures = 0
        self._io: list[Future[Any]] = []
        self._work = self._drive(_with_answer(pattern), "main")

    def advance(self) -> Event | None:
        """Work until the next event. None: the run is over, or only a person can move it on."""
        # One idle round is not enough: a person may have decided after a branch had its turn in it.
        idle_rounds = 0
        while idle_rounds < 2:
            self._wait_for_io()
            signal = next(self._work, None)
            if not isinstance(signal, Wait):
                return signal
            self._io = signal.io
            idle_rounds = 0 if signal.io else idle_rounds + 1
        return None

    @property
    def has_crashed(self) -> bool:
        """An exception ends a generator for good. A new runner can go on from the log."""
        return getgeneratorstate(self._work) == GEN_CLOSED

    def _wait_for_io(self) -> None:
        # Waiting for all keeps the branches in step, which makes a replayed run repeat exactly.
        until = FIRST_COMPLETED if self.model.live else ALL_COMPLETED
        while self._io:
            done, not_done = wait(self._io, 0.2, until)  # briefly: Windows must notice Ctrl-C
            if not not_done or (done and self.model.live):
                self._io = []

    def _drive(self, pattern: Steps[Any], scope: str) -> Work[Any]:
        """The heart of it: take a request, get its result, send that back in."""
        if not isinstance(pattern, Generator):
            raise PatternError(f"A branch is a generator: write one that yields {pattern!r}.")
        result = None
        for position in count(1):
            try:
                request = pattern.send(result)
            except StopIteration as end:
                return end.value
            self._on_yield(Place(scope, position), pattern)  # so that a view can light its line
            result = yield from self._carry_out(request, Place(scope, position))

    def _carry_out(self, request: object, place: Place) -> Work[Any]:
        if not isinstance(request, Request | Note):
            raise PatternError(_advice_on(request))
        while problem := self._reason_to_stop(request, place):
            yield self._fail(problem, place)
        if self._differs(request, place) and not self.log.last(REWORDED.place):
            yield self.log.add(REWORDED)
        match request:
            case Ask():
                return (yield from self._ask(self.log.snapshot(request, place.scope), place))
            case Call():
                reply = self._latest_reply.get(place.scope)
                return (yield from self._calls.carry_out(request, place, reply))
            case Parallel():
                return (yield from self._parallel(request, place))
            case Note():
                return (yield from self._note(request, place))

    def _ask(self, request: Ask, place: Place) -> Work[Reply]:
        while not (logged := self.log.last(place, "reply")):
            failures = self._failures
            ask = partial(self.model, request, partial(self.on_token, place.scope))
            try:
                reply = (yield from result_of(in_background(ask))) if self.model.live else ask()
            except ModelError as error:
                if failures == self._failures:  # else another branch has reported it since
                    yield self._fail(error, place)
                continue
            if reply:
                reply = reply.to(request, place.id)
                self.log.add(Event("reply", place, {}, request.fingerprint, reply))
            elif self.log.last(place, "prompt"):
                yield Wait()
            else:
                blank = Reply(source="person").to(request, place.id)
                prompt = Event("prompt", place, {"id": place.id}, request.fingerprint, blank)
                yield self.log.add(prompt)
        assert logged.reply
        self._latest_reply[place.scope] = logged.reply
        remarks = {"warning": logged.reply.warning, "repair": join_phrases(logged.reply.repairs)}
        for kind, text in remarks.items():
            if text and not self.log.last(place, kind):
                yield self.log.add(replace(logged, kind=kind, fields={"text": text}))
        return logged.reply

    def _parallel(self, request: Parallel, place: Place) -> Work[list[Any]]:
        branches = []
        for number, branch in enumerate(request.branches, 1):
            self._latest_reply[place.branch(number)] = self._latest_reply.get(place.scope)
            branches.append(self._drive(branch, place.branch(number)))
        return (yield from side_by_side(branches, request.limit))

    def _note(self, note: Note, place: Place) -> Work[Event | None]:
        if not note.is_empty and not self.log.last(place):
            reply = note.reply or (self._latest_reply.get(place.scope) if note.from_model else None)
            # Through JSON, so that what is shown now is what a saved run will show.
            fields = json.loads(json.dumps(note.fields(), default=str))
            fields |= {name: v for name, v in note.fields().items() if isinstance(v, Phrase)}
            yield self.log.add(Event(note.kind, place, fields, note.kind, reply))
        return self.log.last(place)

    def _reason_to_stop(self, request: Request | Note, place: Place) -> RunError | None:
        self._requests_left -= 1
        if self._requests_left < 0:
            return RunError("Too many requests. Does a loop never end?", "max_requests")
        has_an_effect = isinstance(request, Call | Answer)
        if has_an_effect and (problem := reply_that_must_not_be_used(self.log, place)):
            return problem
        if not (logged := self._differs(request, place)):
            return None
        was_asked = logged.request if logged.kind in ("reply", "prompt") else None
        if isinstance(request, Ask) and was_asked and self._is_reworded(was_asked, request):
            return None
        return RunError(describe_mismatch(logged, request), "mismatch")

    def _differs(self, request: Request | Note, place: Place) -> Event | None:
        """The place alone is not enough: an approval for one recipient would pass for another."""
        logged = self.log.first(place)
        if logged and isinstance(request, Call) and logged.fingerprint == "observation":
            # Format 1 may hold the refusal of a tool that was not offered as a note.
            return None if logged.error and logged.tool == request.tool else logged
        fingerprint = request.kind if isinstance(request, Note) else request.fingerprint
        return logged if logged and logged.fingerprint != fingerprint else None

    def _fail(self, error: RunError, place: Place) -> Event:
        self._failures += 1
        fields = {"text": message_of(error), "stop_reason": error.stop_reason}
        return self.log.add(Event("error", place, fields))


def _with_answer(pattern: Steps[Any]) -> Steps[None]:
    answer = yield from pattern
    if isinstance(answer, Request | Generator) or answer is None:
        raise PatternError(
            f"The pattern returned {type(answer).__name__} where its answer should be. "
            "End it with `return text`, or with `return (yield from other_pattern(...))`."
        )
    yield answer if isinstance(answer, Answer) else Answer(str(answer))


def _advice_on(yielded: object) -> str:
    if isinstance(yielded, Generator):
        return "The pattern yielded another generator. Write `yield from` to run it."
    return f"A pattern yields Ask, Call, Parallel or a note such as Thought(...), not {yielded!r}."
