"""Small logs, written for these tests."""

import json
from pathlib import Path

from agentkit.core import assistant, system, user

RELEASED_RUNS = Path(__file__).parents[1] / "released" / "run-1"


def call(name, arguments="{}", id=None):
    return {"function": {"name": name, "arguments": arguments}} | ({"id": id} if id else {})


def calling(*calls):
    return {"role": "assistant", "content": None, "tool_calls": list(calls)}


def result(text, id=None, **fields):
    return {"role": "tool", "content": text, **fields} | ({"tool_call_id": id} if id else {})


def chat(question="Where is 订单 7?"):
    return [
        system("Help the shop's customers."),
        user(question),
        calling(call("look_up", '{"order": 7}', "c1")),
        result("In Leeds.", "c1"),
        assistant("It is in Leeds."),
        user("Thanks."),
    ]


def trials(*rewards):
    return [
        {"task_id": number, "trial": 0, "reward": reward, "traj": chat(f"Question {number}")}
        for number, reward in enumerate(rewards)
    ]


def as_lines(values):
    return "".join(json.dumps(value, ensure_ascii=False) + "\n" for value in values)


def written(content, name="log.json", encoding="utf-8"):
    """Write text as it is, or any other value as JSON, and return the file."""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)
