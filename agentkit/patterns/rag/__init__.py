"""The pattern's flowchart and examples. The algorithm is in rag.py."""

from agentkit.patterns.about import CALLS, Card, Chart, Example, register
from agentkit.patterns.rag.rag import Query, rag

__all__ = ["rag"]


register(
    rag,
    title="Retrieval (RAG)",
    group="Context",
    required_tools=["search"],
    chart=Chart(
        """
        Task > Rewrite the query
        Rewrite the query > Search
        Search > Write, and cite
        Write, and cite > Check the citations
        Check the citations > Write, and cite: false
        Check the citations > Answer: true, or limit
        """,
        {
            "Rewrite the query": "query",
            "Search": CALLS,
            "Write, and cite": "writer",
            "Check the citations": "critique",
        },
    ),
    limits={"num_passages": (1, 10), "max_retries": (0, 100)},
    cards=[Card(Query, "Query", colour="#7c5cd6")],
    not_passed=["no_citation", "false_citation"],
    examples=[
        Example(
            "How long does the boat to Dunmarsh take?",
            "[1] Heron Ferry: The ferry to Dunmarsh takes 40 minutes.",
            watch_for="Only the third passage has the answer. "
            "The model quotes it, and code checks that the quotation is really there.",
        ),
        Example(
            "飞蛾博物馆哪天不开门？",
            "[1] 飞蛾博物馆: 飞蛾博物馆每周五闭馆。",
            watch_for="The model rewrites the question as a query. "
            "Before the answer is shown, code checks its quotations against the passage.",
        ),
    ],
)
