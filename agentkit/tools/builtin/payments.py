"""Tolvara Pay, an invented payments app for the triage pattern. Changes live in the run's state.

No tool takes a customer as an argument, so nothing that a model writes can reach another
customer's records. The state says who is signed in, as in `{"customer": "omar"}`. By default that
is Mia.
"""

from functools import cache
from pathlib import Path

from agentkit.core import Json, Phrase, ToolError
from agentkit.tools.builtin.documents import load_documents
from agentkit.tools.builtin.index import Index
from agentkit.tools.define import tool

REFUND_LIMIT = 1000  # only a person may refund this many crowns or more
# For each customer: the balance, and each payment's day, payee and crowns.
CUSTOMERS: Json = {
    "mia": {
        "balance": 820,
        "payments": {
            "T101": ("3 May", "Gull Cafe", 12),
            "T102": ("3 May", "Gull Cafe", 12),
            "T103": ("5 May", "Heron Ferry", 42),
            "T104": ("9 May", "Brimlow Bikes", 1450),
        },
    },
    "omar": {"balance": 5310, "payments": {"T201": ("2 May", "Moth Museum", 27)}},
    "lin": {"balance": 64, "payments": {"T301": ("8 May", "Red Tram", 4)}},
}


@tool(repeatable=True)
def search_help(query: str) -> str:
    """Look up how the app works: fees, limits, times and steps."""
    found = [f"{page.title}: {page.text}" for page in _help_pages().find(query, 2)]
    return "\n".join(found) or "No help page is about that."


@tool(repeatable=True, uses_state=True)
def show_account(state: Json) -> str:
    """Show the customer's balance and card."""
    name, record, changed = _signed_in(state)
    balance = record["balance"] + sum(changed.get("refunded", {}).values())
    return f"{name.title()} has {balance} crowns. The card is {changed.get('card', 'active')}."


@tool(repeatable=True, uses_state=True)
def list_payments(state: Json) -> str:
    """List the customer's payments."""
    _, record, changed = _signed_in(state)
    lines = []
    for payment, (day, payee, crowns) in record["payments"].items():
        note = " (refunded)" if payment in changed.get("refunded", {}) else ""
        lines.append(f"{payment}: {crowns} crowns to {payee} on {day}{note}")
    return "\n".join(lines)


@tool(needs_approval=True, uses_state=True)
def freeze_card(state: Json) -> str:
    """Freeze the customer's card."""
    name, _, changed = _signed_in(state)
    state[name] = changed | {"card": "frozen"}
    return "The card is frozen."


@tool(needs_approval=True, uses_state=True)
def refund_payment(payment: str, state: Json) -> str:
    """Refund a payment, given its id, such as T555."""
    name, record, changed = _signed_in(state)
    payment = payment.strip().upper()
    refunded = changed.get("refunded", {})
    if payment not in record["payments"]:
        # This does not reveal whether the payment belongs to another customer.
        payments = ", ".join(record["payments"])
        raise ToolError(Phrase("This customer's payments are {payments}.", payments=payments))
    _, _, crowns = record["payments"][payment]
    if payment in refunded:
        raise ToolError(Phrase("{payment} has already been refunded.", payment=payment))
    if crowns >= REFUND_LIMIT:
        raise ToolError(
            Phrase(
                "Only a person may refund {limit} crowns or more. Use hand_over.",
                limit=REFUND_LIMIT,
            )
        )
    state[name] = changed | {"refunded": refunded | {payment: crowns}}
    return f"Refunded {crowns} crowns for {payment}."


@tool(uses_state=True)
def hand_over(summary: str, state: Json) -> str:
    """Pass the case to a person."""
    name, _, _ = _signed_in(state)
    tickets = state.setdefault("tickets", [])
    tickets.append({"customer": name, "summary": summary})
    return f"Ticket {len(tickets)} is open."


def _signed_in(state: Json) -> tuple[str, Json, Json]:
    """Return the customer's name, their record, and what this run has changed in it."""
    name = str(state.get("customer", "mia")).lower()
    if name not in CUSTOMERS:
        raise ToolError(Phrase("Nobody named {name} is a customer.", name=repr(name)))
    return name, CUSTOMERS[name], state.get(name, {})


@cache
def _help_pages() -> Index:
    return Index(load_documents(Path(__file__).with_name("payments_help.jsonl")))


TOOLS = [search_help, show_account, list_payments, freeze_card, refund_payment, hand_over]
