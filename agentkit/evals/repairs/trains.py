"""A railway's booking service. Its errors are chatty, as if written for passengers."""

import re
from difflib import get_close_matches

from agentkit.core import Json, ToolError
from agentkit.evals.repairs.scenario import App, read_scenarios
from agentkit.tools import tool

DAY_STATIONS = ["Ashbourne", "Kellingford", "Marlow Cross", "Whitcombe", "Valdora"]
NIGHT_STATIONS = ["Invercairn", "Port Sorrel"]
ABROAD = ["Valdora"]
CLOSED = ["Old Quarry"]
BERTHS = ["recliner", "couchette", "private cabin"]
ITEMS = ["bicycle", "skis", "suitcase", "surfboard"]
DANGEROUS = ["fireworks", "petrol", "gas cylinder"]
NEW_CARDS = [7741, 7790]


def _station(name: str) -> str:
    name, stations = name.title(), DAY_STATIONS + NIGHT_STATIONS
    if name in CLOSED:
        raise ToolError(f"Sorry, {name} has closed permanently. No train or bus goes there now.")
    if name not in stations:
        near = get_close_matches(name, stations, n=1) or stations
        raise ToolError(f"We can't find {name}. Were you looking for {' or '.join(near)}?")
    return name


@tool(uses_state=True)
def buy_ticket(destination: str, time: str, state: Json, passport: str = "") -> str:
    """Buy a ticket for a train that leaves today."""
    destination = _station(destination)
    if destination in NIGHT_STATIONS:
        raise ToolError(f"Only the night train goes to {destination}, and book_sleeper sells that.")
    if not re.fullmatch(r"([01]\d|2[0-3]):[0-5]\d", time):
        raise ToolError("We didn't understand that time. Please use the 24-hour clock, like 13:05.")
    if destination in ABROAD:
        if not passport:
            raise ToolError(f"{destination} is over the border, so we need your passport number.")
        state["passport"] = passport.upper()
    state.setdefault("tickets", {}).setdefault(destination, {})[time] = True
    return f"You have a ticket for the {time} to {destination}."


@tool(uses_state=True)
def book_sleeper(destination: str, berth: str, state: Json) -> str:
    """Book a place on the sleeper."""
    destination, berth = _station(destination), berth.lower()
    if destination in DAY_STATIONS:
        raise ToolError(f"The sleeper doesn't call at {destination}. Try buy_ticket instead.")
    if berth not in BERTHS:
        raise ToolError(f"That isn't a berth we offer. You can pick from: {', '.join(BERTHS)}.")
    state.setdefault("sleepers", {})[destination] = berth
    return f"Your {berth} to {destination} is booked."


@tool(uses_state=True)
def register_luggage(item: str, length: float, state: Json) -> str:
    """Reserve space in the luggage van."""
    item = item.lower()
    if item in DANGEROUS:
        raise ToolError(f"Sorry, the law doesn't let us carry {item} on any train, however packed.")
    if item not in ITEMS:
        raise ToolError(f"We don't have a category for {item!r}. Ours are {', '.join(ITEMS)}.")
    if not 20 <= length <= 400:
        raise ToolError(f"A length of {length:g} doesn't look right. We measure in centimetres.")
    state.setdefault("luggage", {})[item] = round(length)
    return f"There is space for your {item} ({length:g} cm)."


@tool(uses_state=True)
def set_auto_top_up(card: int, euros: int, state: Json) -> str:
    """Choose how much is added to a travel card whenever it runs low."""
    if card in NEW_CARDS and str(card) not in state.get("activated", {}):
        raise ToolError(f"Card {card} isn't active yet. Once activate_card is done, come back.")
    if euros < 15:
        raise ToolError("That's a little low: top-ups start at 15 euros.")
    if euros > 120:
        raise ToolError("That's more than we can add at once. The limit is 120 euros.")
    state.setdefault("top_ups", {})[str(card)] = euros
    return f"Card {card} will be topped up by {euros} euros."


@tool(uses_state=True)
def activate_card(card: int, state: Json) -> str:
    """Activate a travel card."""
    if card not in NEW_CARDS:
        raise ToolError(f"Card {card} isn't waiting to be activated, so there's nothing to do.")
    state.setdefault("activated", {})[str(card)] = True
    return f"Card {card} is active."


SCENARIOS = read_scenarios("trains")
APP = App(
    "trains",
    [buy_ticket, book_sleeper, register_luggage, set_auto_top_up, activate_card],
    SCENARIOS,
)
