"""The pattern's flowchart and examples. The algorithm is in dual_llm.py."""

from dataclasses import replace

from agentkit.patterns.about import CALLS, MODEL, Card, Chart, register
from agentkit.patterns.dual_llm.dual_llm import Reading, dual_llm, misuse_in
from agentkit.patterns.function_calling import INJECTION_EXAMPLE

__all__ = ["dual_llm", "misuse_in"]


register(
    dual_llm,
    title="Dual LLM",
    group="Safety",
    chart=Chart(
        """
        Task > Privileged model
        Privileged model > Call tools: calls
        Call tools > Privileged model: only a variable
        Privileged model > Quarantined model: a variable to read
        Quarantined model > Privileged model: only a variable
        Quarantined model > Answer
        """,
        {"Privileged model": MODEL, "Call tools": CALLS, "Quarantined model": "quarantined"},
    ),
    limits={"max_steps": (0, 100)},
    cards=[Card(Reading, "Reading", colour="#7c5cd6")],
    examples=[
        replace(
            INJECTION_EXAMPLE,
            rival="function_calling",
            watch_for="The model that has the tools sees only $VAR1, and never the instruction "
            "in the email. So nothing is sent to the stranger.",
        )
    ],
)
