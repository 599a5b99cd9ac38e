"""The pattern's flowchart and examples. The algorithm is in no_tools.py."""

from agentkit.patterns.about import MODEL, Chart, Example, register
from agentkit.patterns.no_tools.no_tools import no_tools
from agentkit.patterns.parts import tasks

__all__ = ["no_tools"]


register(
    no_tools,
    title="No tools",
    group="Start here",
    chart=Chart(
        """
        Task > Model
        Model > Answer
        """,
        {"Model": MODEL},
    ),
    examples=[
        Example(
            tasks.FERRY,
            "42 crowns",
            fork_at="answer",
            rival="react",
            watch_for="The ferry is invented and the model cannot search, so it has no price to "
            "give. Compare it with ReAct.",
        ),
        Example(
            tasks.PRODUCT,
            "7006652",
            fork_at="answer",
            rival="react",
            watch_for="With no calculator, the model splits 5678 wrongly and then adds wrongly. "
            "The true product is 7006652.",
        ),
        Example(
            tasks.FERRY_IN_CHINESE,
            "42克朗",
            fork_at="answer",
            rival="react",
            watch_for="The model cannot search, so it makes up a price of 80 yuan. "
            "ReAct looks it up, and finds 14 crowns.",
        ),
    ],
)
