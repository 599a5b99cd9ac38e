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
        Example(tasks.FERRY, "42 crowns", fork_at="answer", rival="react"),
        Example(tasks.PRODUCT, "7006652", fork_at="answer", rival="react"),
        Example(tasks.FERRY_IN_CHINESE, "42克朗", fork_at="answer", rival="react"),
    ],
)
