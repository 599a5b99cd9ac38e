"""The examples on the page. Each is recorded, so it plays at once and the same for everyone."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from agentkit.core import Json, Model
from agentkit.run import Run
from agentkit.toolsets import LESSON_TOOLS, tools_named


@dataclass(frozen=True)
class Example:
    pattern: str
    task: str
    tools: Sequence[str] = LESSON_TOOLS
    options: Json = field(default_factory=dict)

    def start(self, model: Model | str | None = "recorded") -> Run:
        return Run(self.pattern, self.task, tools_named(self.tools), model, **self.options)


EXAMPLES = [
    Example("react", "Where was the founder of Brimlow born?"),
    Example("react", "What is 1234 * 5678?"),
    Example("react", "How much taller is the Copper Tower than the Gull Lighthouse?"),
    Example("react", "What time is it in Tokyo?"),
    Example("function_calling", "How many people live in Kestow and Fenwold together?"),
    Example("function_calling", "What is 1234 * 5678?"),
]


def examples_of(pattern: str) -> list[Example]:
    return [example for example in EXAMPLES if example.pattern == pattern.replace("-", "_")]


def find_example(pattern: str, task: str) -> Example | None:
    return next((example for example in examples_of(pattern) if example.task == task.strip()), None)
