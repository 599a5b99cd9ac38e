"""The ferry question, in the OpenAI Agents SDK. It has not been changed for agentkit."""

from agents import Agent, Runner, function_tool

TASK = "What does an adult ticket for the ferry cost?"


@function_tool
def ticket_price(passenger: str) -> str:
    """Give the price of a ferry ticket.

    Args:
        passenger: adult or child
    """
    return "6 crowns" if passenger == "child" else "14 crowns"


agent = Agent(name="Ferry desk", model="gpt-4o-mini", tools=[ticket_price])
print(Runner.run_sync(agent, TASK).final_output)
