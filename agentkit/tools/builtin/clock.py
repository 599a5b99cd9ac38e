"""The `current_time` tool."""

from collections.abc import Callable
from datetime import UTC, datetime

from agentkit.core import Tool
from agentkit.tools.builtin.timezones import find_zone
from agentkit.tools.define import tool

LESSON_MOMENT = datetime(2025, 3, 14, 9, 30, tzinfo=UTC)
# strftime("%A") would follow the computer's language.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def fixed_clock(moment: datetime = LESSON_MOMENT) -> Tool:
    """Make a `current_time` tool that always gives one moment, which is in UTC by default."""
    stopped = moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    return _clock_tool(lambda: stopped, note=" (fixed clock)")


def _clock_tool(now: Callable[[], datetime], note: str = "") -> Tool:
    @tool(repeatable=True)
    def current_time(timezone: str = "UTC") -> str:
        """Get the current date and time.

        Args:
            timezone: Such as Asia/Tokyo
        """
        zone = find_zone(timezone)
        local = now().astimezone(zone)
        return f"{WEEKDAYS[local.weekday()]} {local:%Y-%m-%d %H:%M:%S} {zone}{note}"

    return current_time


current_time = _clock_tool(lambda: datetime.now(UTC))
