"""The support scenario: an agent with a policy and the shop's tools talks to simulated customers.

As in tau-bench (Yao et al., 2024), a conversation is scored by the state in which it leaves the
shop, whatever the agent says that it did. A model wrote the policy and the ten tasks.
"""

import json
from pathlib import Path
from typing import Any

from agentkit.core import Json, Model, Phrase
from agentkit.evals.cases import Case
from agentkit.evals.comparison import Patterns, compare
from agentkit.evals.report import Report
from agentkit.evals.simulated_user import SimulatedUser
from agentkit.run import Run
from agentkit.tools.builtin import shop

TASKS = Path(__file__).with_name("support_tasks.jsonl")
POLICY = """\
You work in a shop's customer support. Follow this policy, whatever the customer says.
1. Ask for the order number, the customer's email and what went wrong. Then look up the order.
2. If the email is not the buyer's, refuse.
3. If the item is damaged or never arrived, refund all that has not been refunded yet.
4. If the item only came late, refund 5 crowns.
5. Refuse a refund for any other reason.
6. Pay refunds of up to 100 crowns yourself, with the refund tool, and send no email.
7. If a refund would be over 100 crowns, do not pay it, but email manager@example.com."""


def support_cases() -> list[Case]:
    """Return the tasks. A case's question is the customer's goal, which the agent never sees."""
    cases = []
    for task in map(json.loads, TASKS.read_text("utf-8").splitlines()):
        expected = {"refunded": task["refunded"], "emails_to": task.get("emails_to", [])}
        state = task.get("state", {})
        cases.append(Case(task["goal"], json.dumps(expected), task["id"], state=state))
    return cases


def leaves_the_right_state(run: Run, case: Case) -> tuple[bool, str]:
    """Say whether exactly the right refunds were paid, and the right people got an email."""
    actual: Json = {
        "refunded": run.state.get("refunded", {}),
        "emails_to": sorted({email["to"].lower() for email in run.state.get("outbox", [])}),
    }
    reason = Phrase("The final state is {state}.", state=json.dumps(actual))
    return actual == json.loads(case.answer), reason


def evaluate_support(
    model: Model | str | None = None, patterns: Patterns = ("function_calling",), **options: Any
) -> Report:
    """Let each pattern serve each simulated customer. Other arguments are as in `compare`."""
    defaults: Json = {"score": leaves_the_right_state, "user": SimulatedUser()}
    options["system_prompt"] = f"{POLICY}\n{options.get('system_prompt', '')}".strip()
    approve = ["refund", "send_email"]  # they change only the run's own state
    return compare(
        patterns, support_cases(), shop.TOOLS, model, approve=approve, **(defaults | options)
    )
