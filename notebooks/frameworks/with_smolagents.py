"""The ferry question, in smolagents. It has not been changed for agentkit."""

from smolagents import CodeAgent, OpenAIModel, tool

TASK = "What does an adult ticket for the ferry cost?"


@tool
def ticket_price(passenger: str) -> str:
    """Give the price of a ferry ticket.

    Args:
        passenger: adult or child
    """
    return "6 crowns" if passenger == "child" else "14 crowns"


agent = CodeAgent([ticket_price], OpenAIModel("gpt-4o-mini"), max_steps=4, verbosity_level=0)
print(agent.run(TASK))
