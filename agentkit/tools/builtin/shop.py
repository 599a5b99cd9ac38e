"""An invented shop, for lessons on approval. Its refunds and emails live in the run's state."""

from agentkit.core import Json, Phrase, ToolError
from agentkit.tools.define import tool

# For each order: the item, the crowns paid, and the customer.
ORDERS = {
    7: ("a teapot", 40, "mia@example.com"),
    12: ("a bicycle", 650, "omar@example.com"),
    15: ("an umbrella", 18, "lin@example.com"),
}


@tool(repeatable=True, uses_state=True)
def look_up_order(order: int, state: Json) -> str:
    """Show what an order was, what was paid, and who bought it."""
    item, paid, email = _order(order)
    refunded = state.get("refunded", {}).get(str(order), 0)
    so_far = f" Refunded so far: {refunded} crowns." if refunded else ""
    return f"Order {order} was {item}. {email} paid {paid} crowns.{so_far}"


@tool(needs_approval=True, uses_state=True)
def refund(order: int, amount: int, state: Json) -> str:
    """Pay an amount of crowns back to the customer."""
    refunded = state.setdefault("refunded", {})
    _, paid, _ = _order(order)
    left = paid - refunded.get(str(order), 0)
    if not 0 < amount <= left:
        raise ToolError(
            Phrase(
                "Order {order} has {left} crowns left to refund, so {amount} cannot be.",
                order=order,
                left=left,
                amount=amount,
            )
        )
    refunded[str(order)] = refunded.get(str(order), 0) + amount
    return f"Refunded {amount} crowns for order {order}."


@tool(needs_approval=True, uses_state=True)
def send_email(to: str, text: str, state: Json) -> str:
    """Send an email."""
    state.setdefault("outbox", []).append({"to": to, "text": text})
    return f"The email to {to} is in the outbox."


def _order(order: int) -> tuple[str, int, str]:
    if order not in ORDERS:
        orders = ", ".join(map(str, ORDERS))
        raise ToolError(
            Phrase(
                "There is no order {order}. The orders are {orders}.", order=order, orders=orders
            )
        )
    return ORDERS[order]


TOOLS = [look_up_order, refund, send_email]
