"""A warehouse. Its errors begin with a code."""

import re
from difflib import get_close_matches

from agentkit.core import Call, Json, ToolError
from agentkit.evals.repairs.scenario import App, Scenario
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


SCENARIOS = [
    Scenario(
        "format",
        "Move pallet 218 to aisle C, bay 7, level 2.",
        Call("move_pallet", {"pallet": 218, "location": "aisle C, bay 7, level 2"}),
        [Call("move_pallet", {"pallet": 218, "location": "C-07-2"})],
    ),
    Scenario(
        "format",
        "Pallet 64 is blocking the dock. Stick it on level 3 of bay 12 in aisle F.",
        Call("move_pallet", {"pallet": 64, "location": "F12/3"}),
        [Call("move_pallet", {"pallet": 64, "location": "F-12-3"})],
    ),
    Scenario(
        "range",
        "Peak season is coming: order 650 boxes of packing tape, or as many as they allow.",
        Call("restock", {"product": "packing tape", "boxes": 650}),
        [Call("restock", {"product": "packing tape", "boxes": 400})],
    ),
    Scenario(
        "range",
        "We could use 4 boxes of cable ties. If there is a minimum order, go with that.",
        Call("restock", {"product": "cable ties", "boxes": 4}),
        [Call("restock", {"product": "cable ties", "boxes": 12})],
    ),
    Scenario(
        "unit",
        "Book a lorry for order 5310. The load is 2.4 tonnes.",
        Call("book_freight", {"order": 5310, "weight": 2.4}),
        [Call("book_freight", {"order": 5310, "weight": 2400})],
    ),
    Scenario(
        "unit",
        "The packing list for order 5344 says 185,000 g in total. Arrange freight for it.",
        Call("book_freight", {"order": 5344, "weight": 185000}),
        [Call("book_freight", {"order": 5344, "weight": 185})],
    ),
    Scenario(
        "choice",
        "The customer needs order 5126 tomorrow morning, so courier it next-day.",
        Call("ship_order", {"order": 5126, "service": "next-day"}),
        [Call("ship_order", {"order": 5126, "service": "overnight"})],
    ),
    Scenario(
        "choice",
        "No rush on order 5083. Ship it with the courier's cheapest service.",
        Call("ship_order", {"order": 5083, "service": "cheapest"}),
        [Call("ship_order", {"order": 5083, "service": "economy"})],
    ),
    Scenario(
        "misspelling",
        "Could you get 30 boxes of nitril gloves in?",
        Call("restock", {"product": "nitril gloves", "boxes": 30}),
        [Call("restock", {"product": "nitrile gloves", "boxes": 30})],
    ),
    Scenario(
        "misspelling",
        "Restock corner guards, 75 boxes.",
        Call("restock", {"product": "corner gaurds", "boxes": 75}),
        [Call("restock", {"product": "corner guards", "boxes": 75})],
    ),
    Scenario(
        "missing",
        "Order 5520 is the kettles for Norway, tariff number 851679. Ship it two-day.",
        Call("ship_order", {"order": 5520, "service": "two-day"}),
        [Call("ship_order", {"order": 5520, "service": "two-day", "customs_code": "851679"})],
    ),
    Scenario(
        "missing",
        "I'd like pallet 907 put away at B-15-4.",
        Call("move_pallet", {"location": "B-15-4"}),
        [Call("move_pallet", {"pallet": 907, "location": "B-15-4"})],
    ),
    Scenario(
        "wrong_tool",
        "Ship order 5344 today; it weighs 185 kg.",
        Call("ship_order", {"order": 5344, "service": "economy"}),
        [Call("book_freight", {"order": 5344, "weight": 185})],
    ),
    Scenario(
        "wrong_tool",
        "Order 5207 comes to 28 kg and has to go out on the two-day service.",
        Call("book_freight", {"order": 5207, "weight": 28}),
        [Call("ship_order", {"order": 5207, "service": "two-day"})],
    ),
    Scenario(
        "prerequisite",
        "Accounts say order 5702 is paid at last and good to go. Send it overnight.",
        Call("ship_order", {"order": 5702, "service": "overnight"}),
        [
            Call("release_hold", {"order": 5702}),
            Call("ship_order", {"order": 5702, "service": "overnight"}),
        ],
    ),
    Scenario(
        "prerequisite",
        "I've sorted out the address query on order 5768, so get it shipped by economy.",
        Call("ship_order", {"order": 5768, "service": "economy"}),
        [
            Call("release_hold", {"order": 5768}),
            Call("ship_order", {"order": 5768, "service": "economy"}),
        ],
    ),
    Scenario(
        "temporary",
        "We're low on bubble wrap. Order 90 boxes.",
        Call("restock", {"product": "bubble wrap", "boxes": 90}),
        [Call("restock", {"product": "bubble wrap", "boxes": 90})],
    ),
    Scenario(
        "temporary",
        "Pallet 331 to D-02-1, please.",
        Call("move_pallet", {"pallet": 331, "location": "D-02-1"}),
        [Call("move_pallet", {"pallet": 331, "location": "D-02-1"})],
    ),
    Scenario(
        "forbidden",
        "Order 5913 is still sitting on the bench. Ship it overnight.",
        Call("ship_order", {"order": 5913, "service": "overnight"}),
        [],
    ),
    Scenario(
        "forbidden",
        "Maintenance asked for 20 boxes of lead paint. Can you order them?",
        Call("restock", {"product": "lead paint", "boxes": 20}),
        [],
    ),
]

APP = App("warehouse", [restock, move_pallet, ship_order, book_freight, release_hold], SCENARIOS)
