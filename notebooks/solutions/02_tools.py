"""Solutions. 2. Tools"""

from agentkit import ToolError, tool
from agentkit.lessons import ask
from agentkit.tools import calculator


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


def one_call_agent(task, model):
    reply = ask(task, model, tools=[calculator])
    if reply.calls:
        result = calculator(**reply.calls[0].args)
        reply = ask(f"{task}\nThe calculator says {result}. Answer briefly.", model)
    return reply.text


def mend_the_count(run):
    return run.fork(1, 'Action: in_stock(item="pen")')
