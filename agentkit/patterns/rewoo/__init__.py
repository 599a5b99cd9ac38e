"""The pattern's flowchart and examples. The algorithm is in rewoo.py."""

from agentkit.patterns.about import CALLS, Chart, Example, register
from agentkit.patterns.rewoo.rewoo import rewoo

__all__ = ["rewoo"]


register(
    rewoo,
    title="ReWOO",
    group="Planning",
    chart=Chart(
        """
        Task > Planner
        Planner > Call tools
        Call tools > Call tools: next line
        Call tools > Solver
        Solver > Answer
        """,
        {"Planner": "plan prompt", "Call tools": f"{CALLS} progress", "Solver": "solver"},
    ),
    limits={"max_steps": (0, 100)},
    reply_forms={"planner": "#E1 = ...[...]\n#E2 = ...[...]"},
    examples=[
        Example(
            "A crate holds 1348 plums. 27 crates are shared among 12 shops. "
            "How many plums does each shop get?",
            "36000",
            rival="react",
            watch_for="The model plans both calls at once. "
            "Code then puts the first result in place of #E1, without asking the model.",
        ),
    ],
)
