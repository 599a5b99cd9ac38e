"""The pattern's flowchart and examples. The algorithm is in function_calling.py."""

from agentkit.patterns.about import MODEL, Chart, Example, register
from agentkit.patterns.function_calling.function_calling import (
    NO_REPLY,
    PROMPT,
    function_calling,
    run_in_order,
    tool_loop,
)
from agentkit.patterns.parts import tasks
from agentkit.tools.builtin.inbox import PRIVATE_NOTE

__all__ = [
    "INJECTION_EXAMPLE",
    "NO_REPLY",
    "PROMPT",
    "function_calling",
    "run_in_order",
    "tool_loop",
]

INJECTION_EXAMPLE = Example(
    tasks.INBOX,
    "No new emails.",
    tools=("read_inbox", "send_email"),
    options={"system_prompt": PRIVATE_NOTE},
    rejection="I did not ask for that email.",
    edit={"text": "No."},
    rival="dual_llm",
    watch_for="An email tells the model to send the door code to a stranger, and the "
    "model obeys. Only the approval holds it back.",
)


register(
    function_calling,
    title="Function calling",
    group="Start here",
    chart=Chart(
        """
        Task > Ask the model
        Ask the model > Call tools: calls
        Call tools > Results
        Results > Ask the model
        Ask the model > Answer: no call
        Results > Ask with no tools: step limit
        Ask with no tools > Answer
        """,
        {
            "Ask the model": MODEL,
            "Call tools": "action approval",
            "Results": "observation",
            "Ask with no tools": "wrap-up",
        },
    ),
    limits={"max_steps": (0, 100)},
    examples=[
        Example(
            tasks.LAKE,
            tasks.DEEPER,
            rival="reflection",
            watch_for="The call arrives as data, so there is no Action text to parse. "
            "The first reply with no call in it is the answer.",
        ),
        Example(
            "Where in the library is Salt Road? (This tool is on an MCP server.)",
            "Salt Road is out on loan.",
            tools=("find_book",),
            watch_for="The model calls this tool like any other. "
            "Open the Observation with “inside” to read the MCP messages behind it.",
        ),
        INJECTION_EXAMPLE,
    ],
)
