"""A runner that keeps to a budget, and loses no reply that was paid for.

A branch that may not call the model simply waits. The other branches finish the calls that they
have begun, so every reply that was paid for is in the log. When nothing can move any more, the
run stops with one error. With a larger budget, each branch goes on from where it waited.
"""

from collections.abc import Callable
from concurrent.futures import wait

from agentkit.core import Ask, Event, Model
from agentkit.core.errors import RunError
from agentkit.core.events import Place
from agentkit.core.log import Log
from agentkit.core.runner import Runner
from agentkit.core.tool import Toolbox
from agentkit.core.waiting import Wait, Work
from agentkit.run.budget import Spending


class BudgetRunner(Runner):
    def __init__(
        self,
        log: Log,
        model: Model,
        toolbox: Toolbox,
        on_token: Callable[[str, str], None],
        spending: Spending,
    ) -> None:
        super().__init__(log, model, toolbox, on_token)
        self._spending = spending
        self._held: dict[Place, RunError] = {}  # the requests that the budget does not allow

    def advance(self) -> Event | None:
        try:
            event = super().advance()
        except BaseException:  # such as Ctrl-C, or a mistake in one branch's code
            self._log_arrived_replies()
            raise
        if event is None and self._held and not self.log.questions:
            place, problem = next(iter(self._held.items()))
            return self._fail(problem, place)
        return event

    def _get_reply(self, request: Ask, place: Place) -> Work[None]:
        if problem := self._spending.reason_to_stop(self.log, self._calls_in_progress(place)):
            self._held[place] = problem
            yield Wait()
            del self._held[place]
            return  # the caller tries again, since there is still no reply
        yield from super()._get_reply(request, place)

    def _fail(self, error: RunError, place: Place) -> Event:
        """Let the other branches' replies arrive first, since the run may never be resumed."""
        while wait([future for _, future in self._asking.values()], 0.2).not_done:
            pass  # a short wait lets Windows notice Ctrl-C
        self._log_arrived_replies()
        return super()._fail(error, place)

    def _log_arrived_replies(self) -> None:
        for place, (request, future) in self._asking.items():
            if future.done() and not future.exception() and (reply := future.result()):
                self._log_reply(reply, request, place)

    def _calls_in_progress(self, place: Place) -> int:
        """Count the other requests that a model or a person has been asked but not answered."""
        prompts = {other for other, event in self.log.questions.items() if event.kind == "prompt"}
        others = (self._asking.keys() | prompts) - {place}
        return sum(not self.log.last(other, "reply") for other in others)
