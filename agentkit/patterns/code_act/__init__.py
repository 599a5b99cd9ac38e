"""The pattern's flowchart and examples. The algorithm is in code_act.py."""

from agentkit.patterns.about import MODEL, Card, Chart, Example, register
from agentkit.patterns.code_act.code_act import Code, code_act, run_code

__all__ = ["code_act", "run_code"]


register(
    code_act,
    title="CodeAct",
    group="Code",
    chart=Chart(
        """
        Task > Write code
        Write code > Sandbox
        Sandbox > Call tools: a function
        Call tools > Sandbox
        Sandbox > Write code: what it printed
        Sandbox > Answer: final_answer
        """,
        {"Write code": MODEL, "Sandbox": "code observation", "Call tools": "action approval"},
    ),
    limits={"max_steps": (0, 100)},
    cards=[Card(Code, "Code", colour="#2b7de9", is_code=True)],
    runs_code=True,
    reply_forms={"": "Thought: ...\n<code>\n...\n</code>"},
    examples=[
        Example(
            "How many numbers from 1 to 1000 are divisible by 7 but not by 5?",
            "<code>\nfinal_answer(1000 // 7)\n</code>",
            fork_at="code",
            watch_for="The model does not count. "
            "It writes one line of Python, and the sandbox works out the answer.",
        ),
    ],
)
