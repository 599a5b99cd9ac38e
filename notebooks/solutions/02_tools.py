"""Solutions. 2. Tools"""

from agentkit import ToolError, tool


@tool
def to_feet(metres: float) -> float:
    """Convert metres to feet."""
    return metres / 0.3048


def opening_hours(day):
    hours = {"friday": "10 to 16", "saturday": "9 to 18", "sunday": "closed"}
    if day.lower() not in hours:
        raise ToolError(f"There are no hours for {day!r}. The days are: {', '.join(hours)}.")
    return hours[day.lower()]


def call_tool(tools, name, args):
    try:
        return str(tools[name](**args))
    except Exception as error:
        return f"Error: {error!r}"
