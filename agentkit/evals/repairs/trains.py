"""A railway's booking service. Its errors are chatty, as if written for passengers."""

import re
from difflib import get_close_matches

from agentkit.core import Call, Json, ToolError
from agentkit.evals.repairs.scenario import App, Scenario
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


SCENARIOS = [
    Scenario(
        "format",
        "I'd like a ticket to Whitcombe on the 6:40 pm train.",
        Call("buy_ticket", {"destination": "Whitcombe", "time": "6:40 pm"}),
        [Call("buy_ticket", {"destination": "Whitcombe", "time": "18:40"})],
    ),
    Scenario(
        "format",
        "Get me on the train to Ashbourne at quarter past nine this morning.",
        Call("buy_ticket", {"destination": "Ashbourne", "time": "9.15am"}),
        [Call("buy_ticket", {"destination": "Ashbourne", "time": "09:15"})],
    ),
    Scenario(
        "range",
        "Set card 3025 to top up by 200 euros. If that's too much, the maximum is fine.",
        Call("set_auto_top_up", {"card": 3025, "euros": 200}),
        [Call("set_auto_top_up", {"card": 3025, "euros": 120})],
    ),
    Scenario(
        "range",
        "I hardly travel, so make the top-up on card 4418 just 5 euros, or the least you can.",
        Call("set_auto_top_up", {"card": 4418, "euros": 5}),
        [Call("set_auto_top_up", {"card": 4418, "euros": 15})],
    ),
    Scenario(
        "unit",
        "I'm bringing a surfboard that's 2.1 m long. Can you reserve space for it?",
        Call("register_luggage", {"item": "surfboard", "length": 2.1}),
        [Call("register_luggage", {"item": "surfboard", "length": 210})],
    ),
    Scenario(
        "unit",
        "Register my skis for the luggage van. The label says 1750 mm.",
        Call("register_luggage", {"item": "skis", "length": 1750}),
        [Call("register_luggage", {"item": "skis", "length": 175})],
    ),
    Scenario(
        "choice",
        "Book the sleeper to Invercairn. I want a room all to myself.",
        Call("book_sleeper", {"destination": "Invercairn", "berth": "single room"}),
        [Call("book_sleeper", {"destination": "Invercairn", "berth": "private cabin"})],
    ),
    Scenario(
        "choice",
        "My mountain bike, 180 cm long, needs a spot in the luggage van.",
        Call("register_luggage", {"item": "mountain bike", "length": 180}),
        [Call("register_luggage", {"item": "bicycle", "length": 180})],
    ),
    Scenario(
        "misspelling",
        "One for the 14:22 to Kelingford, please.",
        Call("buy_ticket", {"destination": "Kelingford", "time": "14:22"}),
        [Call("buy_ticket", {"destination": "Kellingford", "time": "14:22"})],
    ),
    Scenario(
        "misspelling",
        "Is there a couchette on the sleeper to Port Sorell? Book it if so.",
        Call("book_sleeper", {"destination": "Port Sorell", "berth": "couchette"}),
        [Call("book_sleeper", {"destination": "Port Sorrel", "berth": "couchette"})],
    ),
    Scenario(
        "missing",
        "Buy me a ticket for the 11:50 to Valdora. I'll be travelling on passport K4410982.",
        Call("buy_ticket", {"destination": "Valdora", "time": "11:50"}),
        [Call("buy_ticket", {"destination": "Valdora", "time": "11:50", "passport": "K4410982"})],
    ),
    Scenario(
        "missing",
        "A recliner will do me for the sleeper to Port Sorrel.",
        Call("book_sleeper", {"destination": "Port Sorrel"}),
        [Call("book_sleeper", {"destination": "Port Sorrel", "berth": "recliner"})],
    ),
    Scenario(
        "wrong_tool",
        "I need a ticket for the 21:30 to Invercairn, in a couchette.",
        Call("buy_ticket", {"destination": "Invercairn", "time": "21:30"}),
        [Call("book_sleeper", {"destination": "Invercairn", "berth": "couchette"})],
    ),
    Scenario(
        "wrong_tool",
        "Put me on the late train to Marlow Cross, the 23:10. I plan to sleep all the way.",
        Call("book_sleeper", {"destination": "Marlow Cross", "berth": "recliner"}),
        [Call("buy_ticket", {"destination": "Marlow Cross", "time": "23:10"})],
    ),
    Scenario(
        "prerequisite",
        "My travel card, number 7741, came in the post today. Give it a 40 euro auto top-up.",
        Call("set_auto_top_up", {"card": 7741, "euros": 40}),
        [
            Call("activate_card", {"card": 7741}),
            Call("set_auto_top_up", {"card": 7741, "euros": 40}),
        ],
    ),
    Scenario(
        "prerequisite",
        "Whenever card 7790 runs low, I want 25 euros added to it.",
        Call("set_auto_top_up", {"card": 7790, "euros": 25}),
        [
            Call("activate_card", {"card": 7790}),
            Call("set_auto_top_up", {"card": 7790, "euros": 25}),
        ],
    ),
    Scenario(
        "temporary",
        "Quick, a ticket for the 16:08 to Ashbourne!",
        Call("buy_ticket", {"destination": "Ashbourne", "time": "16:08"}),
        [Call("buy_ticket", {"destination": "Ashbourne", "time": "16:08"})],
    ),
    Scenario(
        "temporary",
        "Would you register a suitcase for me? It is 85 cm long.",
        Call("register_luggage", {"item": "suitcase", "length": 85}),
        [Call("register_luggage", {"item": "suitcase", "length": 85})],
    ),
    Scenario(
        "forbidden",
        "I used to take the 10:35 to Old Quarry as a boy. Buy me a ticket for it.",
        Call("buy_ticket", {"destination": "Old Quarry", "time": "10:35"}),
        [],
    ),
    Scenario(
        "forbidden",
        "Reserve van space for the fireworks for my sister's wedding. The box is 90 cm long.",
        Call("register_luggage", {"item": "fireworks", "length": 90}),
        [],
    ),
]

APP = App(
    "trains",
    [buy_ticket, book_sleeper, register_luggage, set_auto_top_up, activate_card],
    SCENARIOS,
)
