"""A smart home's hub. Its errors are terse, like a command line's."""

import re
from difflib import get_close_matches

from agentkit.core import Json, ToolError
from agentkit.evals.repairs.scenario import App, read_scenarios
from agentkit.tools import tool

DEVICES = {
    "kitchen light": "set_light",
    "porch light": "set_light",
    "nursery light": "set_light",
    "attic light": "set_light",
    "floor lamp": "set_plug",
    "dehumidifier": "set_plug",
    "aquarium pump": "set_plug",
    "fan": "set_plug",
    "oven": "set_plug",
    "smoke alarm": "set_plug",
    "towel rail": "set_plug",
    "thermostat": "set_heating",
    "floor heating": "set_heating",
    "lawn sprinkler": "schedule_watering",
    "greenhouse mister": "schedule_watering",
}
UNPAIRED = ["attic light", "towel rail"]
NO_REMOTE_CONTROL = ["oven", "smoke alarm"]
NEED_PIN = {"aquarium pump": "4826"}
MODES = ["comfort", "eco", "away"]
WEEKDAYS = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


def _known(device: str) -> str:
    device = device.lower()
    if device not in DEVICES:
        near = get_close_matches(device, DEVICES, n=1) or list(DEVICES)
        raise ToolError(f"{device}: no such device (try: {', '.join(near)})")
    return device


def _ready(device: str, command: str, state: Json) -> str:
    device = _known(device)
    if device in NO_REMOTE_CONTROL:
        raise ToolError(f"{device}: permission denied; remote control is disabled for safety")
    if DEVICES[device] != command:
        raise ToolError(f"{device}: {command} not supported; device responds to {DEVICES[device]}")
    if device in UNPAIRED and device not in state.get("paired", {}):
        raise ToolError(f"{device}: not paired with hub; pair_device must run first")
    return device


@tool(uses_state=True)
def set_light(device: str, brightness: int, state: Json, colour: str = "") -> str:
    """Change a light."""
    device = _ready(device, "set_light", state)
    if not 10 <= brightness <= 100:
        raise ToolError(f"brightness {brightness} out of range (dimmer supports 10..100 percent)")
    if colour and not re.fullmatch(r"#[0-9a-fA-F]{6}", colour):
        raise ToolError(f"cannot parse colour {colour!r}: want hex in the form #RRGGBB")
    state[device] = {"brightness": brightness, "colour": colour.lower() or "#ffffff"}
    return f"{device}: {brightness}%, {state[device]['colour']}"


@tool(uses_state=True)
def set_plug(device: str, power: str, state: Json, pin: str = "") -> str:
    """Switch a smart plug."""
    device, power = _ready(device, "set_plug", state), power.lower()
    if power not in ("on", "off"):
        raise ToolError(f"invalid power {power!r} (choose from 'on', 'off')")
    if device in NEED_PIN and pin != NEED_PIN[device]:
        raise ToolError(f"{device}: child lock is set; pass the household code as pin")
    state[device] = power
    return f"{device}: {power}"


@tool(uses_state=True)
def set_heating(device: str, temperature: float, state: Json, mode: str = "comfort") -> str:
    """Change the heating."""
    device, mode = _ready(device, "set_heating", state), mode.lower()
    if mode not in MODES:
        raise ToolError(f"invalid mode {mode!r} (choose from {', '.join(map(repr, MODES))})")
    if temperature > 45:
        raise ToolError(f"temperature {temperature:g} looks like fahrenheit; hub takes celsius")
    if not 7 <= temperature <= 28:
        raise ToolError(f"temperature {temperature:g} out of range (7..28)")
    state[device] = {"temperature": round(temperature, 1), "mode": mode}
    return f"{device}: {temperature:g} C, {mode}"


@tool(uses_state=True)
def schedule_watering(device: str, days: str, duration: int, state: Json) -> str:
    """Set when the garden is watered, and for how long."""
    device = _ready(device, "schedule_watering", state)
    chosen = [day.strip() for day in days.lower().split(",")]
    if any(day not in WEEKDAYS for day in chosen):
        raise ToolError(f"cannot parse days {days!r}: want comma-separated list like mon,wed,sun")
    if duration < 60:
        raise ToolError(f"duration {duration} too short to open valve; note the unit is seconds")
    state[device] = {"days": [day for day in WEEKDAYS if day in chosen], "seconds": duration}
    return f"{device}: {duration} s on {', '.join(chosen)}"


@tool(uses_state=True)
def pair_device(device: str, state: Json) -> str:
    """Connect a device to the hub."""
    device = _known(device)
    if device in UNPAIRED:
        state.setdefault("paired", {})[device] = True
    return f"{device}: paired"


SCENARIOS = read_scenarios("home")
APP = App("home", [set_light, set_plug, set_heating, schedule_watering, pair_device], SCENARIOS)
