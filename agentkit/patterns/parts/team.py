"""The agents of a team. An agent is no object with a life of its own: it is a prompt and tools."""

import re
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from agentkit.core import PatternError, Tool


class Agent(TypedDict):
    """Plain JSON, so that a saved run holds its team."""

    name: str
    job: str  # all that the others are told of it
    instructions: NotRequired[str]  # told to it alone
    tools: NotRequired[list[str]]  # the names of some of the run's tools


RESEARCHER = Agent(name="researcher", job="Looks up facts, prices and the time.")
ACCOUNTANT = Agent(name="accountant", job="Does sums, given the numbers.")
SPECIALISTS = [(RESEARCHER, ("search", "current_time")), (ACCOUNTANT, ("calculator", "python"))]
CLERK = "Does the rest, with these tools: {tools}."
ROLE = "You are the {name}. Your job: {job} {instructions}"


def default_team(tools: Sequence[Tool]) -> list[Agent]:
    """For a run that names no agents: its tools, shared out."""
    team, left = [], [tool.name for tool in tools]
    for agent, wanted in SPECIALISTS:
        if own := [name for name in left if name in wanted]:
            team.append(Agent(name=agent["name"], job=agent["job"], tools=own))
            left = [name for name in left if name not in own]
    if left or not team:
        job = CLERK.format(tools=", ".join(left) or "none")
        team.append(Agent(name="clerk", job=job, tools=left))
    return team


def validate_team(agents: Sequence[Agent], tools: Sequence[Tool]) -> dict[str, Agent]:
    team: dict[str, Agent] = {}
    for agent in agents:
        if not (isinstance(agent, dict) and {"name", "job"} <= agent.keys()):
            raise PatternError('An agent is written Agent(name="...", job="...", tools=["..."]).')
        if unknown := agent.keys() - Agent.__annotations__.keys():
            raise PatternError(f"An agent has no {min(unknown)}. For a model, see ByRole.")
        if not re.fullmatch(r"[\w -]{1,40}", name := str(agent["name"])) or name in team:
            raise PatternError(f"Each agent needs a short name of its own, and not {name!r}.")
        names = [tool.name for tool in tools]
        if lacking := [each for each in agent.get("tools", []) if each not in names]:
            raise PatternError(f"{name}'s tools are names from {names}, and not {lacking[0]!r}.")
        team[name] = agent
    return team


def tools_of(agent: Agent, tools: Sequence[Tool]) -> list[Tool]:
    return [tool for tool in tools if tool.name in agent.get("tools", [])]


def describe_role(agent: Agent) -> str:
    instructions = agent.get("instructions", "")
    return ROLE.format(name=agent["name"], job=agent["job"], instructions=instructions).strip()
