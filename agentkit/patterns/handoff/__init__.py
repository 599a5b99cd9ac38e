"""The pattern's flowchart and examples. The algorithm is in handoff.py."""

from agentkit.patterns.about import CALLS, MODEL, Card, Chart, Example, register
from agentkit.patterns.handoff.handoff import RECEPTIONIST, Handoff, handoff
from agentkit.patterns.parts import tasks
from agentkit.patterns.parts.team import Agent

__all__ = ["handoff"]

HELP_DESK = [
    RECEPTIONIST,
    Agent(name="guide", job="Knows the island's places and prices.", tools=["search"]),
    Agent(name="cashier", job="Deals with orders and refunds.", tools=["look_up_order", "refund"]),
]


register(
    handoff,
    title="Handoff",
    group="Teams",
    chart=Chart(
        """
        Task > Ask the agent
        Ask the agent > Call tools: its own
        Call tools > Ask the agent
        Ask the agent > Change the agent: a transfer
        Change the agent > Ask the agent
        Ask the agent > Answer: no call
        """,
        {"Ask the agent": MODEL, "Call tools": CALLS, "Change the agent": "handoff"},
    ),
    limits={"max_steps": (0, 100)},
    cards=[Card(Handoff, "Handoff to {agent}", colour="#0e7490")],
    examples=[
        Example(
            "Please refund 18 crowns for order 15.",
            "The refund is queued, and will be paid on Monday.",
            tools=("local_search", "look_up_order", "refund"),
            options={"agents": HELP_DESK},
            rejection="Refunds need a receipt.",
            edit={"amount": 9},
            watch_for="The receptionist has no refund tool, so it hands you to the cashier. "
            "The cashier's refund waits for your approval.",
        ),
        Example(
            tasks.LAKE,
            tasks.DEEPER,
            watch_for="After the handoff, the researcher searches and answers you itself. "
            "Nothing goes back to the receptionist.",
        ),
    ],
)
