"""A runner that keeps to a budget.

A branch that may not call the model simply waits. The other branches finish the calls that they
have begun, so every reply that was paid for is in the log. When nothing can move any more, the
run stops with one error. With a larger budget, each branch goes on from where it waited.
"""

from collections.abc import Callable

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
        self._asking: set[Place] = set()  # the requests that the model is answering now
        self._held: dict[Place, RunError] = {}  # the requests that the budget does not allow

    def advance(self) -> Event | None:
        event = super().advance()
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
        self._asking.add(place)
        yield from super()._get_reply(request, place)
        self._asking.remove(place)

    def _calls_in_progress(self, place: Place) -> int:
        """Count the other requests that a model or a person has been asked but not answered."""
        prompts = {other for other, event in self.log.questions.items() if event.kind == "prompt"}
        others = (self._asking | prompts) - {place}
        return sum(not self.log.last(other, "reply") for other in others)
