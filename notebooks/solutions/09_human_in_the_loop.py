"""Solutions. 9. Human in the loop"""

from agentkit import tool


@tool(needs_approval=True, uses_state=True)
def cancel_order(order: int, state: dict) -> str:
    """Cancel an order."""
    state.setdefault("cancelled", []).append(order)
    return f"Order {order} is cancelled."


def decide(run):
    while run.pending:
        for call in run.pending:
            if call.tool == "refund" and call.args["amount"] <= 20:
                run.approve(call.id)
            else:
                run.reject(call.id, "Only refunds of up to 20 crowns are allowed.")
        run.finish()


def mend_the_refund(run):
    return run.fork(1, "Action: look_up_order(order=15)")
