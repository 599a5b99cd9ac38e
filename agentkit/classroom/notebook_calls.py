"""The calls that students' notebooks make to the class's model.

A call goes on by itself while its notebook asks, again and again, how it stands. So a long wait
needs no long connection, and a connection that breaks costs the student nothing.
"""

import logging
import time
from concurrent.futures import Future
from threading import Thread
from weakref import WeakKeyDictionary

from agentkit.classroom.classroom import Classroom
from agentkit.classroom.members import Student
from agentkit.classroom.model_queue import NO_CALLS_LEFT, NO_MODEL, NO_REPLY
from agentkit.core import Ask, Json, ModelError, Phrase
from agentkit.core.phrase import join_phrases, message_of
from agentkit.host.keys import hide_keys
from agentkit.models.browser.class_calls import pack, pack_reply
from agentkit.models.status import WRITING

MAX_CALLS_AT_ONCE = 4  # for each student, who may have several notebooks open
MAX_CALLS_KEPT = 8
ABANDONED_SECONDS = 15.0  # a waiting call leaves the queue if its notebook is silent for this long
UNKNOWN = {"is_unknown": True}  # this answer makes the notebook send its request again
ADVICE: dict[str, str] = {
    NO_CALLS_LEFT: Phrase(
        "Your teacher can renew the calls. The recorded lessons still play, and you can be the "
        "model."
    ),
    NO_MODEL: Phrase("The recorded lessons still play, and you can be the model."),
}


class NotebookCall:
    def __init__(self, classroom: Classroom, student: Student) -> None:
        self.outcome: Future[Json] = Future()
        self._classroom = classroom
        self._student = student
        self._last_asked_about = time.monotonic()

    def mark_as_wanted(self) -> None:
        """Note that the notebook is still waiting for this call."""
        self._last_asked_about = self._student.last_notebook_call = time.monotonic()

    def describe(self) -> Json:
        """Return the call's outcome or, if it has none yet, its status."""
        if self.outcome.done():
            return self.outcome.result()
        ahead = self._student.model.calls_ahead
        if ahead is None:
            return {"status": pack(message=WRITING.message)}
        waiting = Phrase("Waiting for your turn at the model. Calls ahead: {count}.", count=ahead)
        return {"status": pack(message=waiting)}

    @property
    def was_abandoned(self) -> bool:
        return self.outcome.done() and self.outcome.result() is UNKNOWN

    def start(self, request: Ask) -> None:
        Thread(target=lambda: self.outcome.set_result(self._ask(request)), daemon=True).start()

    def _ask(self, request: Ask) -> Json:
        # Once a call has been counted, it is finished, so that a later try can collect its reply.
        queue, caller = self._classroom.model_queue, self._student.model
        try:
            reply = queue.ask(caller, request, lambda _: None, while_waiting=self._check_is_wanted)
            assert reply  # the class's model is never a person
            return {"reply": hide_keys(pack_reply(reply))}
        except ModelError as error:
            if error.stop_reason == "interrupted":
                return UNKNOWN
            message = message_of(error)
            return failure(join_phrases([message, ADVICE.get(message, "")]))
        except Exception:  # the notebook must get an answer, but not the teacher's traceback
            logging.getLogger("agentkit").exception("A notebook's call to the model failed.")
            return failure(NO_REPLY)

    def _check_is_wanted(self, token: str) -> None:
        is_seated = self._classroom.student_numbered(self._student.number)
        if not is_seated or time.monotonic() - self._last_asked_about > ABANDONED_SECONDS:
            raise ModelError(NO_REPLY, "interrupted")


class NotebookCalls:
    """Each student's latest calls, by the ids that their notebooks gave them."""

    def __init__(self, classroom: Classroom) -> None:
        self._classroom = classroom
        self._calls = WeakKeyDictionary[Student, dict[str, NotebookCall]]()

    def find(self, student: Student, call_id: str) -> NotebookCall | None:
        call = self._calls.get(student, {}).get(call_id)
        return None if call and call.was_abandoned else call

    def start(self, student: Student, call_id: str, request: Ask) -> NotebookCall:
        """Start a call, unless it has been started. Raise a ValueError if there are too many."""
        if call := self.find(student, call_id):
            return call
        calls = self._calls.setdefault(student, {})
        finished = [key for key, call in calls.items() if call.outcome.done()]
        if len(calls) - len(finished) >= MAX_CALLS_AT_ONCE:
            raise ValueError(
                Phrase("Your other notebooks are still waiting for the model. Try again later.")
            )
        if len(calls) >= MAX_CALLS_KEPT:
            del calls[finished[0]]
        call = calls[call_id] = NotebookCall(self._classroom, student)
        call.start(request)
        return call


def failure(message: str) -> Json:
    return {"error": pack(message=message)}
