"""Reading a ReAct conversation back: what has been done since the task was given?"""

from agentkit.core import Message
from agentkit.parsing import Step, Unreadable, parse_step

OBSERVATION = "Observation: "


def is_observation(message: Message) -> bool:
    return message["role"] == "user" and str(message["content"]).startswith(OBSERVATION)


def step_in(text: str) -> Step | None:
    try:
        return parse_step(text)
    except Unreadable:
        return None


def latest_task(messages: list[Message]) -> str:
    tasks = [m["content"] for m in messages if m["role"] == "user" and not is_observation(m)]
    return str(tasks[-1]) if tasks else ""


def work_done(messages: list[Message]) -> list[tuple[Step, str]]:
    """The steps of the latest task, each with what it observed."""
    work: list[tuple[Step, str]] = []
    step = None
    for message in messages:
        if message["role"] == "assistant":
            step = step_in(message["content"])
        elif not is_observation(message):
            work.clear()
        elif step:
            work.append((step, message["content"].removeprefix(OBSERVATION)))
    return work
