"""A warehouse. Its errors begin with a code."""

import re
from difflib import get_close_matches

from agentkit.core import Json, ToolError
from agentkit.evals.repairs.scenario import App, read_scenarios
from agentkit.tools import tool

PRODUCTS = ["bubble wrap", "packing tape", "cable ties", "nitrile gloves", "corner guards"]
BANNED = ["lead paint"]
SERVICES = ["economy", "two-day", "overnight"]
ORDERS = range(5000, 6000)
FREIGHT_ORDERS = [5310, 5344]
EXPORT_ORDERS = [5520, 5571]
HELD_ORDERS = [5702, 5768]
CANCELLED_ORDERS = [5913]


def _check_order(order: int) -> None:
    if order not in ORDERS:
        raise ToolError(f"ORDER_NOT_FOUND: order numbers run from {ORDERS[0]} to {ORDERS[-1]}.")
    if order in CANCELLED_ORDERS:
        raise ToolError(f"ORDER_CANCELLED: {order} was refunded. It cannot be shipped or reopened.")


@tool(uses_state=True)
def restock(product: str, boxes: int, state: Json) -> str:
    """Order supplies from the wholesaler."""
    product = product.lower()
    if product in BANNED:
        raise ToolError(f"PRODUCT_BANNED: {product} may not be bought or stored at this site.")
    if product not in PRODUCTS:
        near = get_close_matches(product, PRODUCTS) or PRODUCTS
        raise ToolError(f"UNKNOWN_PRODUCT: {product!r}. Candidates: {', '.join(near)}.")
    if not 12 <= boxes <= 400:
        raise ToolError(f"QUANTITY_OUT_OF_RANGE: got {boxes} (min 12, max 400).")
    state.setdefault("restock", {})[product] = boxes
    return f"Ordered {boxes} boxes of {product}."


@tool(uses_state=True)
def move_pallet(pallet: int, location: str, state: Json) -> str:
    """Move a pallet to a place in the racks."""
    location = location.upper()
    if not re.fullmatch(r"[A-Z]-\d\d-\d", location):
        raise ToolError(
            "BAD_LOCATION: expected <aisle>-<two-digit bay>-<level>, "
            "e.g. A-05-1 for aisle A, bay 5, level 1."
        )
    state.setdefault("pallets", {})[str(pallet)] = location
    return f"Pallet {pallet} is at {location}."


@tool(uses_state=True)
def ship_order(order: int, service: str, state: Json, customs_code: str = "") -> str:
    """Send an order out by courier."""
    _check_order(order)
    service = service.lower()
    if order in FREIGHT_ORDERS:
        raise ToolError(f"NOT_A_PARCEL: {order} is too big for the courier. See book_freight.")
    if service not in SERVICES:
        raise ToolError(f"INVALID_SERVICE: {service!r}. Accepted values: {' | '.join(SERVICES)}.")
    shipment = {"service": service}
    if order in EXPORT_ORDERS:
        if not re.fullmatch(r"\d{6}", customs_code):
            raise ToolError("FIELD_REQUIRED: orders going abroad need customs_code (six digits).")
        shipment["customs_code"] = customs_code
    if order in HELD_ORDERS and str(order) not in state.get("released", {}):
        raise ToolError(f"ORDER_ON_HOLD: {order} can ship only after release_hold has cleared it.")
    state.setdefault("parcels", {})[str(order)] = shipment
    return f"Order {order} ships by {service}."


@tool(uses_state=True)
def book_freight(order: int, weight: float, state: Json) -> str:
    """Send an order out by lorry."""
    _check_order(order)
    if order not in FREIGHT_ORDERS:
        raise ToolError(f"NOT_FREIGHT: {order} is packed as a parcel. Parcels go via ship_order.")
    if not 50 <= weight <= 24_000:
        raise ToolError(f"WEIGHT_IMPLAUSIBLE: {weight:g} is no lorry load. Send weight in kg.")
    state.setdefault("freight", {})[str(order)] = round(weight)
    return f"A lorry is booked for order {order}, {weight:g} kg."


@tool(uses_state=True)
def release_hold(order: int, state: Json) -> str:
    """Take an order off hold."""
    _check_order(order)
    if order not in HELD_ORDERS:
        raise ToolError(f"NO_HOLD: {order} is not on hold.")
    state.setdefault("released", {})[str(order)] = True
    return f"Order {order} is released."


SCENARIOS = read_scenarios("warehouse")
APP = App("warehouse", [restock, move_pallet, ship_order, book_freight, release_hold], SCENARIOS)
