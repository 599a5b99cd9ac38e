"""The runner carries out a pattern's requests, one event at a time, and logs everything.

If the log already holds the result of a request, the runner uses it and does not repeat the work.
That one rule is all that resuming and forking need. Start reading at `_drive`.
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
from agentkit.core.gate import schema_problem
from agentkit.core.log import Log
from agentkit.core.model import Model, Reply
from agentkit.core.notes import Answer, Note
from agentkit.core.phrase import Phrase, join_phrases, message_of
from agentkit.core.requests import Ask, Call, Parallel, Request, Steps
from agentkit.core.result import Result
from agentkit.core.threads import in_background
from agentkit.core.tool import Json, Toolbox
from agentkit.core.waiting import Wait, Work, result_of, side_by_side

MAX_REQUESTS = 10_000  # in one run, so that a loop which never ends is stopped


class Runner:
    def __init__(
        self, log: Log, model: Model, toolbox: Toolbox, on_token: Callable[[str, str], None]
    ) -> None:
        self.log = log
        self.model = model
        self.on_token = on_token  # gets a scope and a piece of text while a live model writes
        self._calls = Calls(log, toolbox)
        self._requests_left = MAX_REQUESTS
        self._latest_reply: dict[str, Reply | None] = {}  # for each scope
        self._error_count = 0
        self._asking: dict[Place, tuple[Ask, Future[Reply | None]]] = {}  # a live model's work
        self._io: list[Future[Any]] = []  # what must finish before the work can go on

    def start(self, pattern: Steps[Any]) -> None:
        """Prepare to run the pattern from its beginning. Nothing runs until `advance`."""
        self._work = self._drive(_with_answer(pattern), "main")

    def advance(self) -> Event | None:
        """Work until the next event. Return None if the run has ended or waits for a person."""
        # A round gives each branch one turn, and is idle if all wait for a person. Suppose that
        # branch 1 waits, branch 2 yields an event, and the person then approves branch 1's call.
        # The rest of that round is idle, but the next round is not. So wait for two idle rounds.
        idle_rounds = 0
        while idle_rounds < 2:
            self._wait_for_io()
            signal = next(self._work, None)
            if not isinstance(signal, Wait):
                return signal  # an event, or None when the pattern has finished
            self._io = signal.io
            idle_rounds = 0 if signal.io else idle_rounds + 1
        return None

    @property
    def has_crashed(self) -> bool:
        """True after an exception, which ends a generator. A new runner can resume from the log."""
        return getgeneratorstate(self._work) == GEN_CLOSED

    def _wait_for_io(self) -> None:
        # Waiting for all of it keeps the branches in step, so a recorded run repeats exactly.
        until = FIRST_COMPLETED if self.model.live else ALL_COMPLETED
        while self._io:
            done, not_done = wait(self._io, 0.2, until)  # a short wait lets Windows notice Ctrl-C
            if not not_done or (done and self.model.live):
                self._io = []

    def _drive(self, pattern: Steps[Any], scope: str) -> Work[Any]:
        """Take a request from the pattern, carry it out, send the result back, and repeat."""
        result = None
        for position in count(1):
            try:
                request = pattern.send(result)
            except StopIteration as end:
                return end.value
            result = yield from self._carry_out(request, Place(scope, position))

    def _carry_out(self, request: object, place: Place) -> Work[Any]:
        if not isinstance(request, Request | Note):
            raise PatternError(_advice_on(request))
        while problem := self._reason_to_stop(request, place):
            # `Run` stops advancing at an error. If the user resumes it, this loop checks again.
            yield self._fail(problem, place)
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
        """Return the logged reply for this place. If there is none yet, get one first."""
        while not (logged := self.log.last(place, "reply")):
            yield from self._get_reply(request, place)
        assert logged.reply
        reply = self._latest_reply[place.scope] = logged.reply
        for kind, text in (("warning", reply.warning), ("repair", join_phrases(reply.repairs))):
            if text and not self.log.last(place, kind):
                yield self.log.add(replace(logged, kind=kind, fields={"text": text}))
        return reply

    def _get_reply(self, request: Ask, place: Place) -> Work[None]:
        """Ask the model once. Log its reply, its error, or a prompt for a person to answer."""
        errors_before = self._error_count
        ask_model = partial(self.model, request, partial(self.on_token, place.scope))
        try:
            if self.model.live:
                future = in_background(ask_model)
                self._asking[place] = (request, future)
                reply = yield from result_of(future)
            else:
                reply = ask_model()
        except ModelError as error:
            self._asking.pop(place, None)
            if not self._is_already_reported(errors_before):
                yield self._fail(error, place)
            return
        self._asking.pop(place, None)
        if reply:
            self._log_reply(reply, request, place)
        elif self.log.last(place, "prompt"):
            yield Wait()
        else:
            blank = Reply(source="person").to(request, place.id)
            yield self.log.add(Event("prompt", place, {"id": place.id}, request.fingerprint, blank))

    def _log_reply(self, reply: Reply, request: Ask, place: Place) -> None:
        if not self.log.last(place, "reply"):  # this entry is bookkeeping, so it is not yielded
            reply = reply.to(request, place.id)
            self.log.add(Event("reply", place, {}, request.fingerprint, reply))

    def _is_already_reported(self, errors_before: int) -> bool:
        """Say whether another branch failed meanwhile. If so, the run has been resumed since."""
        return self._error_count > errors_before

    def _parallel(self, request: Parallel, place: Place) -> Work[list[Any]]:
        branches = []
        for number, branch in enumerate(request.branches, 1):
            if not isinstance(branch, Generator):
                raise PatternError(
                    Phrase(
                        "A branch is a generator: write one that yields {branch}.",
                        branch=repr(branch),
                    )
                )
            self._latest_reply[place.branch(number)] = self._latest_reply.get(place.scope)
            branches.append(self._drive(branch, place.branch(number)))
        return (yield from side_by_side(branches, request.limit))

    def _note(self, note: Note, place: Place) -> Work[Event | None]:
        if not note.is_empty and not self.log.last(place):
            reply = note.reply
            if reply is None and note.from_model:
                reply = self._latest_reply.get(place.scope)
            yield self.log.add(Event(note.kind, place, _as_saved(note.fields()), note.kind, reply))
        return self.log.last(place)

    def _reason_to_stop(self, request: Request | Note, place: Place) -> RunError | None:
        self._requests_left -= 1
        if self._requests_left < 0:
            return RunError(Phrase("Too many requests. Does a loop never end?"), "max_requests")
        logged = self.log.first(place)
        if logged and not self._matches(logged, request):
            return RunError(self._describe_mismatch(logged, request), "mismatch")
        if isinstance(request, Call | Answer):
            return schema_problem(self.log, place)
        return None

    def _matches(self, logged: Event, request: Request | Note) -> bool:
        """Say whether the log's entry is for this very request.

        The same place is not enough. If a student edits the pattern, a different call may come at
        that place, and an approval for one recipient must not count for another.
        """
        if isinstance(request, Note):
            return logged.fingerprint == request.kind
        return logged.fingerprint == request.fingerprint

    def _describe_mismatch(self, logged: Event, request: Request | Note) -> str:
        """Report a mismatch. The runner in run/runner.py also says exactly what has changed."""
        return Phrase("The pattern no longer does what the log says.")

    def _fail(self, error: RunError, place: Place) -> Event:
        self._error_count += 1
        fields = {"text": message_of(error), "stop_reason": error.stop_reason}
        return self.log.add(Event("error", place, fields))


def _with_answer(pattern: Steps[Any]) -> Steps[None]:
    """Run the pattern, and then yield what it returned, so that the answer is logged too."""
    answer = yield from pattern
    yield as_answer(answer)


def as_answer(returned: object) -> Answer:
    """Make an Answer of what a pattern returned. Anything but text is also the answer's value."""
    if isinstance(returned, Request | Generator) or returned is None:
        raise PatternError(
            Phrase(
                "The pattern returned {value} where its answer should be. "
                "End it with `return text`, or with `return (yield from other_pattern(...))`.",
                value=type(returned).__name__,
            )
        )
    if isinstance(returned, Answer):
        return returned
    is_text = isinstance(returned, str | Reply | Result)
    return Answer(str(returned), value=None if is_text else returned)


def _as_saved(fields: Json) -> Json:
    """Convert the values to JSON and back, so that a note looks the same now and after loading."""
    return {
        name: value if isinstance(value, Phrase) else json.loads(json.dumps(value, default=str))
        for name, value in fields.items()
    }


def _advice_on(yielded: object) -> Phrase:
    if isinstance(yielded, Generator):
        return Phrase("The pattern yielded another generator. Write `yield from` to run it.")
    return Phrase(
        "A pattern yields Ask, Call, Parallel or a note such as Thought(...), not {value}.",
        value=repr(yielded),
    )
