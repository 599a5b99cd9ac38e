"""The ferry question, in pydantic-ai. It has not been changed for agentkit."""

from pydantic_ai import Agent

TASK = "What does an adult ticket for the ferry cost?"


def ticket_price(passenger: str) -> str:
    """Give the price of a ferry ticket.

    Args:
        passenger: adult or child
    """
    return "6 crowns" if passenger == "child" else "14 crowns"


agent = Agent("openai:gpt-4o-mini", tools=[ticket_price])
print(agent.run_sync(TASK).output)
