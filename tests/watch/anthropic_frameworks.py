"""Somebody's agents, on two frameworks that use Anthropic's client. The argument names one."""

import sys

TASK = "What does an adult ticket for the ferry cost?"
MODEL = "anthropic:claude-sonnet-4-5"


def ticket_price(passenger: str) -> str:
    """Give the price of a ferry ticket."""
    return "14 crowns"


if sys.argv[1] == "pydantic-ai":
    from pydantic_ai import Agent

    print(Agent(MODEL, instructions="Be brief.", tools=[ticket_price]).run_sync(TASK).output)
else:
    from langchain.agents import create_agent

    agent = create_agent(MODEL, [ticket_price], system_prompt="Be brief.")
    print(agent.invoke({"messages": TASK})["messages"][-1].text)
