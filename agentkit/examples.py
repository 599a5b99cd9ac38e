"""The examples on the page. Each is recorded, so it plays at once and the same for everyone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from agentkit.core import Event, Json, Model
from agentkit.run import Run
from agentkit.toolsets import LESSON_TOOLS, tools_named

SHOP = ("look_up_order", "refund", "send_email")


@dataclass(frozen=True)
class Example:
    """Besides the plain run, what it suggests is recorded too, so those buttons need no model."""

    pattern: str
    task: str
    what_if: str  # in place of the first observation, or of the first plan if it is JSON
    tools: Sequence[str] = LESSON_TOOLS
    options: Json = field(default_factory=dict)
    rejection: str = ""  # a reason to reject a waiting call
    edit: Json = field(default_factory=dict)  # arguments to change in one

    def start(self, model: Model | str | None = "recorded") -> Run:
        return Run(self.pattern, self.task, tools_named(self.tools), model, **self.options)

    def edited(self, call: Event) -> Json:
        return {name: self.edit.get(name, value) for name, value in call.args.items()}

    def fork_point(self, run: Run) -> Event | None:
        kind = "plan" if self.what_if.startswith("{") else "observation"
        return next((event for event in run.events if event.kind == kind), None)

    def branches(self) -> Iterator[Run]:
        """Every run that its suggestions lead to, each taken to its end."""
        plain = self.start().finish()
        yield from self._decided(plain)
        if point := self.fork_point(plain):
            yield from self._decided(plain.fork(point.seq, self.what_if).finish())

    def _decided(self, run: Run) -> Iterator[Run]:
        if not run.pending:
            yield run
            return
        call = run.pending[0]
        approved, edited, rejected = (run.rewind(len(run.events)) for _ in range(3))
        approved.approve(call.id)
        edited.approve(call.id, self.edited(call))
        rejected.reject(call.id, self.rejection)
        for branch in (approved, edited, rejected):
            yield from self._decided(branch.finish())


def full_sentence(draft: str) -> Json:
    """A critic that is a plain rule."""
    if len(draft.split()) >= 5 and draft.endswith("."):
        return {"passed": True, "feedback": "It is a full sentence."}
    return {"passed": False, "feedback": "Give the answer as a full sentence, with a full stop."}


EXAMPLES = [
    Example("react", "What is 1234 * 5678?", what_if="42"),
    Example("function_calling", "What is 1234 * 5678?", what_if="42"),
    Example("reflection", "What is 1234 * 5678?", what_if="42"),
    Example("plan_execute_replan", "What is 1234 * 5678?", what_if="42"),
    Example("plan_execute", "What is 1234 * 5678?", what_if="42"),
    Example("hitl", "Refund 40 crowns for order 7.", "No.", SHOP),
]


def examples_of(pattern: str) -> list[Example]:
    return [example for example in EXAMPLES if example.pattern == pattern.replace("-", "_")]


def find_example(pattern: str, task: str) -> Example | None:
    return next((example for example in examples_of(pattern) if example.task == task.strip()), None)
