"""The ferry question, in LangGraph. It has not been changed for agentkit."""

from langchain.agents import create_agent
from langchain_openai import ChatOpenAI

TASK = "What does an adult ticket for the ferry cost?"


def ticket_price(passenger: str) -> str:
    """Give the price of a ferry ticket.

    Args:
        passenger: adult or child
    """
    return "6 crowns" if passenger == "child" else "14 crowns"


agent = create_agent(ChatOpenAI(model="gpt-4o-mini"), [ticket_price])  # which builds a graph
print(agent.invoke({"messages": [("user", TASK)]})["messages"][-1].content)
