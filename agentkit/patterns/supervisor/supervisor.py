"""A supervisor: an agent whose tools are other agents. Each is told only the task it is given."""

from collections.abc import Sequence
from dataclasses import dataclass

from agentkit.core import Answer, Call, Message, Note, Parallel, Result, Steps, Tool
from agentkit.patterns.function_calling import PROMPT as WORKER_PROMPT
from agentkit.patterns.function_calling import tool_loop
from agentkit.patterns.parts.conversation import initial_messages
from agentkit.patterns.parts.own_calls import has_text_arguments, refuse, text_argument, tool_spec
from agentkit.patterns.parts.team import Agent, default_team, describe_role, tools_of, validate_team

PROMPT = """\
You lead a team. You know no facts yourself and do no sums. Split the request into its parts, and \
for each part call the function of the member whose job it is. Members cannot see this \
conversation, so put the names and numbers that they need in the task. When you have all that was \
asked, answer briefly, in the user's language."""
TASK = "Only the part that is this member's job"


@dataclass
class Delegation(Note):
    agent: str
    text: str


@dataclass
class Report(Note):
    """All that the supervisor learns of an agent's work."""

    agent: str
    text: str


def supervisor(
    task: str,
    tools: Sequence[Tool],
    agents: Sequence[Agent] = (),
    max_steps: int = 8,  # for the supervisor, and for each task that it gives out
    system_prompt: str = "",
    history: Sequence[Message] = (),
) -> Steps[Answer]:
    """One agent gives tasks to the others, and answers from their reports."""
    team = {
        f"ask_{name}": a for name, a in validate_team(agents or default_team(tools), tools).items()
    }

    def run_worker(call: Call) -> Steps[Result]:
        if call.tool not in team or not has_text_arguments(call, "task"):
            return (yield from refuse(call, f"Call one of {', '.join(team)}, with a task."))
        agent, brief = team[call.tool], text_argument(call, "task")
        yield Delegation(agent["name"], brief)
        own = initial_messages(
            f"{WORKER_PROMPT}\n\n{describe_role(agent)}", system_prompt, (), brief
        )
        done = yield from tool_loop(own, tools_of(agent, tools), max_steps, name=agent["name"])
        yield Report(agent["name"], done.text)
        is_whole = done.stop_reason == "finished"
        return Result(done.text if is_whole else f"Unfinished ({done.stop_reason}): {done.text}")

    def delegate(calls: list[Call]) -> Steps[list[Result]]:
        reports: list[Result] = yield Parallel([run_worker(call) for call in calls])
        return reports

    members = [tool_spec(name, agent["job"], task=TASK) for name, agent in team.items()]
    messages = initial_messages(PROMPT, system_prompt, history, task)
    return (yield from tool_loop(messages, members, max_steps, delegate, "supervisor"))
